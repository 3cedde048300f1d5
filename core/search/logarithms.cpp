#include "core/search/logarithms.h"

#include <algorithm>

namespace vitrine {

Expression expandedLogarithm(const Expression& argument, const double* row)
{
    using Kind = Expression::Kind;
    if (argument.is(Builtin::Exp)) {
        return argument.operands[0];
    }
    if (const auto [base, exponent] = splitExponent(argument); exponent != 1) {
        return affine(exponent, expandedLogarithm(base, row));
    }
    if (argument.is(Kind::Product)) {
        auto terms = argument.operands;
        std::ranges::for_each(terms, [&](auto& term) { term = expandedLogarithm(term, row); });
        return sum(std::move(terms));
    }
    // The signs of a positive product's factors cancel.
    const auto positive = affine(evaluate(argument, row).value < 0 ? -1 : 1, argument);
    const auto terms = partsOf(positive, Kind::Sum);
    for (const auto& term : terms.size() > 1 ? terms : std::vector<Expression>()) {
        if (const auto growth = splitCoefficient(term).second;
            growth.is(Builtin::Exp) && evaluate(growth, row).value > 1) {
            auto rest = terms;
            for (auto& other : rest) {
                const auto [coefficient, part] = splitCoefficient(other);
                other = part == growth ? number(coefficient)
                                       : product({other, power(growth, number(-1))});
            }
            return sum({growth.operands[0], call(Builtin::Log, sum(std::move(rest)))});
        }
    }
    return call(Builtin::Log, positive);
}

} // namespace vitrine
