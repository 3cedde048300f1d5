#include "app/presenters/presenters.h"

namespace vitrine {

void present(RunPage& page)
{
    presentAlignment(page);
    presentFormula(page);
    presentKan(page);
    presentClassifier(page);
    presentTable(page);
    presentDiffusion(page);
}

} // namespace vitrine
