#pragma once

#include "core/base/indices.h"
#include "core/table/encoding.h"
#include "core/table/split.h"

namespace vitrine {

/// Some rows, ready for a model.
struct Examples {
    Matrix features;
    Matrix actual;  ///< [rows, targets] in the user's units, or the index of each row's class
    Matrix targets; ///< the same on the model's scale
    std::vector<double> weights; ///< about 1, and higher for surer rows
};

enum class Part { Train, Validation, Test };

/// A table with its roles, its split and its scaling: all that a run learns from.
class TableData {
public:
    /// Runs with the same source, data settings and seed share one. `fold` is that of splitRows().
    static std::shared_ptr<const TableData>
    load(const std::string& source, const Settings& settings, std::uint64_t seed, int fold = -1);
    TableData(std::shared_ptr<const Table> table, const Settings& settings, std::uint64_t seed,
              int fold);

    const Table& table() const { return *m_table; }
    const Encoding& encoding() const { return m_encoding; }
    const std::vector<std::string>& notes() const { return m_notes; }
    std::uint32_t fingerprint() const { return m_fingerprint; }

    const std::vector<int>& rows(Part part) const;
    /// The rows of a part that have a value for each of these inputs.
    std::vector<int> completeRows(Part part, const std::vector<int>& inputs) const;
    /// Those, if they are enough to learn from; otherwise all, with their gaps filled.
    std::vector<int> usableRows(Part part, const std::vector<int>& inputs) const;

    /// Test rows may lie in another table than the rest.
    const Table& tableOf(Part part) const
    {
        return part == Part::Test && m_testTable ? *m_testTable : *m_table;
    }
    Examples examples(Part part, std::span<const int> chosen) const;

private:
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

/// The table as the settings describe it, shared with whoever else has read it.
std::shared_ptr<const Table> loadTable(const std::string& source, const Settings& settings);

/// Another table, read so that its columns suit the encoding: with the run's names, kinds and
/// derived columns, and without its filter.
Table readTableFor(const Encoding& encoding, const std::string& source, const Settings& settings,
                   bool isOwnSource);

std::vector<int> rowsWithTargets(const Table& table, const Encoding& encoding);
Examples examplesOf(const Table& table, const Encoding& encoding, std::span<const int> rows);

} // namespace vitrine
