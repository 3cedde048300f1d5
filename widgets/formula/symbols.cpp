#include "widgets/formula/symbols.h"

#include <QRegularExpression>

namespace vitrine {
namespace {

QString inGreek(const QString& word)
{
    static const auto names = QString("alpha beta gamma delta epsilon zeta eta theta iota kappa "
                                      "lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
                                      "psi omega")
                                  .split(' ');
    static const QString letters = "αβγδεζηθικλμνξοπρστυφχψω";
    const auto index = names.indexOf(word.left(1).toLower() + word.mid(1));
    return index < 0 ? word : word[0].isUpper() ? letters[index].toUpper() : letters[index];
}

} // namespace

Symbol symbolFor(const QString& name)
{
    static const QRegularExpression numbered(R"(^([A-Za-z]+)_?(\d+(?:_\d+)?)$)");
    static const QRegularExpression underscored(R"(^([A-Za-z]+)_([A-Za-z0-9]+)$)");
    static const QRegularExpression customary(
        R"(^(?|([A-Za-z])(max|min)|([Kk])([adeim])|(f)(c))$)");
    for (const auto* pattern : {&numbered, &underscored, &customary}) {
        const auto match = pattern->match(name);
        const auto base = inGreek(match.captured(1));
        // body_mass is two words, not a symbol.
        if (match.hasMatch() && (pattern == &numbered || base.size() == 1)) {
            return {base, inGreek(match.captured(2)).replace('_', ',')};
        }
    }
    return {inGreek(name)};
}

} // namespace vitrine
