#include "app/presenters/presenters.h"

namespace vitrine {

void present(RunPage& page)
{
    presentAlignment(page);
    presentKan(page);
    presentClassifier(page);
    presentTable(page);
    presentDiffusion(page);
}

} // namespace vitrine
