#include "core/search/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vitrine {
namespace {

constexpr double closeFit = 1e-2;

std::string explained(double error)
{
    const double share = std::max(0.0, 1 - error);
    const int decimals = std::clamp(static_cast<int>(-std::log10(error + 1e-300)), 1, 8) - 1;
    return fmt::format("{:.{}f}%", 100 * share, decimals + (error < 0.1 ? 1 : 0));
}

std::string quality(const Candidate& candidate, bool isRecommended,
                    std::optional<double> splineError)
{
    const auto& score = candidate.score;
    const auto splines = splineError ? "; a spline model explains " + explained(*splineError) : "";
    if (candidate.fit.formula.expression().variables().empty()) {
        return isRecommended
                   ? "No formula does better than a constant. If there is a law here, these "
                     "rows do not show it" +
                         splines + "."
                   : "A constant explains none of the variation.";
    }
    if (!std::isfinite(score.error)) {
        return "This formula is undefined on some of the rows that were held out.";
    }
    if (score.error < 1e-20) {
        return "This formula is exact.";
    }
    const auto rows = score.rows == 0 ? std::string("so far")
                      : score.isCrossValidated
                          ? fmt::format("in {} rows, cross-validated", score.rows)
                          : fmt::format("in {} held-out rows", score.rows);
    const auto measure = score.error < 1e-8
                             ? fmt::format("leaves {:.2g} of the variation {}", score.error, rows)
                             : fmt::format("explains {} of the variation {}{}",
                                           explained(score.error), rows, splines);
    if (splineError && *splineError < score.error / 2) {
        return "Splines fit better, so take this formula as an approximation and not as a law. "
               "It " +
               measure + ".";
    }
    if (score.typicalError < std::min(closeFit, score.error / 10) && score.error > closeFit) {
        return "This formula fits most rows closely, and some rows lie far off it. It " + measure +
               ".";
    }
    if (candidate.leavesNoise) {
        return "This formula " + measure + ". What it leaves looks like noise.";
    }
    return fmt::format("{} It {}, and what it leaves has a pattern.",
                       isRecommended && score.error > closeFit
                           ? "No short formula fits closely, so take this one as an approximation "
                             "and not as a law."
                           : "Take this formula as an approximation.",
                       measure);
}

/// A share of weighted variation is not the R² that a reader may take it for.
std::string plainScore(const Candidate& candidate)
{
    const auto& weighting = candidate.fit.weighting;
    const double error = 1 - candidate.score.r2;
    if ((!weighting.dependsOnTheFit() && !weighting.byErrors) || !(error > 1e-8) ||
        candidate.fit.formula.outline.variables().empty()) {
        return {};
    }
    return fmt::format(" Rows are weighted as in the fit; unweighted, it explains {}.",
                       explained(error));
}

std::string rivalry(const Findings& findings, int candidate)
{
    const auto& rival = findings.rival;
    if (!rival || (candidate != findings.recommended && candidate != rival->candidate)) {
        return {};
    }
    const bool isRival = candidate == rival->candidate;
    const auto& own = findings.candidates[candidate];
    const auto& other = findings.candidates[isRival ? findings.recommended : rival->candidate];
    constexpr int longestQuoted = 20;
    const auto otherName = other.size <= longestQuoted
                               ? textOf(other, findings.variables)
                               : fmt::format("the other formula of size {}", other.size);
    std::vector<std::string> places;
    for (const int v : sum({own.fit.formula.outline, other.fit.formula.outline}).variables()) {
        places.push_back(fmt::format("{} = {:.4g}", findings.variables[v], rival->inputs[v]));
    }
    return fmt::format(" These rows cannot tell it from {}. The two differ most at {}, where this "
                       "gives {:.4g} and the other {:.4g}.",
                       otherName, fmt::join(places, ", "),
                       isRival ? rival->rivalValue : rival->recommendedValue,
                       isRival ? rival->recommendedValue : rival->rivalValue);
}

} // namespace

std::string textOf(const Candidate& candidate, const std::vector<std::string>& variables,
                   Language language)
{
    const auto& formula = candidate.fit.formula;
    const auto symbols = symbolsOf(formula, variables);
    return printed(
        formula.notationWithNumbers(static_cast<int>(variables.size()), candidate.digits), language,
        language == Language::Latex ? symbols : quotedNames(symbols));
}

std::string verdictOn(const Findings& findings, int candidate, std::optional<double> splineError)
{
    const auto& chosen = findings.candidates.at(candidate);
    if (!chosen.fit.converged) {
        return chosen.fit.problem;
    }
    return quality(chosen, candidate == findings.recommended, splineError) + plainScore(chosen) +
           rivalry(findings, candidate) +
           (chosen.fit.problem.empty() ? "" : ' ' + chosen.fit.problem);
}

} // namespace vitrine
