#pragma once

#include "core/exports/spellings.h"
#include "core/features/known_groups.h"
#include "core/formula/notation.h"
#include "core/kan/network.h"

/// Source files in Python or C, with no dependencies, whose function `predict` takes a table's
/// cells.
namespace vitrine {

/// The identifier of each input, in the order that `predict` takes them.
std::vector<std::string> parameterNames(const Encoding& encoding);

/// It computes what the network does: its scaling, its gaps, its splines and the guards on its
/// functions included.
std::string exportCode(const KanNetwork& network, const Encoding& encoding, Language language,
                       const Spellings& spellings);

/// The formula's variables are the features. It follows IEEE 754 as evaluate() does, so that
/// 1/(1 + K/x) is 0 where x is. It gives NaN for a group that is not `known`.
std::string exportCode(const Expression& formula, const Encoding& encoding, Language language,
                       const Spellings& spellings, const std::vector<KnownGroups>& known = {});

} // namespace vitrine
