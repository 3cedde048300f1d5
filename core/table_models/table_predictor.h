#pragma once

#include "core/features/known_groups.h"
#include "core/run/model.h"
#include "core/table_data/table_data.h"

namespace vitrine {

/// The facet of a model that predicts columns of a table.
class TablePredictor {
public:
    static constexpr auto description = "a model of a table";

    virtual ~TablePredictor() = default;

    virtual const Encoding& encoding() const = 0;
    /// [rows, features] → [rows, outputs], both on the model's scale. Works without the data.
    virtual Matrix outputs(const Matrix& features) const = 0;
    /// For each row, how far either side of its prediction a new row lies with this probability, in
    /// the user's units. Nothing if the model has no such intervals.
    virtual std::optional<std::vector<double>> margins(const Matrix& /*features*/,
                                                       double /*level*/) const
    {
        return std::nullopt;
    }
    /// It has no prediction for a row of any other group.
    virtual std::vector<KnownGroups> knownGroups() const { return {}; }
    /// Throws if the table is missing or has changed.
    virtual const TableData& data() const = 0;
    /// Another table, read the way that the run's own was.
    virtual Table readOther(OtherTable other) const = 0;
};

} // namespace vitrine
