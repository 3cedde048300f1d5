#pragma once

#include "core/exports/spellings.h"
#include "core/rows/cells.h"
#include "core/table_reading/labels.h"

namespace vitrine {

/// How this library reads labels and gaps, for exportCode().
inline Spellings tableSpellings()
{
    return {{gapWords().begin(), gapWords().end()}, decomposed, caseless, charactersToSpell};
}

} // namespace vitrine
