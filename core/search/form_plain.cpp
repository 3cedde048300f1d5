#include "core/search/form_kernel.h"

namespace vitrine {
namespace {

double valueAt(const Form& form, const Sample& sample, int row)
{
    double total = 0;
    for (const auto& term : form) {
        double value = term.coefficient.value;
        for (const auto& [input, exponent] : term.powers) {
            value *= std::pow(sample.columns<double>().input(input)[row], exponent.value);
        }
        for (const auto& [function, inner, exponent] : term.factors) {
            const double inside = valueAt(inner, sample, row);
            value *= std::pow(function ? valueOf(*function, inside) : inside, exponent.value);
        }
        total += value;
    }
    return total;
}

} // namespace

NormalEquations plainlyLinearised(const Form& form, const Sample& sample)
{
    const auto values = freeValues(form);
    NormalEquations equations(static_cast<int>(values.size()));
    for (int row = 0; row < sample.rows; ++row) {
        const auto residualWith = [&](std::size_t constant, double change) {
            auto moved = form;
            auto changed = values;
            if (change != 0) {
                changed[constant] += change;
            }
            setFreeValues(moved, changed.data());
            return sample.columns<double>().weights[row] *
                   sample.scale.residual(valueAt(moved, sample, row), sample.target[row]);
        };
        constexpr double step = 1e-6;
        std::vector<double> slopes(values.size());
        for (std::size_t k = 0; k < values.size(); ++k) {
            slopes[k] = (residualWith(k, step) - residualWith(k, -step)) / (2 * step);
        }
        equations.add(slopes, residualWith(0, 0));
    }
    return equations;
}

} // namespace vitrine
