#include "core/search/form.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace vitrine {

Constant& Term::exponentOf(int input)
{
    auto found = std::ranges::lower_bound(powers, input, {}, &InputPower::input);
    if (found == powers.end() || found->input != input) {
        found = powers.insert(found, {input, {0, false}});
    }
    return found->exponent;
}

std::vector<double> freeValues(const Form& form)
{
    std::vector<double> values;
    forConstants(form, [&](const Constant& constant, auto&&...) {
        if (constant.free) {
            values.push_back(constant.value);
        }
    });
    return values;
}

void setFreeValues(Form& form, const double* values)
{
    forConstants(form, [&](Constant& constant, auto&&...) {
        constant.value = constant.free ? *values++ : constant.value;
    });
}

std::vector<int> inputsOf(const Form& form)
{
    std::vector<int> inputs;
    forSums(form, [&](const Form& sum) {
        for (const auto& term : sum) {
            std::ranges::transform(term.powers, std::back_inserter(inputs), &InputPower::input);
        }
    });
    std::ranges::sort(inputs);
    inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
    return inputs;
}

int termCount(const Form& form)
{
    int count = 0;
    forSums(form, [&](const Form& sum) { count += static_cast<int>(sum.size()); });
    return count;
}

std::string signatureOf(const Form& form)
{
    const auto textOf = [](const Constant& c) {
        return c.free ? std::string("?") : fmt::format("{:.4g}", c.value);
    };
    std::vector<std::string> terms;
    for (const auto& term : form) {
        std::vector<std::string> parts;

        parts.reserve(term.powers.size() + term.factors.size());
        for (const auto& [input, exponent] : term.powers) {
            parts.push_back(fmt::format("x{}^{}", input, textOf(exponent)));
        }
        for (const auto& [function, inner, exponent] : term.factors) {
            parts.push_back(fmt::format("{}({})^{}", function ? nameOf(*function) : "",
                                        signatureOf(inner), textOf(exponent)));
        }
        std::ranges::sort(parts);
        terms.push_back(fmt::to_string(fmt::join(parts, "*")));
    }
    std::ranges::sort(terms);
    return fmt::to_string(fmt::join(terms, "+"));
}

} // namespace vitrine
