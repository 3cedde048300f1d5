#include "app/presenters/presenters.h"

namespace vitrine {

void present(RunPage& page)
{
    presentKan(page);
    presentClassifier(page);
    presentDiffusion(page);
}

} // namespace vitrine
