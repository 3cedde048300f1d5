#pragma once

#include "core/features/losses.h"

#include <functional>

namespace vitrine {

/// Validation rows steer; test rows only report.
enum class Part { Train, Validation, Test };

/// Some rows with one number for each input, however many levels a category has.
struct Observations : Responses {
    /// [rows, inputs] in the user's units, or the index of a level; NaN in a gap.
    Matrix inputs;

    Observations() = default;
    /// `values` is as Responses::actual. The weights start at 1.
    Observations(const Encoding& encoding, Matrix inputValues, Matrix values);

    int rows() const { return inputs.rows; }
    Observations withRows(std::span<const int> chosen) const;
    Observations first(int most) const;
    /// Those that have a value for each of these inputs.
    Observations complete(const std::vector<int>& needed) const;
    Examples examples(const Encoding& encoding) const { return {*this, encoding.features(inputs)}; }
};

/// All that a model of a table learns from and is scored on.
class Dataset {
public:
    /// The training rows are in random order, so that the first few are a fair sample.
    using Parts = std::map<Part, Observations>;

    Dataset(Encoding encoding, Parts parts);
    /// Calls `load` when the rows are first needed, which is not to predict.
    Dataset(Encoding encoding, int trainingRows, std::function<Parts()> load);

    const Encoding& encoding() const { return m_encoding; }
    int trainingRows() const { return m_trainingRows; }

    const Observations& all(Part part) const;

private:
    Encoding m_encoding;
    int m_trainingRows;
    std::function<Parts()> m_load;
    mutable Parts m_parts;
};

} // namespace vitrine
