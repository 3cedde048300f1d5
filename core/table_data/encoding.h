#pragma once

#include "core/numeric/axis.h"
#include "core/storage/json.h"
#include "core/table_reading/table.h"

namespace vitrine {

/// A date as a model takes it: the time since an origin, in a unit that suits the table's span.
struct ElapsedTime {
    double origin = 0; ///< in days from 1970
    double secondsPerUnit = 86'400;

    static ElapsedTime over(Interval days);
    double at(double days) const;
    /// "minutes since 2024-03-01 10:00:00"
    std::string unit() const;
};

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

    Json toJson() const;
    static Encoding fromJson(const Json& json);
};

std::vector<std::string> namesOf(const std::vector<ColumnCoding>& codings);
/// A sentence for each date among the inputs, on what it counts.
std::vector<std::string> notesOnDates(const Encoding& encoding);

/// Some columns of a table, found by name, as the values that their codings take.
class CodedColumns {
public:
    /// The table must outlive this. Throws if a column is missing or of the wrong kind.
    CodedColumns(const Table& table, const std::vector<ColumnCoding>& codings);

    /// [rows, columns]; NaN where a cell is missing.
    Matrix values(std::span<const int> rows) const;
    /// A sentence for each column with labels that training never saw.
    std::vector<std::string> notesOnUnknownLabels() const;

private:
    std::vector<const Column*> m_columns;
    std::vector<ElapsedTime> m_elapsed;
    std::vector<std::vector<int>> m_levels; ///< for each column, the level of each of its labels
};

} // namespace vitrine
