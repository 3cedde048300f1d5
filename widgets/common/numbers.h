#pragma once

#include <QString>

namespace vitrine {

/// As in print: "−0.25", or "3.03×10⁻⁷". With `padded`, trailing zeros stay.
QString numberText(double value, int digits, bool padded = false);

/// "10⁻⁷"
QString powerOfTenText(int exponent);

} // namespace vitrine
