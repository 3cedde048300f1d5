#pragma once

#include "core/formula/builtin.h"

#include <optional>
#include <string>
#include <vector>

/// The search holds a formula as a form: a sum of terms, each a coefficient times powers of
/// the inputs times functions of further sums. It is a KAN whose sums and products alternate, and
/// since a product of powers is a sum in log space, its exponents can be fitted like any constant.
namespace vitrine {

struct Constant {
    double value = 1;
    bool free = false;
};

/// The exponent of an input that can be negative is a fixed whole number.
struct InputPower {
    int input = 0;
    Constant exponent;
};

struct Term;
using Form = std::vector<Term>;

/// function(inner)^exponent, or inner^exponent without a function.
struct Factor {
    std::optional<Builtin> function;
    Form inner;
    Constant exponent = {};
};

struct Term {
    Constant coefficient = {1, true};
    std::vector<InputPower> powers = {};
    std::vector<Factor> factors = {};

    bool isConstant() const { return powers.empty() && factors.empty(); }
    /// Adds one with exponent 0 if there is none.
    Constant& exponentOf(int input);
};

enum class Role { Coefficient, InputExponent, FactorExponent };

/// Calls visit(constant, role, term, isOutermost) on each, in the order of the Jacobian's columns.
template <class Terms, class Visit>
void forConstants(Terms& form, Visit&& visit, bool isOutermost = true)
{
    for (auto& term : form) {
        visit(term.coefficient, Role::Coefficient, term, isOutermost);
        for (auto& power : term.powers) {
            visit(power.exponent, Role::InputExponent, term, isOutermost);
        }
        for (auto& factor : term.factors) {
            visit(factor.exponent, Role::FactorExponent, term, isOutermost);
            forConstants(factor.inner, visit, false);
        }
    }
}

/// Calls visit(sum) on the form and on every sum inside it, innermost first.
template <class Terms, class Visit>
void forSums(Terms& form, Visit&& visit)
{
    for (auto& term : form) {
        for (auto& factor : term.factors) {
            forSums(factor.inner, visit);
        }
    }
    visit(form);
}

std::vector<double> freeValues(const Form& form);
void setFreeValues(Form& form, const double* values);
/// Each once, in order.
std::vector<int> inputsOf(const Form& form);
int termCount(const Form& form);

/// Equal for forms that differ only in their free constants and in order.
std::string signatureOf(const Form& form);

} // namespace vitrine
