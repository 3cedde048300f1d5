#include "core/discovery/explorer.h"

#include "core/base/compute.h"
#include "core/discovery/form_algebra.h"
#include "core/discovery/mutation.h"

#include <utility>

namespace vitrine {
namespace {

constexpr double searchFreeCost = 4;
constexpr double natsPerShelf = 3;
constexpr std::size_t keptPerShelf = 4;
constexpr double longestForm = 80;
constexpr int climbsPerRound = 12;

template <class T>
const T& anyOf(const std::vector<T>& options, Random& random)
{
    return options[random() % options.size()];
}

} // namespace

Explorer::Explorer(const Units& units, std::vector<Builtin> functions, std::uint64_t seed)
    : m_units(units), m_functions(std::move(functions)), m_seed(seed)
{
}

void Explorer::useSample(Sample sample)
{
    const auto& rows = m_sample.emplace(std::move(sample));
    for (auto& [shelf, entries] : std::exchange(m_kept, {})) {
        for (auto& entry : entries) {
            offer(fitted(std::move(entry.fit.form), rows, 3, 1e-3));
        }
    }
    const auto law = fitted(powerLaw(rows), rows, 40, 1e-5);
    m_starts = {fitted({Term()}, rows, 20, 1e-6)};
    for (const double evidence : {std::min(30, rows.rows), rows.rows}) {
        m_starts.push_back(simplified(law, rows, {m_units, evidence, searchFreeCost}, false));
    }
    std::ranges::for_each(m_starts, [this](const Fitted& fit) { offer(fit); });
}

void Explorer::offer(Fitted fit)
{
    const double length = lengthOf(fit.form, m_units, searchFreeCost);
    // With few rows, a form with many constants would fit anything.
    if (!std::isfinite(fit.loss) || length > longestForm || !m_sample ||
        std::ssize(freeValues(fit.form)) > std::max(2, m_sample->rows / 3)) {
        return;
    }
    auto& shelf = m_kept[static_cast<int>(length / natsPerShelf)];
    if (shelf.size() == keptPerShelf && shelf.back().fit.loss <= fit.loss) {
        return;
    }
    auto signature = signatureOf(fit.form);
    const auto twin = std::ranges::find_if(shelf, [&](const Entry& entry) {
        return entry.signature == signature ||
               std::abs(entry.fit.loss - fit.loss) < 1e-5 * fit.loss;
    });
    if (twin == shelf.end()) {
        shelf.push_back({std::move(fit), std::move(signature)});
    } else if (fit.loss < twin->fit.loss) {
        *twin = {std::move(fit), std::move(signature)};
    }
    std::ranges::stable_sort(shelf, {}, [](const Entry& entry) { return entry.fit.loss; });
    shelf.resize(std::min(shelf.size(), keptPerShelf));
}

std::vector<Fitted> Explorer::front() const
{
    std::vector<Fitted> leaders;
    for (const auto& [length, shelf] : m_kept) {
        if (leaders.empty() || shelf.front().fit.loss < leaders.back().loss) {
            leaders.push_back(shelf.front().fit);
        }
    }
    return leaders;
}

std::vector<Fitted> Explorer::shortest(int count) const
{
    const Judge judge{m_units, m_sample ? 1.0 * m_sample->rows : 0, searchFreeCost};
    std::multimap<double, const Fitted*> ranked;
    for (const auto& [length, shelf] : m_kept) {
        for (const auto& entry : shelf) {
            ranked.emplace(judge(entry.fit), &entry.fit);
        }
    }
    std::vector<Fitted> best;
    for (auto entry = ranked.begin(); entry != ranked.end() && std::ssize(best) < count; ++entry) {
        best.push_back(*entry->second);
    }
    return best;
}

std::vector<Fitted> Explorer::climb(std::uint64_t index, const std::vector<Fitted>& leaders,
                                    const std::function<bool()>& mustStop) const
{
    constexpr int usualTries = 40;
    constexpr int freshTries = 120;
    constexpr int mostTerms = 14;

    constexpr int manyRows = 200;

    const auto& sample = m_sample.value();
    auto random = randomFor(m_seed, Stream::Step, index);
    // Counting few rows' worth of evidence keeps a climb simple while it is still far off.
    // Where even the best form fits many rows loosely, gains are small and need more evidence.
    const bool isLoose = sample.rows >= manyRows && leaders.back().loss > looseFit;
    const Judge judge{
        m_units,
        std::min<double>(sample.rows,
                         (isLoose ? 10 : 1) *
                             anyOf<double>({6, 12, 24, 48, index % 8 == 2 ? 1e9 : 12}, random)),
        searchFreeCost};
    const auto place = index % 4;
    auto current = anyOf(place == 0 ? m_starts : leaders, random);
    if (place == 1) {
        current =
            anyOf(std::next(m_kept.begin(), static_cast<int>(random() % m_kept.size()))->second,
                  random)
                .fit;
    } else if (place == 2) {
        current = std::ranges::min(leaders, {}, judge);
    }
    std::vector<Fitted> found;
    for (int tries = place == 0 ? freshTries : usualTries; tries > 0 && !mustStop(); --tries) {
        auto form = mutated(current.form, sample, m_units, m_functions, random);
        if (termCount(form) > mostTerms) {
            continue;
        }
        auto child = fitted(std::move(form), sample, 5, 0.02);
        if (child.loss < 4 * current.loss ||
            (child.loss < 1e-4 && termCount(child.form) <= termCount(current.form))) {
            child = fitted(std::move(child.form), sample, 12, 0.02);
        }
        const bool shrank = termCount(child.form) <= termCount(current.form);
        if (!(child.loss + exactLoss <
              (current.loss + exactLoss) * (shrank ? 1.5 : std::exp(-4 / judge.rows)))) {
            continue;
        }
        if (child.loss < current.loss / 10) {
            child = fitted(std::move(child.form), sample, 80, 0.01);
        }
        child = simplified(fitted(cleaned(std::move(child.form), m_units), sample, 2, 0.01), sample,
                           judge, false);
        found.push_back(child);
        if (judge(child) < judge(current) + 1 &&
            lengthOf(child.form, m_units, searchFreeCost) < longestForm) {
            current = std::move(child);
        }
    }
    return found;
}

void Explorer::climbRound(const std::function<bool()>& mustStop)
{
    const auto leaders = front();
    std::vector<std::vector<Fitted>> found(climbsPerRound);
    parallelEach(climbsPerRound, [&](int i) { found[i] = climb(m_climbs + i, leaders, mustStop); });
    m_climbs += climbsPerRound;
    for (auto& fits : found) {
        for (auto& fit : fits) {
            offer(std::move(fit));
        }
    }
}

} // namespace vitrine
