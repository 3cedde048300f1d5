#include "core/search/shortening.h"

#include "core/formula/tidy.h"
#include "core/search/finishing.h"
#include "core/search/mutation.h"
#include "core/search/search.h"

namespace vitrine {

std::optional<Expression> shortened(const Expression& formula, const Measurements& rows,
                                    const Progress& progress)
{
    constexpr int rounds = 24;
    constexpr int mostConstants = 40;
    constexpr double natsPerSymbol = 1.5;
    const auto used = formula.variables();
    const int size = complexityOf(formula);

    Measurements data{{}, rows.target, Matrix(rows.rows(), static_cast<int>(used.size())), rows.y};
    data.errors = rows.errors;
    std::vector<Expression> toData(rows.variables.size());
    std::vector<Expression> toRows;
    for (int column = 0; const int v : used) {
        data.variables.push_back(rows.variables[v]);
        data.x.setColumn(column, rows.x.column(v));
        toData[v] = variable(column++);
        toRows.push_back(variable(v));
    }
    Candidate start;
    start.fit.formula = withNamedConstants(substituted(formula, toData), data.variables);
    start.structureLength = natsPerSymbol * size;
    if (used.empty() || start.fit.formula.constants.size() > mostConstants) {
        return std::nullopt;
    }

    Search search({data}, {.seconds = INFINITY, .functions = formFunctions()}, {start});
    for (int round = 0; round < rounds && search.step(progress.stop); ++round) {
        progress.report("Simplifying", 1.0 * round / rounds);
    }
    search.finish();
    const auto findings = search.findings();
    const auto best = findings.candidates[findings.recommended].fit.formula.withNumbers();
    if (complexityOf(best) >= size) {
        return std::nullopt;
    }
    return substituted(best, toRows);
}

} // namespace vitrine
