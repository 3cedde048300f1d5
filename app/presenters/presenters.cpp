#include "app/presenters/presenters.h"

namespace vitrine {

void present(RunPage& page)
{
    presentKan(page);
    presentClassifier(page);
    presentTable(page);
    presentDiffusion(page);
}

} // namespace vitrine
