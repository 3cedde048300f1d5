#include "core/search/search.h"

#include "core/base/compute.h"
#include "core/base/text.h"
#include "core/search/mutation.h"
#include "core/search/residuals.h"

#include <algorithm>

namespace vitrine {
namespace {

SearchData checked(SearchData data)
{
    if (data.all.rows() < 3) {
        constexpr std::array rows{"No row has", "Only 1 row has", "Only 2 rows have"};
        throw Error("{} a value for every input and for {}, and finding a formula takes 3.",
                    rows.at(data.all.rows()), data.all.target);
    }
    return data;
}

/// Most laws of several inputs are products, whose errors are relative. A curve may be either.
ErrorScale firstScale(const Measurements& data)
{
    if (!data.errors.empty()) {
        return {};
    }
    return {rangeOf(data.y).contains(0) || data.numericVariables().size() == 1 ? 1 : 1e-6};
}

} // namespace

const std::vector<Builtin>& searchableFunctions()
{
    static const auto functions = [] {
        auto all = formFunctions();
        all.insert(all.end(), {Builtin::Max, Builtin::Min, Builtin::Step, Builtin::Erf});
        return all;
    }();
    return functions;
}

std::vector<Builtin> functionsNamed(const std::vector<std::string>& names)
{
    auto functions = names.empty() ? searchableFunctions() : std::vector<Builtin>();
    for (const auto& name : names) {
        const auto function = findBuiltin(lowerCase(name));
        if (function && std::ranges::count(searchableFunctions(), *function) != 0) {
            functions.push_back(*function);
        } else if (name != "none" && name != "sqrt") {
            std::vector<std::string_view> known(searchableFunctions().size());
            std::ranges::transform(searchableFunctions(), known.begin(),
                                   [](Builtin f) { return nameOf(f); });
            throw Error(
                R"(The search has no function "{}". It has {}, or none; powers and roots are always there.)",
                name, fmt::join(known, ", "));
        }
    }
    return functions;
}

Search::Search(SearchData data, SearchOptions options, const std::vector<Candidate>& earlier)
    : m_data(checked(std::move(data))), m_options(std::move(options)), m_ranking(m_data.steering()),
      m_inputs(static_cast<int>(m_data.all.numericVariables().size())),
      m_shortlist(m_options.maxSize)
{
    const auto& rows = m_ranking.data();
    m_ranking.setScale(firstScale(rows));
    m_waitForCurves = leastWaitForCurves();
    m_nextRoundOfCurves = m_waitForCurves - 1;
    const char* letter = std::ranges::count(rows.variables, "a") == 0 ? "a" : "a0";
    offerRefitted({{{}, constant(0), {{letter, median(rows.y)}}}});
    if (m_inputs > 0) {
        offer(m_views.emplace(m_ranking, m_options.functions, m_options.seed).starts());
    }
    for (const auto& candidate : earlier) {
        const auto& formula = candidate.fit.formula;
        candidate.typed
            ? add(candidate)
            : offerRefitted({formula, candidate.structureLength, !formula.name.empty()});
    }
    m_seconds = m_sinceStart.seconds();
}

void Search::offer(std::vector<Finalist> finalists)
{
    const double before = m_shortlist.best().length;
    for (auto& finalist : finalists) {
        m_shortlist.offer(std::move(finalist));
    }
    m_lastGain = m_shortlist.best().length < before - 1 ? m_rounds : m_lastGain;
}

void Search::offerRefitted(Finalist finalist)
{
    finalist.formula =
        refitted(std::move(finalist.formula), m_ranking.data(), m_ranking.weighting(), 1e-4);
    m_shortlist.offer(m_ranking.ranked(std::move(finalist)));
}

void Search::add(Candidate typed)
{
    // The user chose the form, not the search, so it is charged little for it.
    typed.structureLength = 1;
    if (typed.fit.converged) {
        offerRefitted(
            {typed.fit.formula, typed.structureLength, true, static_cast<int>(m_typed.size())});
    }
    m_typed.push_back(std::move(typed));
    if (std::exchange(m_final, std::nullopt)) {
        finish();
    }
}

/// The best few of each descent that have not had their turn. One that is far behind has none.
const Finalist* Search::nextToExtend() const
{
    constexpr int curves = 3;
    constexpr int buildingBlocks = 8;
    const int forms = m_inputs == 1 ? 1 : 2;
    const auto ranked = m_shortlist.ranked();
    for (const bool isFromCurves : {true, false}) {
        int left = isFromCurves ? curves : forms;
        double lastLoss = 0;
        for (const auto* finalist : ranked) {
            // Two spellings of one function fit alike.
            if (finalist->isFromCurves != isFromCurves ||
                std::abs(finalist->loss / lastLoss - 1) < 1e-4) {
                continue;
            }
            if (left-- == 0 || finalist->structureLength > 45) {
                break;
            }
            lastLoss = finalist->loss;
            if (!m_extended.contains(Shortlist::keyOf(finalist->formula))) {
                return finalist;
            }
        }
    }
    // Half of a sum of two curves may fit worse alone than any number of others.
    const auto& leader = *ranked.front();
    const bool isPlainCurve =
        leader.isFromCurves && leader.structureLength < 5 && m_leaderLeavesNoise;
    std::set<std::pair<std::string, std::vector<int>>> seen;
    for (const auto* finalist : ranked) {
        const auto& formula = finalist->formula;
        if (finalist->isBuildingBlock && !isPlainCurve && std::ssize(seen) < buildingBlocks &&
            seen.emplace(formula.name, formula.outline.variables()).second &&
            !m_extended.contains(Shortlist::keyOf(formula))) {
            return finalist;
        }
    }
    return nullptr;
}

/// In rounds. With several inputs a law is likelier to be a product of powers, and climbs find
/// those.
int Search::leastWaitForCurves() const
{
    if (m_inputs <= 1 || !m_data.all.categories.empty()) {
        return 1;
    }
    return m_ranking.data().rows() <= 500 && m_inputs <= 4 ? 2 : 16;
}

void Search::searchCurves(const MustStop& mustStop)
{
    if (!m_curves) {
        m_curves.emplace(m_ranking, m_options.functions, m_options.seed);
    }
    for (const Finalist* base = nullptr;
         m_curves->hasRoom() && (base = nextToExtend()) != nullptr;) {
        m_extended.insert(Shortlist::keyOf(base->formula));
        m_curves->extend(*base);
    }
    const auto ranked = m_shortlist.ranked();
    const auto bestCurve = std::ranges::find_if(ranked, &Finalist::isFromCurves);
    const double before = m_shortlist.best().length;
    offer(m_curves->fitSome(bestCurve != ranked.end() ? (*bestCurve)->length : INFINITY, mustStop));
    const auto& leader = m_shortlist.best();
    // Parts that are added to a nearly exact formula only make a longer approximation.
    const bool paid = leader.length < before - 1 && leader.loss > 1e-6;
    m_waitForCurves = paid ? leastWaitForCurves()
                           : std::min(m_waitForCurves + 1, leastWaitForCurves() == 1 ? 1 : 16);
    m_nextRoundOfCurves = m_rounds + m_waitForCurves;
}

/// Lets the best formula's errors choose their own scale, and moves the climbs to more rows once
/// they seem to have met noise.
void Search::calibrate(const MustStop& mustStop)
{
    constexpr int roundsOnFewRows = 16;
    constexpr std::size_t keptOnRescaling = 24;
    const auto leader = m_shortlist.best();
    const auto scale = m_ranking.scaleFor(leader.formula);
    const bool rescales = scale != m_ranking.scale();
    if (rescales) {
        std::vector<Finalist> kept;
        const auto ranked = m_shortlist.ranked();
        const auto front = m_shortlist.front();
        for (std::size_t i = 0, curves = 0; i < ranked.size(); ++i) {
            const auto* finalist = ranked[i];
            if (i < keptOnRescaling / 2 || finalist->typed >= 0 || finalist->isBuildingBlock ||
                std::ranges::count(front, finalist) != 0 ||
                (finalist->isFromCurves && ++curves < keptOnRescaling / 2)) {
                kept.push_back(*finalist);
            }
        }
        m_ranking.setScale(scale);
        parallelEach(static_cast<int>(kept.size()), [&](int i) {
            auto refit = kept[i];
            refit.formula = refitted(refit.formula, m_ranking.data(), m_ranking.weighting(), 1e-3);
            kept[i] = std::min(m_ranking.ranked(kept[i]), m_ranking.ranked(refit),
                               [](const auto& a, const auto& b) { return a.length < b.length; });
        });
        m_shortlist = Shortlist(m_options.maxSize);
        std::ranges::for_each(kept,
                              [&](Finalist& finalist) { m_shortlist.offer(std::move(finalist)); });
    }
    if (const auto& rows = m_ranking.data(); leader.length != m_judgedLength) {
        m_judgedLength = leader.length;
        m_leaderLeavesNoise = areNoise(
            m_ranking.residuals(rows, evaluate(leader.formula.expression(), rows.x)), rows);
    }
    if (m_views) {
        const bool isStuck = m_rounds >= roundsOnFewRows && m_rounds - m_lastGain > 4;
        offer(m_views->calibrate(leader, rescales, isStuck, mustStop));
    }
}

/// With several inputs, they could only patch up a formula that is all but exact.
bool Search::wantsCurves() const
{
    return leastWaitForCurves() == 1 || m_shortlist.best().loss > 1e-9;
}

bool Search::areClimbsSpent() const
{
    const int patience = m_inputs == 1 ? 40 : 30 * m_inputs;
    return m_leaderLeavesNoise && m_rounds - m_lastGain >= patience;
}

bool Search::isSettled() const
{
    const auto& leader = m_shortlist.best();
    const int idle = m_rounds - m_lastGain;
    // The longer an exact formula is, the longer the search goes on for a shorter one.
    if (isExact(leader.loss)) {
        const bool isProduct =
            !leader.formula.outline.is(Expression::Kind::Sum) && leader.structureLength > 0 &&
            leader.formula.outline.nodeCount() <= 2 + 3 * m_inputs && m_rounds == 0;
        return idle >= (isProduct ? 0 : std::clamp(leader.size - 8, 1, 30));
    }
    const bool curvesAreSpent =
        !wantsCurves() || (m_curves && m_curves->isIdle() && nextToExtend() == nullptr);
    if (m_inputs == 0) {
        return curvesAreSpent;
    }
    // What is left of a formula that is exact but for a file's rounding need not look like noise.
    return (leader.loss < 1e-11 && idle >= 100) || (curvesAreSpent && areClimbsSpent());
}

bool Search::step(const std::stop_token& stop)
{
    if (m_final) {
        return false;
    }
    const Stopwatch stopwatch;
    const double limit = m_options.seconds - std::min(0.3, m_options.seconds / 4);
    const auto mustStop = [&] {
        return m_seconds + stopwatch.seconds() > limit || stop.stop_requested();
    };
    const bool settled = isSettled();
    if (!settled) {
        if (wantsCurves() && (m_rounds >= m_nextRoundOfCurves || areClimbsSpent())) {
            searchCurves(mustStop);
        }
        if (m_views) {
            offer(m_views->climb(m_rounds, m_shortlist.best(), mustStop));
        }
        ++m_rounds;
        if (!isExact(m_shortlist.best().loss) && !mustStop() && progress() < 0.85 &&
            (m_rounds < 4 || m_rounds % 4 == 0)) {
            calibrate(mustStop);
        }
    }
    if (settled || mustStop()) {
        finish();
    }
    m_seconds += stopwatch.seconds();
    return !m_final;
}

void Search::finish()
{
    if (!m_final) {
        m_final = reportOn(m_shortlist, m_typed, m_data, m_ranking, true);
    }
}

Findings Search::findings() const
{
    auto findings = m_final ? *m_final : reportOn(m_shortlist, m_typed, m_data, m_ranking, false);
    findings.seconds = m_seconds;
    return findings;
}

} // namespace vitrine
