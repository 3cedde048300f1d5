#include "core/features/dataset.h"

#include "core/base/indices.h"

#include <algorithm>
#include <cmath>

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

std::vector<std::uint64_t> gapPatternsOf(const Matrix& inputs)
{
    std::vector<std::uint64_t> patterns(inputs.rows);
    for (int r = 0; r < inputs.rows; ++r) {
        for (int i = 0; i < inputs.columns; ++i) {
            if (std::isnan(inputs(r, i))) {
                patterns[r] = patterns[r] * 0x9e3779b97f4a7c15 + i + 1;
            }
        }
    }
    return patterns;
}

} // namespace

Observations::Observations(const Encoding& encoding, Matrix inputValues, Matrix values)
    : Responses{values, std::move(values), std::vector(inputValues.rows, 1.0),
                gapPatternsOf(inputValues)},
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
    some.weights.reserve(chosen.size());
    some.gapPatterns.reserve(chosen.size());
    for (const int r : chosen) {
        some.weights.push_back(weights[r]);
        some.gapPatterns.push_back(gapPatterns[r]);
    }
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

} // namespace vitrine
