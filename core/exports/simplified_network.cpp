#include "core/exports/simplified_network.h"

#include "core/base/error.h"
#include "core/exports/formula_network.h"
#include "core/exports/model_formula.h"
#include "core/search/shortening.h"

#include <algorithm>
#include <cmath>

namespace vitrine {

EditedNetwork simplifiedNetwork(const KanTrainer& kan, const Progress& progress)
{
    constexpr int mostRows = 3000;
    const auto network = kan.network();
    const auto& encoding = kan.encoding();
    const auto formula = encoding.classifies() || encoding.targets.size() > 1
                             ? std::nullopt
                             : closedFormOf(network, encoding);
    if (!formula) {
        return {network, "Simplify: nothing to do without a short formula for one number"};
    }
    const auto examples = kan.fittingExamples(network, mostRows);
    Measurements rows{formula->variables, formula->outputs.front(),
                      variablesFrom(examples.features, encoding), examples.actual.values};
    if (rangeOf(examples.weights).span() > 0 && !encoding.targets.front().axis.logarithmic) {
        std::ranges::transform(examples.weights, std::back_inserter(rows.errors),
                               [](double weight) { return 1 / std::sqrt(weight); });
    }
    const auto shorter = shortened(formula->expressions.front(), rows, progress);
    if (KanNetwork candidate; shorter && succeeds([&] { candidate = networkOf(*shorter, kan); })) {
        // A KAN guards its functions, so it may not compute the formula on every row.
        const auto validate = kan.validator();
        const auto before = validate(network);
        const auto after = validate(candidate);
        if (1 - after.value < 2 * (1 - before.value) + 1e-12) {
            return {std::move(candidate),
                    fmt::format("Simplify: validation {} → {}", before.text(), after.number())};
        }
    }
    return {network, "Simplify: no shorter formula fits as well"};
}

} // namespace vitrine
