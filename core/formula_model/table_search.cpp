#include "core/formula_model/table_search.h"

#include "core/exports/feature_names.h"
#include "core/run/run.h"
#include "core/search/residuals.h"
#include "core/table_models/table_predictor.h"
#include "core/table_reading/recipe.h"

namespace vitrine {
namespace {

/// Shares of the variation that a formula leaves: a loose one, and one that splines cannot beat.
constexpr double looseError = 1e-2;
constexpr double negligibleError = 1e-4;
/// Shares of the time limit.
constexpr double splinesFrom = 0.6;
constexpr double splinesShare = 0.15;
constexpr double mostSplineSeconds = 3;

std::vector<Candidate> narrowed(std::vector<Candidate> candidates, const InputSubset& inputs)
{
    std::erase_if(candidates, [&](const auto& c) { return !inputs.covers(c.fit.formula); });
    for (auto& candidate : candidates) {
        candidate.fit.formula = inputs.narrowed(std::move(candidate.fit.formula));
    }
    return candidates;
}

bool leavesNoise(const Fit& fit, const Measurements& rows)
{
    auto residuals = evaluate(fit.formula.expression(), rows.x);
    const auto weights = fit.weighting.weights(rows, residuals);
    for (int r = 0; r < rows.rows(); ++r) {
        residuals[r] = std::sqrt(weights[r]) * (residuals[r] - rows.y[r]);
    }
    return std::ranges::all_of(residuals, [](double r) { return std::isfinite(r); }) &&
           areNoise(residuals, rows);
}

} // namespace

RunSpec kanSpecFor(const ModelSetup& setup)
{
    RunSpec spec{"kan", setup.data, {}, setup.seed};
    for (const auto& setting : tableSettings()) {
        spec.settings[setting.key] = setup.settings.text(setting.key);
    }
    return spec;
}

int insertCandidate(Findings& findings, Candidate candidate)
{
    auto& listed = findings.candidates;
    const auto after =
        std::ranges::find_if(listed, [&](auto& c) { return c.size > candidate.size; });
    const auto place = static_cast<int>(after - listed.begin());
    listed.insert(after, std::move(candidate));
    findings.recommended += findings.recommended >= place ? 1 : 0;
    if (findings.rival && findings.rival->candidate >= place) {
        ++findings.rival->candidate;
    }
    return place;
}

TableSearch::TableSearch(const ModelSetup& setup, std::shared_ptr<const FormulaTable> table,
                         Lines leftOut, const SearchOptions& options,
                         const std::vector<Candidate>& earlier)
    : m_setup(setup), m_table(std::move(table)), m_leftOut(std::move(leftOut)),
      m_inputs(m_table->searchInputs()), m_limit(options.seconds),
      m_search(m_table->dataFor(m_inputs, m_leftOut), options, narrowed(earlier, m_inputs))
{
    std::ranges::remove_copy_if(earlier, std::back_inserter(m_unranked),
                                [&](const auto& c) { return m_inputs.covers(c.fit.formula); });
    m_seconds = m_sinceStart.seconds();
}

bool TableSearch::step()
{
    const Stopwatch stopwatch;
    const auto spent = [&] { return m_seconds + stopwatch.seconds(); };
    // The last moments are for the final fits.
    const double end = m_limit - std::min(0.3, m_limit / 4);
    bool more = m_search.step();
    if (!m_hasWeighedSplines && (!more || spent() > splinesFrom * m_limit)) {
        m_hasWeighedSplines = true;
        compareWithSplines(std::min({splinesShare * m_limit, mostSplineSeconds, end - spent()}));
    }
    if (more && spent() > end) {
        m_search.finish();
        more = false;
    }
    m_seconds = spent();
    return more;
}

void TableSearch::finish()
{
    m_search.finish();
}

/// Only if the best formula is loose or leaves a pattern, and a KAN can be trained in time.
void TableSearch::compareWithSplines(double seconds)
{
    constexpr int leastTestRows = 5;
    constexpr std::size_t mostTestRows = 5000;
    const Stopwatch stopwatch;
    if (seconds <= 0) {
        return;
    }
    const auto found = m_search.findings();
    const auto& best = found.candidates.at(found.recommended);
    const double error = best.score.error;
    if (error < negligibleError ||
        (error < looseError &&
         (found.finished
              ? best.leavesNoise
              : leavesNoise(best.fit, m_table->dataFor(m_inputs, m_leftOut).steering())))) {
        return;
    }
    const MustStop isLate = [&] { return stopwatch.seconds() > seconds; };
    succeeds([&] {
        Run run(*m_setup.catalogue, kanSpecFor(m_setup));
        const auto& data = run.facet<TablePredictor>().data();
        const auto& table = data.tableOf(Part::Test);
        auto rows = m_table->testRowsOf(data, m_inputs, m_leftOut);
        rows.resize(std::min(rows.size(), mostTestRows));
        if (std::ssize(rows) < leastTestRows) {
            return;
        }
        const auto test = m_table->measurements(table, rows, m_inputs.encoding());
        const auto features = data.examples(Part::Test, rows).features;
        run.apply(Plan{.seconds = seconds / 2});
        succeeds([&] {
            while (run.step(isLate) && !isLate()) {
            }
        });
        if (run.record().step == 0) {
            return;
        }
        const auto& kan = run.facet<TablePredictor>();
        auto score = m_search.score(kan.encoding().predictions(kan.outputs(features)).values, test);
        // A few test rows may be easier than those that the formula is scored on.
        const auto own = m_search.score(evaluate(best.fit.formula.expression(), test.x), test);
        score.error *= std::max(1.0, error / own.error);
        m_splineScore = std::isfinite(score.error) ? std::optional(score) : std::nullopt;
    });
}

Findings TableSearch::findings() const
{
    auto findings = m_search.findings();
    findings.variables = featureNames(m_table->encoding());
    for (auto& candidate : findings.candidates) {
        candidate.fit.formula = m_inputs.widened(std::move(candidate.fit.formula));
    }
    if (findings.rival) {
        std::vector<double> inputs(findings.variables.size());
        for (std::size_t v = 0; const int feature : m_inputs.features()) {
            inputs[feature] = findings.rival->inputs[v++];
        }
        findings.rival->inputs = inputs;
    }
    for (const auto& candidate : m_unranked) {
        insertCandidate(findings, candidate);
    }
    return findings;
}

} // namespace vitrine
