#pragma once

#include "core/features/encoding.h"
#include "core/formula/notation.h"
#include "core/kan/network.h"

namespace vitrine {

/// The identifier of each input, in the order that `predict` takes them.
std::vector<std::string> parameterNames(const Encoding& encoding);

/// A source file in Python or C, with no dependencies, whose function `predict` computes what the
/// network does: its scaling, its gaps, its splines and the guards on its functions included.
std::string exportCode(const KanNetwork& network, const Encoding& encoding, Language language);

} // namespace vitrine
