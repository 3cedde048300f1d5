#pragma once

#include "core/base/random.h"
#include "core/search/form.h"
#include "core/search/sample.h"

namespace vitrine {

/// The functions that a form can have, besides sums, products and powers.
const std::vector<Builtin>& formFunctions();

/// A random change to a form: a new term or factor, or one less, with constants from which least
/// squares has a fair chance. Exponents are left free, so a rough guess at them is enough.
Form mutated(Form form, const Sample& sample, const ColumnScales& scales,
             const std::vector<Builtin>& functions, Random& random);

/// A product of free powers of every input that can have one.
Form powerLaw(const Sample& sample);
/// The same with the inputs that take whole powers, which least squares cannot fit. Theirs are the
/// rounded slopes of log |target| against log |input|.
Form signedPowerLaw(const Sample& sample);

} // namespace vitrine
