#pragma once

#include "core/base/indices.h"
#include "core/features/dataset.h"
#include "core/features/split.h"
#include "core/settings/settings.h"
#include "core/table_data/coded_columns.h"
#include "core/table_data/roles.h"
#include "core/table_reading/data_rows.h"

namespace vitrine {

/// A table with its roles, its split and its scaling: all that a run learns from.
class TableData {
public:
    /// Runs with the same source, data settings and seed share one. `fold` is as in SplitOptions.
    /// With the encoding of a saved run, the table is read and its roles are given as they were
    /// then.
    static std::shared_ptr<const TableData> load(const std::string& source,
                                                 const Settings& settings, std::uint64_t seed,
                                                 int fold = -1, const Encoding* saved = nullptr);
    TableData(std::shared_ptr<const Table> table, const Settings& settings, std::uint64_t seed,
              int fold, const Encoding* saved);

    const Table& table() const { return *m_table; }
    const Encoding& encoding() const { return m_encoding; }
    const std::vector<std::string>& notes() const { return m_notes; }
    std::uint32_t fingerprint() const { return m_fingerprint; }

    const std::vector<int>& rows(Part part) const;

    /// Test rows may lie in another table than the rest.
    const Table& tableOf(Part part) const
    {
        return part == Part::Test && m_testTable ? *m_testTable : *m_table;
    }

    Examples examples(Part part, std::span<const int> chosen) const;
    /// Of the part's first rows.
    Examples sample(Part part, std::size_t most) const;
    /// Every row of each part.
    Dataset::Parts parts() const;

private:
    Observations observations(Part part, std::span<const int> chosen) const;
    void addNotes();

    std::shared_ptr<const Table> m_table;
    Roles m_roles;
    Split m_split;
    Encoding m_encoding;
    std::optional<Table> m_testTable;
    std::vector<double> m_weights;
    std::vector<std::string> m_notes;
    std::uint32_t m_fingerprint = 0;
};

/// Learned from the training and validation rows.
Encoding encodingOf(const Table& table, const Roles& roles, const Split& split, bool mayTakeLog);

/// The table as the settings describe it, shared with whoever else has read it.
std::shared_ptr<const Table> loadTable(const std::string& source, const Settings& settings);

/// A table for a run to predict for, or to be scored on.
struct OtherTable {
    std::string source;
    SettingValues settings = {}; ///< of fileSettings(), where this file needs its own
    RowsWanted rows = RowsWanted::Measured;
    bool keepsCells = false;
    bool isOwn = false; ///< it is the run's own after all
};

/// Reads it so that its columns suit the encoding: with the run's names, styles and derived
/// columns, and without its filter.
Table readTableFor(const Encoding& encoding, const OtherTable& other, Settings settings);

RoleOptions roleOptionsFrom(const Settings& settings);
Split splitRows(const Table& table, const Roles& roles, const Settings& settings,
                std::uint64_t seed, int fold = -1, bool isVersion1 = false);

std::vector<int> rowsWithTargets(const Table& table, const Encoding& encoding);
Observations observationsOf(const Table& table, const Encoding& encoding,
                            std::span<const int> rows);
Examples examplesOf(const Table& table, const Encoding& encoding, std::span<const int> rows);

} // namespace vitrine
