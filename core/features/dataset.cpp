#include "core/features/dataset.h"

#include "core/base/indices.h"

namespace vitrine {
namespace {

std::vector<int> completeRows(const Matrix& inputs, const std::vector<int>& needed)
{
    auto rows = allIndices(inputs.rows);
    std::erase_if(rows, [&](int r) {
        return std::ranges::any_of(needed, [&](int i) { return std::isnan(inputs(r, i)); });
    });
    return rows;
}

} // namespace

Observations::Observations(const Encoding& encoding, Matrix inputValues, Matrix values)
    : Responses{values, std::move(values), std::vector(inputValues.rows, 1.0)},
      inputs(std::move(inputValues))
{
    for (std::size_t i = 0; i < targets.values.size() && !encoding.classifies(); ++i) {
        encoding.targets[i % encoding.targets.size()].encode(actual.values[i], &targets.values[i]);
    }
}

Observations Observations::withRows(std::span<const int> chosen) const
{
    Observations some;
    some.inputs = inputs.withRows(chosen);
    some.actual = actual.withRows(chosen);
    some.targets = targets.withRows(chosen);
    some.weights.resize(chosen.size());
    std::ranges::transform(chosen, some.weights.begin(), [&](int r) { return weights[r]; });
    return some;
}

Observations Observations::first(int most) const
{
    return withRows(allIndices(std::min(most, rows())));
}

Observations Observations::complete(const std::vector<int>& needed) const
{
    return withRows(completeRows(inputs, needed));
}

bool areEnoughRows(Part part, std::size_t complete, std::size_t all)
{
    constexpr std::size_t plenty = 500;
    return 5 * complete >= 2 * all || complete >= (part == Part::Train ? plenty : plenty / 10);
}

Dataset::Dataset(Encoding encoding, Parts parts)
    : m_encoding(std::move(encoding)), m_trainingRows(parts.at(Part::Train).rows()),
      m_parts(std::move(parts))
{
}

Dataset::Dataset(Encoding encoding, int trainingRows, std::function<Parts()> load)
    : m_encoding(std::move(encoding)), m_trainingRows(trainingRows), m_load(std::move(load))
{
}

const Observations& Dataset::all(Part part) const
{
    if (m_parts.empty()) {
        m_parts = m_load();
    }
    return m_parts[part];
}

const Observations& Dataset::usable(Part part, const std::vector<int>& inputs) const
{
    const auto& every = all(part);
    if (inputs != m_inputs) {
        m_inputs = inputs;
        m_usable.clear();
    }
    if (!m_usable.contains(part)) {
        const auto rows = completeRows(every.inputs, inputs);
        const bool leavesOut =
            std::ssize(rows) < every.rows() && areEnoughRows(part, rows.size(), every.rows());
        m_usable[part] = leavesOut ? std::optional(every.withRows(rows)) : std::nullopt;
    }
    const auto& some = m_usable.at(part);
    return some ? *some : every;
}

} // namespace vitrine
