#include "widgets/common/numbers.h"

#include <fmt/format.h>

namespace vitrine {

QString powerOfTenText(int exponent)
{
    const QString raised = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    QString text = "10";
    for (const QChar digit : QString::number(exponent)) {
        text += digit.isDigit() ? raised[digit.digitValue()] : QChar(u'⁻');
    }
    return text;
}

QString numberText(double value, int digits, bool padded)
{
    constexpr double longestPlain = 1e6;
    auto text = QString::fromStdString(padded ? fmt::format("{:#.{}g}", value, digits)
                                              : fmt::format("{:.{}g}", value, digits));
    if (const double rounded = std::abs(text.toDouble());
        text.contains('e') && rounded >= 1 && rounded < longestPlain) {
        text = QString::number(text.toDouble(), 'f', 0);
    }
    auto mantissa = text.section('e', 0, 0).replace('-', "−");
    if (mantissa.endsWith('.')) {
        mantissa.chop(1);
    }
    return text.contains('e') ? mantissa + "×" + powerOfTenText(text.section('e', 1).toInt())
                              : mantissa;
}

} // namespace vitrine
