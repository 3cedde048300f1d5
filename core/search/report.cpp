#include "core/search/report.h"

#include "core/base/compute.h"
#include "core/base/random.h"
#include "core/formula/tidy.h"
#include "core/search/form_fit.h"
#include "core/search/local_search.h"
#include "core/search/residuals.h"

namespace vitrine {
namespace {

constexpr int fewRows = 500;
constexpr int mostSteeringRows = 3000;
constexpr int mostScoringRows = 5000;
constexpr int mostFinalRows = 20'000;

void addScore(Candidate& candidate, const Formula& withoutScoringRows, const SearchData& data,
              const Ranking& ranking)
{
    const auto rows = data.scoring();
    candidate.score =
        rows ? scoreOf(evaluate(withoutScoringRows.expression(), rows->x), *rows, ranking)
             : scoreOf(crossValidated(candidate.fit, ranking.data()), ranking.data(), ranking);
    candidate.score.isCrossValidated = !rows;
}

void describe(Candidate& candidate, const Ranking& ranking)
{
    const auto& rows = ranking.data();
    const auto predicted = evaluate(candidate.fit.formula.expression(), rows.x);
    candidate.size = complexityOf(candidate.fit.formula.notationWithNumbers(rows.x.columns, 0));
    candidate.digits = digitsToKeep(candidate.fit, rows);
    candidate.leavesNoise = areNoise(ranking.residuals(rows, predicted), rows);
}

Candidate provisional(const Finalist& finalist, const Ranking& ranking)
{
    Candidate candidate{assessed(finalist.formula, ranking.data(), ranking.weighting())};
    candidate.score.error = candidate.score.typicalError = finalist.loss;
    candidate.size = finalist.size;
    candidate.digits = 4;
    return candidate;
}

Candidate completed(const Finalist& finalist, const SearchData& data, const Ranking& ranking,
                    bool isBest)
{
    const bool exact = isExact(finalist.loss);
    const auto rows = data.all.sampled(isBest ? mostFinalRows : mostSteeringRows);
    const auto weighting = exact ? Weighting() : ranking.weighting();
    Candidate candidate{
        assessed(withUsualPhases(exact ? finalist.formula
                                       : refitted(finalist.formula, rows, weighting, 1e-5)),
                 rows, weighting)};
    describe(candidate, ranking);
    addScore(candidate, finalist.formula, data, ranking);
    if (candidate.fit.formula.name.empty() || isBest) {
        candidate.snapped = snappedNumbersIn(candidate.fit, rows.sampled(fewRows));
    }
    return candidate;
}

/// In nats: the rows cannot tell two formulas apart whose lengths differ by less.
constexpr double closeCall = 3;

/// A law must be told apart from a constant. If even the best curve leaves a pattern, none is the
/// law, and parts could be added without end. Then a short approximation serves better than a long
/// one.
const Finalist* recommendedOf(const Shortlist& shortlist, const Ranking& ranking)
{
    constexpr double asGoodAsExact = 1e-6;
    const auto& rows = ranking.data();
    const auto& best = shortlist.best();
    if (const auto* smallest = shortlist.front().front();
        smallest->formula.outline.variables().empty() && best.typed < 0 &&
        smallest->length < best.length + closeCall) {
        return smallest;
    }
    if (rows.x.columns > 1 || best.loss < asGoodAsExact || best.typed >= 0 ||
        areNoise(ranking.residuals(rows, evaluate(best.formula.expression(), rows.x)), rows)) {
        return &best;
    }
    // One that misses the curve's shape serves nobody, however short it is.
    const double mostLoss = std::max(looseFit, 3 * best.loss);
    return std::ranges::min(shortlist.ranked(), {}, [&](const Finalist* finalist) {
        return finalist->size == 1 || finalist->loss > mostLoss
                   ? INFINITY
                   : Ranking::lengthAsApproximation(*finalist, rows.rows());
    });
}

/// The best of the finalists that are about as short as the leader and part from it by more than
/// the noise, at the rows or within a span of them.
std::optional<std::pair<const Finalist*, Rival>> rivalOf(const Shortlist& shortlist,
                                                         const Ranking& ranking)
{
    constexpr double noises = 3;
    const auto ranked = shortlist.ranked();
    const auto& leader = *ranked.front();
    if (isExact(leader.loss) || leader.formula.outline.variables().empty()) {
        return std::nullopt;
    }
    auto probe = ranking.data().withRows({});
    probe.errors.clear();
    probe.x = rowsAround(ranking.data(), 1, 200);
    probe.y = evaluate(leader.formula.expression(), probe.x);
    for (const auto* other : std::span(ranked).subspan(1)) {
        if (other->length > leader.length + closeCall) {
            break;
        }
        const auto values = evaluate(other->formula.expression(), probe.x);
        auto gaps = ranking.residuals(probe, values);
        std::ranges::for_each(gaps,
                              [](double& gap) { gap = std::isfinite(gap) ? std::abs(gap) : 0; });
        const auto row = static_cast<int>(std::ranges::max_element(gaps) - gaps.begin());
        if (gaps[row] > noises * std::sqrt(leader.loss)) {
            return std::pair(
                other,
                Rival{0, {probe.x.row(row), probe.x.row(row + 1)}, probe.y[row], values[row]});
        }
    }
    return std::nullopt;
}

} // namespace

Measurements SearchData::steering() const
{
    auto rows = shuffledIndices(all.rows(), randomFor(0, Stream::Data));
    if (all.rows() > fewRows) {
        std::vector<bool> isHeld(all.rows());
        std::ranges::for_each(heldOut, [&](int row) { isHeld[row] = true; });
        std::erase_if(rows, [&](int row) { return isHeld[row]; });
    }
    rows.resize(std::min<std::size_t>(rows.size(), mostSteeringRows));
    return all.withRows(rows);
}

std::optional<Measurements> SearchData::scoring() const
{
    if (test && test->rows() > 0) {
        return test->sampled(mostScoringRows);
    }
    if (all.rows() <= fewRows || heldOut.empty()) {
        return std::nullopt;
    }
    return all.withRows(heldOut).sampled(mostScoringRows);
}

HeldOutScore scoreOf(std::span<const double> predicted, const Measurements& rows,
                     const Ranking& ranking)
{
    auto squares = ranking.residuals(rows, predicted);
    std::ranges::for_each(
        squares, [](double& value) { value = std::isnan(value) ? INFINITY : value * value; });
    const double error = meanSquaredError(predicted, rows.y);
    const double spread = deviation(rangeOf(rows.y).span() > 0 ? rows.y : ranking.data().y);
    return {rows.rows(),      false,         1 - error / (spread * spread),
            std::sqrt(error), mean(squares), median(squares)};
}

Candidate candidateOf(Fit fit, const SearchData& data)
{
    Ranking ranking(data.steering());
    ranking.setScale(ranking.scaleOf(fit.weighting));
    Candidate candidate{std::move(fit)};
    candidate.typed = true;
    describe(candidate, ranking);
    const auto& formula = candidate.fit.formula;
    addScore(candidate,
             data.scoring() ? refitted(formula, ranking.data(), candidate.fit.weighting, 1e-5)
                            : formula,
             data, ranking);
    return candidate;
}

Findings reportOn(const Shortlist& shortlist, const std::vector<Candidate>& typed,
                  const SearchData& data, const Ranking& ranking, bool final)
{
    const auto* leader = final ? recommendedOf(shortlist, ranking) : &shortlist.best();
    const auto rival =
        final && leader == &shortlist.best() ? rivalOf(shortlist, ranking) : std::nullopt;
    auto listed = shortlist.front();
    if (std::ranges::count(listed, leader) == 0) {
        listed.push_back(leader);
    }
    if (rival && std::ranges::count(listed, rival->first) == 0) {
        listed.push_back(rival->first);
    }
    // The user's own formulas are listed as the user had them fitted.
    std::vector<Finalist> own(typed.size());
    for (int i = 0; i < std::ssize(typed); ++i) {
        own[i] = ranking.ranked({typed[i].fit.formula, typed[i].structureLength, true, i});
        if (std::ranges::count(listed, i, &Finalist::typed) == 0) {
            listed.push_back(&own[i]);
        }
    }
    std::ranges::stable_sort(listed, {}, &Finalist::size);

    Findings findings{data.all.variables, data.all.target, std::vector<Candidate>(listed.size())};
    parallelEach(static_cast<int>(listed.size()), [&](int i) {
        const auto& finalist = *listed[i];
        auto& candidate = findings.candidates[i];
        candidate = finalist.typed >= 0 ? typed[finalist.typed]
                    : final             ? completed(finalist, data, ranking, &finalist == leader)
                                        : provisional(finalist, ranking);
        candidate.structureLength = finalist.structureLength;
        candidate.length = finalist.length;
    });
    const auto placeOf = [&](const Finalist* finalist) {
        return static_cast<int>(std::ranges::find(listed, finalist) - listed.begin());
    };
    findings.recommended = placeOf(leader);
    if (rival) {
        findings.rival = rival->second;
        findings.rival->candidate = placeOf(rival->first);
    }
    findings.finished = final;
    return findings;
}

} // namespace vitrine
