#include "core/search/local_search.h"

#include "core/base/compute.h"
#include "core/search/form_algebra.h"
#include "core/search/mutation.h"

#include <utility>

namespace vitrine {
namespace {

constexpr double searchFreeCost = 4;
constexpr double natsPerBin = 3;
constexpr std::size_t keptPerBin = 4;
constexpr double longestForm = 80;
constexpr int climbsPerRound = 12;

template <class T>
const T& anyOf(const std::vector<T>& options, Random& random)
{
    return options[randomBelow(options.size(), random)];
}

} // namespace

LocalSearch::LocalSearch(const ColumnScales& scales, std::vector<Builtin> functions,
                         std::uint64_t seed)
    : m_scales(scales), m_functions(std::move(functions)), m_seed(seed)
{
}

void LocalSearch::useSample(Sample sample)
{
    const auto& rows = m_sample.emplace(std::move(sample));
    for (auto& [bin, entries] : std::exchange(m_archive, {})) {
        for (auto& entry : entries) {
            offer(fitted(std::move(entry.fit.form), rows, 3, 1e-3));
        }
    }
    const auto law = fitted(powerLaw(rows), rows, 40, 1e-5);
    m_starts = {fitted({Term()}, rows, 20, 1e-6)};
    for (const double evidence : {std::min(30, rows.rows), rows.rows}) {
        m_starts.push_back(
            simplified(law, rows, {m_scales, evidence, searchFreeCost}, Stage::Climbing));
    }
    if (std::ranges::count(rows.takesWholePowers, true) != 0) {
        auto signedLaw = fitted(cleaned(signedPowerLaw(rows), m_scales), rows, 1, 1e-5);
        if (std::isfinite(signedLaw.loss)) {
            m_starts.push_back(std::move(signedLaw));
        }
    }
    std::ranges::for_each(m_starts, [this](const FittedForm& fit) { offer(fit); });
}

void LocalSearch::offer(FittedForm fit)
{
    const double length = lengthOf(fit.form, m_scales, searchFreeCost);
    // With few rows, a form with many constants would fit anything.
    if (!std::isfinite(fit.loss) || length > longestForm || !m_sample ||
        std::ssize(freeValues(fit.form)) > std::max(2, m_sample->rows / 3)) {
        return;
    }
    auto& bin = m_archive[static_cast<int>(length / natsPerBin)];
    if (bin.size() == keptPerBin && bin.back().fit.loss <= fit.loss) {
        return;
    }
    auto signature = signatureOf(fit.form);
    const auto twin = std::ranges::find_if(bin, [&](const Entry& entry) {
        return entry.signature == signature ||
               std::abs(entry.fit.loss - fit.loss) < 1e-5 * fit.loss;
    });
    if (twin == bin.end()) {
        bin.push_back({std::move(fit), std::move(signature)});
    } else if (fit.loss < twin->fit.loss) {
        *twin = {std::move(fit), std::move(signature)};
    }
    std::ranges::stable_sort(bin, {}, [](const Entry& entry) { return entry.fit.loss; });
    bin.resize(std::min(bin.size(), keptPerBin));
}

std::vector<FittedForm> LocalSearch::front() const
{
    std::vector<FittedForm> leaders;
    for (const auto& [length, bin] : m_archive) {
        if (leaders.empty() || bin.front().fit.loss < leaders.back().loss) {
            leaders.push_back(bin.front().fit);
        }
    }
    return leaders;
}

std::vector<FittedForm> LocalSearch::shortest(int count) const
{
    const int rows = m_sample.value().rows;
    const DescriptionLength lengthOfFit{m_scales, 1.0 * rows, 1.5 * searchFreeCost};
    std::multimap<double, const FittedForm*> ranked;
    for (const auto& [length, bin] : m_archive) {
        for (const auto& entry : bin) {
            ranked.emplace(lengthOfFit(entry.fit), &entry.fit);
        }
    }
    std::vector<FittedForm> best;
    for (auto entry = ranked.begin(); entry != ranked.end() && std::ssize(best) < count; ++entry) {
        best.push_back(*entry->second);
    }
    return best;
}

std::vector<FittedForm> LocalSearch::climb(std::uint64_t index,
                                           const std::vector<FittedForm>& leaders,
                                           const std::function<bool()>& mustStop) const
{
    constexpr int shortClimb = 40;
    constexpr int longClimb = 80;
    constexpr int mostTerms = 14;

    constexpr int manyRows = 200;

    const auto& sample = m_sample.value();
    auto random = randomFor(m_seed, Stream::Step, index);
    // Counting few rows' worth of evidence keeps a climb simple while it is still far off.
    // Where even the best form fits many rows loosely, gains are small and need more evidence.
    const bool isLoose = sample.rows >= manyRows && leaders.back().loss > looseFit;
    const DescriptionLength lengthOfFit{
        m_scales,
        std::min<double>(sample.rows,
                         (isLoose ? 10 : 1) *
                             anyOf<double>({6, 12, 24, 48, index % 8 == 2 ? 1e9 : 12}, random)),
        searchFreeCost};
    const auto place = index % 4;
    auto current = anyOf(place == 0 ? m_starts : leaders, random);
    if (place == 1) {
        current = anyOf(std::next(m_archive.begin(),
                                  static_cast<int>(randomBelow(m_archive.size(), random)))
                            ->second,
                        random)
                      .fit;
    } else if (place == 2) {
        current = std::ranges::min(leaders, {}, lengthOfFit);
    }
    std::vector<FittedForm> found;
    for (int tries = place % 2 == 0 ? longClimb : shortClimb; tries > 0 && !mustStop(); --tries) {
        auto form = mutated(current.form, sample, m_scales, m_functions, random);
        if (termCount(form) > mostTerms) {
            continue;
        }
        const auto rough = precisionFor(current, sample);
        auto child = fitted(std::move(form), sample, 5, 0.02, rough);
        if (child.loss < 4 * current.loss ||
            (child.loss < 1e-4 && termCount(child.form) <= termCount(current.form))) {
            child = fitted(std::move(child.form), sample, 12, 0.02, rough);
        }
        const bool shrank = termCount(child.form) <= termCount(current.form);
        if (!(child.loss + exactLoss <
              (current.loss + exactLoss) * (shrank ? 1.5 : std::exp(-4 / lengthOfFit.rows)))) {
            continue;
        }
        if (child.loss < current.loss / 10) {
            child = fitted(std::move(child.form), sample, 80, 0.01);
        }
        form =
            withLeastPhases(withoutNeedlessFunctions(std::move(child.form), sample), m_functions);
        child = fitted(cleaned(std::move(form), m_scales), sample, 2, 0.01, rough);
        child = simplified(std::move(child), sample, lengthOfFit, Stage::Climbing);
        found.push_back(child);
        if (lengthOfFit(child) < lengthOfFit(current) + 1 &&
            lengthOf(child.form, m_scales, searchFreeCost) < longestForm) {
            current = std::move(child);
        }
    }
    return found;
}

void LocalSearch::climbRound(const std::function<bool()>& mustStop)
{
    const auto leaders = front();
    std::vector<std::vector<FittedForm>> found(climbsPerRound);
    parallelEach(climbsPerRound, [&](int i) { found[i] = climb(m_climbs + i, leaders, mustStop); });
    m_climbs += climbsPerRound;
    for (auto& fits : found) {
        for (auto& fit : fits) {
            offer(std::move(fit));
        }
    }
}

} // namespace vitrine
