#include "core/formula_model/formula_model.h"

#include "core/base/interruption.h"
#include "core/base/stretch.h"
#include "core/exports/feature_names.h"
#include "core/formula_model/findings_json.h"
#include "core/formula_model/formula_text.h"
#include "core/kan_model/commands.h"
#include "core/table_data/encoding_json.h"

namespace vitrine {
namespace {

/// Whether two listings are of one formula, though the search may have refitted it in between.
bool isSame(const Candidate& first, const Candidate& second)
{
    auto formula = first.fit.formula;
    const auto& other = second.fit.formula;
    if (!first.typed && formula.constants.size() == other.constants.size()) {
        formula.setValues(other.values());
    }
    return first.typed == second.typed && formula.expression() == other.expression();
}

} // namespace

FormulaModel::FormulaModel(ModelSetup setup, const ModelState* saved) : Model(std::move(setup))
{
    if (saved != nullptr) {
        restore(saved->structure);
        return;
    }
    functionsNamed(settings().texts("functions")); // throws if there is no such function
    m_table = FormulaTable::load(this->setup().data.source, settings(), this->setup().seed);
    m_columns = m_table->columns();
    m_findings = {featureNames(m_columns.encoding), m_columns.encoding.targets.front().name()};
}

ModelState FormulaModel::state(Contents /*contents*/) const
{
    Json saved{{"table",
                {{"encoding", encodingToJson(m_columns.encoding)},
                 {"inputs", m_columns.inputs},
                 {"usualError", m_columns.usualError},
                 {"fingerprint", m_columns.fingerprint}}},
               {"findings", findingsToJson(findings())},
               {"leftOut", m_leftOut},
               {"requests", m_requests}};
    saved["chosen"] = m_choice;
    if (m_searchSeconds) {
        saved["searchSeconds"] = *m_searchSeconds;
    }
    if (m_splineScore) {
        saved["splines"] = scoreToJson(*m_splineScore);
    }
    return {saved};
}

void FormulaModel::restore(const Json& saved)
{
    const auto& columns = saved.at("table");
    m_columns = {encodingFromJson(columns.at("encoding")), columns.at("inputs"),
                 columns.at("usualError"), columns.at("fingerprint")};
    const auto& whole = m_columns.encoding;
    m_findings =
        findingsFromJson(saved.at("findings"), featureNames(whole), whole.targets.front().name());
    m_choice = saved.at("chosen");
    m_leftOut = saved.at("leftOut").get<Lines>();
    m_requests = saved.value("requests", m_requests);
    if (saved.contains("searchSeconds")) {
        m_searchSeconds = saved["searchSeconds"].get<double>();
    }
    if (saved.contains("splines")) {
        m_splineScore = scoreFromJson(saved["splines"]);
    }
    if (whole.classifies() || whole.targets.size() > 1 || m_columns.inputs < 1 ||
        m_columns.inputs > std::ssize(whole.inputs) || m_choice < -1 ||
        m_choice >= std::ssize(m_findings.candidates)) {
        throw Error("Its formulas do not suit its columns.");
    }
}

const FormulaTable& FormulaModel::table() const
{
    if (!m_table) {
        const auto& source = setup().data.source;
        constexpr auto remedy = "Name the original with --data or File › Locate data.";
        if (!isFormulaSource(source) && !exists(Path(source))) {
            throw Error("This run's table, {}, does not exist. {}", source, remedy);
        }
        auto table = FormulaTable::load(source, settings(), setup().seed);
        if (table->columns().fingerprint != m_columns.fingerprint ||
            featureNames(table->encoding()) != m_findings.variables) {
            throw Error("The table in {} is not the one that this run was fitted to. {}", source,
                        remedy);
        }
        m_table = std::move(table);
    }
    return *m_table;
}

/// Listing a search's formulas takes a fit of each, which most steps can do without.
const Findings& FormulaModel::findings() const
{
    if (std::exchange(m_areFindingsStale, false)) {
        const auto before = std::exchange(m_findings, m_search->findings());
        m_findings.seconds = m_secondsBefore + m_search->seconds();
        const auto& listed = m_findings.candidates;
        const auto same = std::ranges::find_if(listed, [&](const Candidate& candidate) {
            return m_choice >= 0 && isSame(before.candidates[m_choice], candidate);
        });
        m_choice = same != listed.end() ? static_cast<int>(same - listed.begin()) : -1;
        m_predictor.reset();
    }
    return m_findings;
}

int FormulaModel::chosen() const
{
    const int recommended = findings().recommended;
    return m_choice >= 0 ? m_choice : recommended;
}

const Candidate& FormulaModel::candidateAt(int index) const
{
    const auto& listed = findings().candidates;
    if (listed.empty()) {
        throw Error("This run has no formula yet. Search for one, or fit your own.");
    }
    if (index < 0 || index >= std::ssize(listed)) {
        throw Error("The candidates count from 0 to {}, so there is no {}.", listed.size() - 1,
                    index);
    }
    return listed[index];
}

std::int64_t FormulaModel::parameterCount() const
{
    return chosen() < 0 ? 0 : std::ssize(candidateAt(chosen()).fit.formula.freeConstants());
}

std::int64_t FormulaModel::defaultSteps() const
{
    return maxSteps;
}

/// The live one, or else one that goes on from the listed formulas for the time that is left.
TableSearch& FormulaModel::search(std::int64_t step)
{
    constexpr double leastSeconds = 0.1;
    if (m_searchSettings != settings().values()) {
        dropSearch();
    }
    if (m_search) {
        return *m_search;
    }
    requireData();
    m_secondsBefore = m_searchSeconds.value_or(0);
    m_search = std::make_unique<TableSearch>(
        setup(), m_table, m_leftOut,
        SearchOptions{std::max(leastSeconds, settings().number("seconds") - m_secondsBefore),
                      functionsNamed(settings().texts("functions")), settings().integer("max_size"),
                      setup().seed + step},
        m_findings.candidates);
    m_searchSettings = settings().values();
    m_lossIsDue = 0;
    if (!m_searchSeconds) {
        m_choice = -1;
    }
    return *m_search;
}

void FormulaModel::dropSearch()
{
    findings();
    m_search.reset();
}

StepResult FormulaModel::trainStep(const StepPlace& place)
{
    constexpr double secondsBetweenLosses = 0.5;
    // A step is brief, and giving it up would lose all but the listed formulas.
    const MustStop never;
    const Interruptible shield(never);
    auto& live = search(place.step);
    const bool more = live.step();
    m_areFindingsStale = true;
    m_searchSeconds = m_secondsBefore + live.seconds();
    if (live.splineScore()) {
        m_splineScore = live.splineScore();
    }
    if (!more || live.seconds() >= m_lossIsDue) {
        m_lossIsDue = live.seconds() + secondsBetweenLosses;
        m_loss = std::fmin(1.0, candidateAt(findings().recommended).score.error);
    }
    return {m_loss, !more};
}

void FormulaModel::finishStretch()
{
    search(0).finish();
    m_areFindingsStale = true;
    dropSearch();
    m_searchSeconds.reset();
}

Scores FormulaModel::scores() const
{
    return chosen() < 0 ? Scores() : scoresOf(candidateAt(chosen()).score);
}

Scores FormulaModel::scoresOn(const DataSpec& other) const
{
    const auto rows = readOther({other.source});
    auto measured = rowsWithTargets(rows, encoding());
    const auto withoutTarget = rows.lines.size() - measured.size();
    const auto ofUnknownGroups = dropUnknownGroups(measured, rows, encoding(), knownGroups());
    if (measured.empty()) {
        throw Error("The formula has constants for none of the groups in {}.", rows.name);
    }
    const auto examples = examplesOf(rows, encoding(), measured);
    auto figures = scoresOf("test", encoding(), outputs(examples.features), examples.actual);
    if (withoutTarget > 0) {
        figures["rows_without_target"] = static_cast<double>(withoutTarget);
    }
    if (ofUnknownGroups > 0) {
        figures["rows_of_unknown_groups"] = static_cast<double>(ofUnknownGroups);
    }
    return figures;
}

FormulaModel::Predictor& FormulaModel::predictor() const
{
    const int index = chosen();
    if (m_predictor) {
        return *m_predictor;
    }
    if (index < 0) {
        return m_predictor.emplace(Predictor{
            InputSubset(m_columns.encoding, allIndices(m_columns.inputs)).encoding(), {}});
    }
    const auto& fit = candidateAt(index).fit;
    // A constant still reads one column, so that a table to predict for has rows.
    const InputSubset used(m_columns.encoding, fit.formula,
                           fit.formula.expression().variables().empty() ? 1 : 0);
    return m_predictor.emplace(Predictor{used.encoding(), used.narrowed(fit)});
}

const Fit& FormulaModel::chosenFit() const
{
    requireConverged(candidateAt(chosen()).fit);
    return predictor().fit.value();
}

const Encoding& FormulaModel::encoding() const
{
    return predictor().encoding;
}

Matrix FormulaModel::outputs(const Matrix& features) const
{
    Matrix values(features.rows, 1);
    values.values = evaluate(chosenFit().formula.withNumbers(), features);
    return values;
}

std::optional<std::vector<double>> FormulaModel::margins(const Matrix& features, double level) const
{
    const auto& fit = chosenFit();
    if (features.rows == 0) {
        return std::vector<double>();
    }
    auto bands = bandsAt(fit, features, level);
    if (fit.weighting.byErrors) {
        // A new row is taken to be measured as well as the usual one.
        const double noise = studentQuantile(level, fit.degreesOfFreedom()) *
                             fit.residualDeviation() * m_columns.usualError;
        std::ranges::transform(bands.confidence, bands.prediction.begin(),
                               [=](double curve) { return std::hypot(curve, noise); });
    }
    return bands.prediction;
}

std::vector<KnownGroups> FormulaModel::knownGroups() const
{
    return knownGroupsOf(chosenFit(), encoding());
}

const TableData& FormulaModel::data() const
{
    auto& own = predictor();
    if (!own.data) {
        requireData();
        own.data =
            TableData::load(setup().data.source, settings(), setup().seed, -1, &own.encoding);
    }
    return *own.data;
}

Table FormulaModel::readOther(OtherTable other) const
{
    other.isOwn = other.source == setup().data.source;
    return readTableFor(encoding(), other, settings());
}

FormulaSnapshot FormulaModel::storedFormulas() const
{
    const auto& whole = m_columns.encoding;
    FormulaSnapshot shown;
    shown.findings = findings();
    shown.chosen = chosen();
    shown.requests = m_requests;
    for (const int input : whole.featureInputs()) {
        shown.units.push_back(whole.inputs[input].unit);
    }
    shown.targetUnit = whole.targets.front().unit;
    if (m_splineScore) {
        shown.splineError = m_splineScore->error;
        shown.splineScores = scoresOf(*m_splineScore);
    }
    shown.isSearching = m_searchSeconds.has_value();
    shown.progress = std::min(1.0, m_searchSeconds.value_or(0) / settings().number("seconds"));
    shown.encoding = whole;
    shown.inputs = m_columns.inputs;
    return shown;
}

FormulaSnapshot FormulaModel::formulas() const
{
    auto shown = storedFormulas();
    try {
        if (!m_rows) {
            m_rows = std::make_shared<const FormulaRows>(table().rowsToShow(m_leftOut));
            m_groupColumns = table().groupColumns();
        }
        shown.rows = m_rows;
        shown.groupColumns = m_groupColumns;
        shown.notes = table().notes();
    } catch (const Error& error) {
        shown.notes = {error.what()};
    }
    if (!m_leftOut.empty()) {
        shown.notes.push_back(fmt::format("You have left out {} {:.300}.",
                                          m_leftOut.size() > 1 ? "lines" : "line",
                                          fmt::to_string(fmt::join(m_leftOut, ", "))));
    }
    return shown;
}

KanRecipe FormulaModel::asKan(int candidate) const
{
    const auto& fit = candidateAt(candidate).fit;
    requireConverged(fit);
    auto spec = kanSpecFor(setup());
    auto lines = settings().integers("leave_out");
    lines.insert(lines.end(), m_leftOut.begin(), m_leftOut.end());
    spec.settings["leave_out"] = fmt::to_string(fmt::join(lines, ","));
    const InputSubset inputs(m_columns.encoding, fit.formula, m_columns.inputs);
    if (const auto& used = inputs.encoding().inputs; std::ssize(used) > m_columns.inputs) {
        spec.settings["inputs"] = textList(namesOf(used));
        spec.settings["target"] = textList({findings().target});
    }
    return {spec, UseFormula{printed(fit.formula.withNumbers(), Language::Text,
                                     quotedNames(findings().variables))}};
}

} // namespace vitrine
