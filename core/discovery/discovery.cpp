#include "core/discovery/discovery.h"

#include "core/base/text.h"
#include "core/catalogue/presets.h"
#include "core/discovery/mutation.h"
#include "core/formula/notation.h"
#include "core/kan_model/commands.h"
#include "core/table_models/table_predictor.h"

namespace vitrine {
namespace {

constexpr int firstRows = 96;
constexpr int laterRows = 400;
constexpr double closeFit = 1e-2;
/// Finishing a form is tried again only if its loss has changed by this much.
constexpr double sameLoss = 1.2;

std::vector<Builtin> functionsNamed(const std::vector<std::string>& names)
{
    auto functions = names.empty() ? searchableFunctions() : std::vector<Builtin>();
    for (const auto& name : names) {
        const auto function = findBuiltin(lowerCase(name));
        if (function && std::ranges::count(searchableFunctions(), *function) != 0) {
            functions.push_back(*function);
        } else if (name != "none" && name != "sqrt") {
            throw Error(
                R"(The search has no function "{}". It has exp, log, sin, cos, tanh, arctan, arcsin and )"
                "abs, or none; powers and roots are always there.",
                name);
        }
    }
    return functions;
}

std::shared_ptr<const TableData> dataOf(const RunSpec& spec)
{
    if (spec.data.kind != DataKind::Table) {
        throw Error("A formula is found in a table, and {} holds images.", spec.data.source);
    }
    return TableData::load(spec.data.source,
                           catalogue().find(spec.preset, DataKind::Table).settings(spec.settings),
                           spec.seed);
}

std::string verdictOn(const Findings& findings)
{
    if (findings.recommended < 0) {
        return "Searching…";
    }
    const auto& best = findings.candidates[findings.recommended];
    const auto explained = [](const Candidate& c) {
        return fmt::format("{:.4g}%", 100 * std::max(0.0, 1 - c.validationError));
    };
    const auto splines =
        findings.splines ? "; a spline model explains " + explained(*findings.splines) : "";
    if (best.expression.variables().empty()) {
        return "No formula does better than a constant. If there is a law here, these rows do not "
               "show it" +
               splines + ".";
    }
    if (best.validationError < 1e-20) {
        return "This formula is exact.";
    }
    const bool beaten =
        findings.splines && findings.splines->validationError < best.validationError / 2;
    if (best.validationError < closeFit && !beaten) {
        return fmt::format("This formula leaves {:.2g} of the variation on the validation rows.",
                           best.validationError);
    }
    if (best.typicalError < std::min(closeFit, best.validationError / 10) && !beaten) {
        return "This formula fits most rows closely, and some rows lie far off it. It explains " +
               explained(best) + " of the variation on the validation rows" + splines + ".";
    }

    if (findings.splines &&
        best.validationError < std::min(10 * closeFit, 1.1 * findings.splines->validationError)) {
        return "This formula explains " + explained(best) +
               " of the variation on the validation rows" + splines + ". The rest may be noise.";
    }

    return std::string(best.validationError < closeFit ? "Splines fit better"
                                                       : "No short formula fits closely") +
           ", so take this one as an approximation and not as a law. "
           "It explains " +
           explained(best) + " of the variation on the validation rows" + splines + ".";
}

} // namespace

Discovery::Discovery(DiscoveryRequest request)
    : m_request(std::move(request)), m_evidence(dataOf(m_request.spec)),
      m_explorer(m_evidence.units(), functionsNamed(m_request.functions), m_request.spec.seed),
      m_searchRows(firstRows)
{
    // Most laws are products, whose errors are relative, so that is the scale to start on.
    m_evidence.setScale({rangeOf(m_evidence.training().y).contains(0) ? 1 : 1e-6});
    m_explorer.useSample(m_evidence.sample(m_searchRows));
    takeStock([] { return false; });
    m_seconds = m_sinceStart.seconds();
}

const Discovery::Finalist* Discovery::best() const
{
    const auto found = std::ranges::min_element(
        m_finalists, {}, [](const auto& entry) { return entry.second.candidate.length; });
    return found == m_finalists.end() ? nullptr : &found->second;
}

/// Lets the best formula's errors choose their own scale, and moves to more rows once the search
/// seems to have met noise.
void Discovery::calibrate()
{
    constexpr int roundsOnFewRows = 16;
    const auto all = m_evidence.sample(INT_MAX);
    const auto* leader = best();
    if (leader == nullptr) {
        return;
    }
    const auto scale = ErrorScale::fittedTo(valuesOf(leader->fit.form, all),
                                            std::span(all.target).first(all.rows));
    const bool overfits =
        m_explorer.shortest(1).front().loss < leader->fit.loss && leader->fit.loss > 1e-7;
    const int rows = m_rounds >= roundsOnFewRows && m_rounds - m_lastGain > 4 &&
                             (overfits || leader->fit.loss > looseFit)
                         ? laterRows
                         : m_searchRows;
    if (scale == m_evidence.scale() && rows == m_searchRows) {
        return;
    }
    m_searchRows = rows;
    m_evidence.setScale(scale);
    m_explorer.useSample(m_evidence.sample(rows));
    const auto sample = m_evidence.sample(rows);
    for (const auto& [signature, finalist] : std::exchange(m_finalists, {})) {
        m_explorer.offer({finalist.fit.form, lossOf(finalist.fit.form, sample)});
    }
    m_seen.clear();
    m_typed.clear();
    for (const auto& text : std::exchange(m_typedTexts, {})) {
        succeeds([&] { addFormula(text); });
    }
}

/// Finishes, on all the rows, the forms that have newly come to the front.
void Discovery::takeStock(const std::function<bool()>& mustStop)
{
    auto forms = m_explorer.shortest(6);
    std::ranges::copy(m_explorer.front(), std::back_inserter(forms));
    std::erase_if(forms, [&](const Fitted& fit) {
        return !m_seen
                    .insert(fmt::format("{} {:.0f}", signatureOf(fit.form),
                                        std::log(fit.loss + exactLoss) / std::log(sameLoss)))
                    .second;
    });
    const auto all = m_evidence.sample(INT_MAX);
    std::vector<std::optional<Finalist>> results(forms.size());
    parallelEach(static_cast<int>(forms.size()), [&](int i) {
        if (i > 0 && mustStop()) {
            return;
        }
        auto fit = finished(forms[i].form, m_evidence, all);
        if (auto candidate = candidateOf(fit, m_evidence)) {
            results[i] = {std::move(fit), std::move(*candidate)};
        }
    });
    const double before = best() != nullptr ? best()->candidate.length : -INFINITY;
    for (auto& result : results) {
        if (!result) {
            continue;
        }
        const auto [entry, isNew] = m_finalists.try_emplace(signatureOf(result->fit.form), *result);
        if (!isNew && result->candidate.length < entry->second.candidate.length) {
            entry->second = std::move(*result);
        }
    }
    m_lastGain = best() != nullptr && best()->candidate.length < before - 1 ? m_rounds : m_lastGain;
}

bool Discovery::isSettled() const
{
    const auto* leader = best();
    if (leader == nullptr) {
        return false;
    }
    // The longer an exact formula is, the longer the search goes on for a shorter one. One that is
    // exact but for the rounding of a file's digits has to hold its lead for longer still.
    const double error = std::max(leader->fit.loss, leader->candidate.validationError);
    const int patience = error < 1e4 * exactLoss
                             ? (termCount(leader->fit.form) == 1
                                    ? 0
                                    : std::clamp(leader->candidate.complexity - 8, 1, 30))
                         : error < 1e-11 ? 100
                                         : INT_MAX;
    return m_rounds - m_lastGain >= patience;
}

/// The yardstick for a table that no formula fits. Returns whether this call was spent on it.
bool Discovery::trainSplines(const MustStop& mustStop, const std::stop_token& stop)
{
    constexpr double from = 0.5;
    constexpr double until = 0.8;
    const auto* leader = best();
    if (!m_splineRun && (m_splines || progress() < from || progress() > until ||
                         leader == nullptr || leader->candidate.validationError < closeFit / 10)) {
        return false;
    }
    if (!m_splineRun) {
        m_splineRun = std::make_unique<Run>(catalogue(), m_request.spec);
        m_splineRun->apply(Plan{.seconds = (until - from) * m_request.seconds / 2});
    }
    bool more = false;
    succeeds([&] { more = m_splineRun->step(mustStop); });
    if ((more && progress() < until) || stop.stop_requested()) {
        return true;
    }
    const auto& model = m_splineRun->facet<TablePredictor>();
    m_splines.emplace();
    m_evidence.judge(
        *m_splines,
        [&](const Evidence::Rows& rows) {
            return model.encoding().predictions(model.outputs(rows.features)).values;
        },
        [](double) { return 0.0; });
    m_splineRun.reset();
    return true;
}

bool Discovery::step(const std::stop_token& stop)
{
    const Stopwatch stopwatch;
    const double limit = m_request.seconds - std::min(0.3, m_request.seconds / 4);
    const auto mustStop = [&] {
        return m_seconds + stopwatch.seconds() > limit || stop.stop_requested();
    };
    if (!m_finished && !isSettled() && !trainSplines(mustStop, stop)) {
        m_explorer.climbRound(mustStop);
        ++m_rounds;
        takeStock(mustStop);
        if (!isSettled() && !mustStop() && progress() < 0.85 &&
            (m_rounds < 3 || m_rounds % 6 == 0)) {
            calibrate();
            takeStock(mustStop);
        }
    }
    if (isSettled() || mustStop()) {
        finish();
    }
    m_seconds += stopwatch.seconds();
    return !m_finished;
}

void Discovery::finish()
{
    if (std::exchange(m_finished, true)) {
        return;
    }
    m_splineRun.reset();
    const auto all = m_evidence.sample(INT_MAX);
    std::vector<Finalist*> listed;
    for (const auto& shown : findings().candidates) {
        for (auto& [signature, finalist] : m_finalists) {
            listed.insert(listed.end(), finalist.candidate.expression == shown.expression ? 1 : 0,
                          &finalist);
        }
    }
    parallelEach(static_cast<int>(listed.size()), [&](int i) {
        listed[i]->candidate.constants = constantsOf(listed[i]->fit, m_evidence, all);
    });
}

void Discovery::addFormula(const std::string& formula)
{
    m_typed.push_back(fitTypedFormula(formula, m_evidence));
    m_typedTexts.push_back(formula);
    m_typed.back().typed = static_cast<int>(m_typed.size());
}

Findings Discovery::findings() const
{
    Findings findings{m_evidence.data().encoding().targets.front().name(),
                      m_evidence.variables(),
                      m_typed,
                      -1,
                      m_splines,
                      {},
                      m_evidence.data().notes(),
                      m_seconds,
                      m_finished};
    std::ranges::copy(m_evidence.notes(), std::back_inserter(findings.notes));
    std::vector<const Finalist*> ordered;

    ordered.reserve(m_finalists.size());
    for (const auto& [signature, finalist] : m_finalists) {
        ordered.push_back(&finalist);
    }
    std::ranges::stable_sort(
        ordered, {}, [](auto* f) { return std::pair(f->candidate.complexity, f->fit.loss); });
    // Each one shown fits the training rows clearly better than the simpler ones, and is not
    // clearly worse on the validation rows. The best is always among them.
    double lowest = INFINITY;

    double lowestHeld = INFINITY;
    for (const auto* finalist : ordered) {
        const double held = finalist->candidate.validationError;
        if (finalist == best() ||
            (finalist->fit.loss + exactLoss < 0.93 * lowest && held < 1.2 * lowestHeld)) {
            lowestHeld = std::min(lowestHeld, held);
            findings.candidates.push_back(finalist->candidate);
            lowest = std::min(lowest, finalist->fit.loss + exactLoss);
        }
    }
    std::ranges::stable_sort(findings.candidates, {}, &Candidate::complexity);
    if (!findings.candidates.empty()) {
        findings.recommended =
            static_cast<int>(std::ranges::min_element(findings.candidates, {}, &Candidate::length) -
                             findings.candidates.begin());
    }
    findings.verdict = verdictOn(findings);
    return findings;
}

std::unique_ptr<Run> Discovery::runOf(const Expression& formula, Device device) const
{
    auto run = std::make_unique<Run>(catalogue(), m_request.spec, device);
    run->apply(UseFormula{printed(formula, Language::Text, quotedNames(m_evidence.variables()))});
    return run;
}

} // namespace vitrine
