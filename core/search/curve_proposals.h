#pragma once

#include "core/search/ranking.h"

/// Formulas to try that are built from named curves. Their new constants have no values yet.
namespace vitrine {

/// Each named curve of each input, with and without a baseline.
std::vector<Finalist> catalogueProposals(const Measurements& data,
                                         const std::vector<Builtin>& functions);

/// The formula with one more part: a curve added to it or multiplied into a term, a constant that
/// varies with an input or by a category, or a floor or ceiling. `inputs` are those to try.
std::vector<Finalist> extensionsOf(const Finalist& base, const Measurements& data,
                                   const std::vector<int>& inputs,
                                   const std::vector<Builtin>& functions);

} // namespace vitrine
