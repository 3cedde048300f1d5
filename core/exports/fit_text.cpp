#include "core/exports/fit_text.h"

#include "core/exports/spreadsheet.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace vitrine {
namespace {

using Cells = std::vector<std::vector<std::string>>;

/// Down to the second digit of its error.
std::string toPrecisionOf(double value, double error)
{
    constexpr double mostDigits = 10;
    const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(error));
    const double shown = std::isnan(digits) ? 6 : std::clamp(digits + 2, 3.0, mostDigits);
    // Whole numbers up to a million are written out.
    const double whole = std::abs(value) < 1e6 ? std::log10(std::abs(value) + 1) + 1 : 0;
    return fmt::format("{:.{}g}", value, static_cast<int>(std::max(shown, whole)));
}

std::string errorText(double error)
{
    return error >= 100 && error < 1e6 ? fmt::format("{:.0f}", error)
                                       : fmt::format("{:.2g}", error);
}

/// A heading, then for each constant its name, value, standard error and interval.
Cells constantCells(const Fit& fit, bool isRounded)
{
    Cells rows{{"constant", "value", "standard error", "95% from", "95% to"}};
    for (int k = 0; const auto& constant : fit.formula.constants) {
        const double error = fit.standardError(k);
        const auto [low, high] = fit.interval(k);
        const auto text = [&](double value) {
            return isRounded ? toPrecisionOf(value, error) : fmt::to_string(value);
        };
        auto& row = rows.emplace_back(std::vector{constant.label()});
        if (!isDetermined(fit, k++)) {
            row.emplace_back(fit.converged ? "undetermined" : "did not converge");
        } else if (std::isnan(error)) {
            row.insert(row.end(), {text(constant.value), constant.fixed ? "fixed" : "unknown"});
        } else {
            row.insert(row.end(), {text(constant.value), isRounded ? errorText(error) : text(error),
                                   text(low), text(high)});
        }
        row.resize(rows.front().size());
    }
    return rows;
}

std::string aligned(const Cells& rows)
{
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t c = 0; c < row.size(); ++c) {
            widths[c] = std::max(widths[c], row[c].size());
        }
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t c = 0; c < row.size(); ++c) {
            text += fmt::format("{:{}}", row[c], widths[c] + 2);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string latexCell(const std::string& cell)
{
    if (cell.empty() || cell.find_first_not_of("0123456789.e+-") != std::string::npos) {
        return cell;
    }
    return '$' + printed(Notation{Notation::Kind::Number, {}, cell}, Language::Latex, {}) + '$';
}

} // namespace

bool isDetermined(const Fit& fit, int constant)
{
    return fit.formula.constants[constant].fixed ||
           (fit.converged && std::ranges::count(fit.undetermined, constant) == 0);
}

std::string latexLabel(const FormulaConstant& constant)
{
    return latexName(constant.name) +
           (constant.level.empty() ? "" : "\\ " + latexName('(' + constant.level + ')'));
}

std::string constantsLine(const Fit& fit)
{
    const auto name = fit.formula.name.empty() ? "" : fit.formula.name + ": ";
    if (!fit.converged) {
        return name + "The fit did not converge.";
    }
    std::vector<std::string> parts;
    const auto cells = constantCells(fit, true);
    for (int k = 0; k + 1 < std::ssize(cells); ++k) {
        const auto& row = cells[k + 1];
        parts.push_back(!isDetermined(fit, k)            ? row[0] + " is undetermined"
                        : fit.formula.constants[k].fixed ? row[0] + " = " + row[1] + " (fixed)"
                        : row[3].empty() ? row[0] + " = " + row[1]
                                         : row[0] + " = " + row[1] + " ± " + row[2]);
    }
    return parts.empty() ? fit.formula.name : fmt::format("{}{}", name, fmt::join(parts, ", "));
}

std::string constantsAsText(const Fit& fit)
{
    return aligned(constantCells(fit, true));
}

std::string constantsAsLatex(const Fit& fit)
{
    std::string text = "\\begin{tabular}{lrrrr}\n"
                       "constant & value & standard error & 95\\% from & 95\\% to \\\\\n\\hline\n";
    auto cells = constantCells(fit, true);
    for (int k = 0; auto& row : std::span(cells).subspan(1)) {
        row.front() = '$' + latexLabel(fit.formula.constants[k++]) + '$';
        std::ranges::transform(row, row.begin(), latexCell);
        text += fmt::format("{} \\\\\n", fmt::join(row, " & "));
    }
    return text + "\\end{tabular}\n";
}

std::string constantsAsCells(const Fit& fit)
{
    std::string text;
    for (auto& row : constantCells(fit, false)) {
        row.front() = textCell(row.front());
        text += fmt::format("{}\n", fmt::join(row, "\t"));
    }
    return text;
}

std::string correlationsAsText(const Fit& fit)
{
    auto known = fit.formula.freeConstants();
    std::erase_if(known, [&](int k) { return !(fit.standardError(k) > 0); });
    Cells rows{{"correlation"}};
    for (std::size_t i = 1; i < known.size(); ++i) {
        rows.front().push_back(fit.formula.constants[known[i - 1]].label());
        auto& row = rows.emplace_back(std::vector{fit.formula.constants[known[i]].label()});
        for (const int other : std::span(known).first(i)) {
            row.push_back(fmt::format("{: .3f}", fit.correlation(known[i], other)));
        }
    }
    return known.size() > 1 ? aligned(rows) : "";
}

std::vector<std::pair<std::string, std::string>> statisticsOf(const Fit& fit)
{
    std::vector<std::pair<std::string, std::string>> lines{{"Loss", fit.weighting.name()},
                                                           {"Rows", fmt::to_string(fit.rows)}};
    const auto add = [&](const char* label, double value) {
        if (fit.converged && std::isfinite(value)) {
            lines.emplace_back(label, fmt::format("{:.6g}", value));
        }
    };
    const bool isWeighted = fit.weighting.byErrors || std::isfinite(fit.weighting.knee);
    add("Degrees of freedom", fit.degreesOfFreedom());
    add("Residual sum of squares", fit.rss);
    add(isWeighted ? "Weighted residual deviation" : "Residual deviation", fit.residualDeviation());
    if (fit.weighting.byErrors) {
        add("χ²", fit.weightedRss);
        add("Reduced χ²", std::pow(fit.residualDeviation(), 2));
    }
    add("R² on the fitted rows", fit.r2);
    add("AICc", fit.aicc);
    return lines;
}

} // namespace vitrine
