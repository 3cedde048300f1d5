#pragma once

#include "core/formula_model/formula_facet.h"
#include "core/formula_model/input_subset.h"
#include "core/search/report.h"
#include "core/table_data/table_data.h"

#include <set>

namespace vitrine {

/// A category with more levels is left out, and a column with more values makes no groups.
constexpr int mostGroups = 200;

/// What a formula run keeps of its table.
struct FormulaColumns {
    Encoding encoding; ///< unscaled: the table's inputs, then the spare columns
    int inputs = 0;
    double usualError = 0; ///< the median of the uncertainty column; 0 if there is none
    std::uint32_t fingerprint = 0;
};

/// Rows that the user has left out, by their lines in the file.
using Lines = std::set<int>;

/// Drops the rows of a table that belong to other groups, and returns how many those are.
std::size_t dropUnknownGroups(std::vector<int>& rows, const Table& from, const Encoding& columns,
                              const std::vector<KnownGroups>& known);

/// A table as formulas are fitted to it: in the user's units, and with any number of rows.
class FormulaTable {
public:
    /// Runs with the same source, data settings and seed share one.
    static std::shared_ptr<const FormulaTable> load(const std::string& source,
                                                    const Settings& settings, std::uint64_t seed);
    /// Throws unless it has one target, which is a number.
    FormulaTable(std::shared_ptr<const Table> table, const Settings& settings, std::uint64_t seed);

    const Table& table() const { return *m_table; }
    const FormulaColumns& columns() const { return m_columns; }
    const Encoding& encoding() const { return m_columns.encoding; }
    const std::vector<std::string>& notes() const { return m_notes; }
    /// Whether a row with a target is on this line.
    bool hasLine(int line) const;

    /// Without the gappiest, and of a wide table the most related.
    InputSubset searchInputs() const { return {encoding(), m_searchInputs}; }
    /// The rows that have a value for each of these inputs. Of a test file, they are those whose
    /// labels the table has too, and whose groups are `known`.
    SearchData dataFor(const InputSubset& inputs, const Lines& leftOut,
                       std::vector<KnownGroups> known = {}) const;
    /// Those among the test rows of another model of the same table.
    std::vector<int> testRowsOf(const TableData& data, const InputSubset& inputs,
                                const Lines& leftOut) const;
    /// `from` is this table, or one that was read for its encoding.
    Measurements measurements(const Table& from, std::span<const int> rows,
                              const Encoding& columns) const;

    FormulaRows rowsToShow(const Lines& leftOut) const;
    std::vector<std::string> groupColumns() const;

private:
    void chooseColumns(Roles roles, int uncertainty);
    void readErrors(const Column& uncertainty);
    void holdOut(const Roles& roles, const Settings& settings, std::uint64_t seed);
    void chooseSearchInputs();

    std::shared_ptr<const Table> m_table;
    std::optional<Table> m_testTable;
    FormulaColumns m_columns;
    std::vector<int> m_rows; ///< that have a target
    std::vector<bool> m_isHeldOut;
    std::vector<double> m_errors; ///< for every row, or empty
    std::vector<int> m_searchInputs;
    std::vector<std::string> m_notes;
};

} // namespace vitrine
