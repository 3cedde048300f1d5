#pragma once

#include "core/features/column.h"
#include "core/features/elapsed_time.h"
#include "core/numeric/axis.h"

namespace vitrine {

/// How one column becomes numbers for a model: a number is scaled, and a category becomes an
/// indicator for each of its levels.
struct ColumnCoding {
    Axis axis; ///< holds the column's name
    ColumnKind kind = ColumnKind::Number;
    std::vector<std::string> levels;
    Interval range;   ///< of the training rows
    double usual = 0; ///< the median or the commonest level, which stands in for a missing cell

    std::string unit = {};
    ElapsedTime elapsed = {}; ///< for a date

    /// Learns the scaling from the given rows.
    static ColumnCoding of(const Column& column, std::span<const int> rows, bool mayTakeLog,
                           ElapsedTime elapsed = {});

    const std::string& name() const { return axis.name; }
    bool isCategory() const { return kind == ColumnKind::Category; }
    /// As an input, two levels need only the second's indicator.
    int firstLevel() const { return levels.size() == 2 ? 1 : 0; }
    int featureCount() const
    {
        return isCategory() ? static_cast<int>(levels.size()) - firstLevel() : 1;
    }
    /// On a log scale, smaller values are taken as this.
    double least() const { return range.low / 1000; }

    /// `value` is a number, or the index of a level: -1 for one that training never saw.
    void encode(double value, double* features) const;
    /// Which of a category's features is 1 for such a value; negative if none is.
    int indicatorOf(double value) const
    {
        return static_cast<int>(std::isnan(value) ? usual : value) - firstLevel();
    }
};

struct Encoding {
    std::vector<ColumnCoding> inputs;
    std::vector<ColumnCoding> targets;
    TableStyle style = {}; ///< of those columns, and of the ones that they derive from

    bool classifies() const { return targets.front().isCategory(); }
    std::vector<Axis> featureAxes() const;
    std::vector<Axis> outputAxes() const;
    /// The input that each feature comes from.
    std::vector<int> featureInputs() const;

    /// [rows, inputs] of the user's values → [rows, features]
    Matrix features(const Matrix& values) const;
    /// [rows, outputs] → [rows, targets] in the user's units, or the index of each row's class.
    Matrix predictions(Matrix outputs) const;
};

std::vector<std::string> namesOf(const std::vector<ColumnCoding>& codings);
/// A sentence for each date among the inputs, on what it counts.
std::vector<std::string> notesOnDates(const Encoding& encoding);

} // namespace vitrine
