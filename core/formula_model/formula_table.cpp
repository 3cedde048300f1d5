#include "core/formula_model/formula_table.h"

#include "core/base/text.h"
#include "core/base/weak_cache.h"
#include "core/exports/feature_names.h"
#include "core/search/residuals.h"
#include "core/table_reading/recipe.h"

namespace vitrine {
namespace {

std::vector<int> evenSample(const std::vector<int>& rows, std::size_t most)
{
    std::vector<int> some(std::min(rows.size(), most));
    for (std::size_t i = 0; i < some.size(); ++i) {
        some[i] = rows[i * rows.size() / some.size()];
    }
    return some;
}

std::vector<int> completeRows(const Table& from, std::vector<int> rows, const Encoding& columns,
                              const Lines& leftOut)
{
    for (const auto& input : columns.inputs) {
        const auto& values = from.columns[from.indexOf(input.name())].values;
        std::erase_if(rows, [&](int r) { return std::isnan(values[r]); });
    }
    std::erase_if(rows, [&](int r) { return leftOut.contains(from.lines[r]); });
    return rows;
}

/// The `most` inputs on which the target depends most, in their own order.
std::vector<int> mostRelated(std::vector<int> inputs, const Examples& examples,
                             const Encoding& encoding, std::size_t most)
{
    std::vector<double> related(encoding.inputs.size());
    for (int f = 0; const int input : encoding.featureInputs()) {
        related[input] = std::max(
            related[input], dependence(examples.features.column(f++), examples.actual.values));
    }
    std::ranges::stable_sort(inputs, std::greater(), [&](int input) { return related[input]; });
    inputs.resize(most);
    std::ranges::sort(inputs);
    return inputs;
}

} // namespace

std::vector<int> FormulaRows::completeIn(const std::vector<int>& variables) const
{
    auto rows = allIndices(all.rows());
    std::erase_if(rows, [&](int r) {
        return std::ranges::any_of(variables, [&](int v) { return std::isnan(all.x(r, v)); });
    });
    return rows;
}

std::size_t dropUnknownGroups(std::vector<int>& rows, const Table& from, const Encoding& columns,
                              const std::vector<KnownGroups>& known)
{
    const CodedColumns inputs(from, columns.inputs);
    return std::erase_if(rows, [&](int r) {
        return unknownGroupIn(inputs.values(std::array{r}).row(0), known, columns) >= 0;
    });
}

std::shared_ptr<const FormulaTable> FormulaTable::load(const std::string& source,
                                                       const Settings& settings, std::uint64_t seed)
{
    static WeakCache<FormulaTable> cache;
    auto key = fmt::format("{} {} {}", seed, fileStamp(source),
                           settings.text("test").empty() ? "" : fileStamp(settings.text("test")));
    for (const auto& spec : tableSettings()) {
        key += '\0' + settings.text(spec.key);
    }
    return cache.get(key,
                     [&] { return FormulaTable(loadTable(source, settings), settings, seed); });
}

FormulaTable::FormulaTable(std::shared_ptr<const Table> table, const Settings& settings,
                           std::uint64_t seed)
    : m_table(std::move(table)), m_notes(m_table->notes)
{
    Roles roles(*m_table, roleOptionsFrom(settings), 1);
    if (roles.targets.size() > 1 || m_table->columns[roles.targets.front()].hasLabels()) {
        throw Error("A formula is found for one target, which must be a number.");
    }
    holdOut(roles, settings, seed);
    for (const auto& [column, reason] : roles.leftOut) {
        m_notes.push_back(fmt::format("{} is left out of the search: {}.",
                                      m_table->columns[column].name, reason));
    }
    std::ranges::copy(exactCombinations(*m_table, roles.inputs), std::back_inserter(m_notes));
    const auto& uncertainty = settings.text("uncertainty");
    const int errors = uncertainty.empty() ? -1 : m_table->indexOf(uncertainty);
    chooseColumns(std::move(roles), errors);
    if (errors >= 0) {
        readErrors(m_table->columns[errors]);
    }
    const auto own = InputSubset(encoding(), allIndices(m_columns.inputs)).encoding();
    std::ranges::copy(notesOnDates(own), std::back_inserter(m_notes));
    if (const auto& file = settings.text("test"); !file.empty()) {
        m_testTable = readTableFor(own, {file}, settings);
        examplesOf(*m_testTable, own, {}); // throws if it lacks a column
    }
    chooseSearchInputs();
}

/// A table too small to split is cross-validated, as any small one is.
void FormulaTable::holdOut(const Roles& roles, const Settings& settings, std::uint64_t seed)
{
    m_isHeldOut.resize(m_table->rows());
    const auto split = [&] {
        for (const int row : splitRows(*m_table, roles, settings, seed).test) {
            m_isHeldOut[row] = true;
        }
    };
    if (settings.text("split") == "group") {
        split();
    } else {
        succeeds(split);
    }
}

void FormulaTable::chooseColumns(Roles roles, int uncertainty)
{
    const auto& target = m_table->columns[roles.targets.front()];
    m_rows = allIndices(m_table->rows());
    std::erase_if(m_rows, [&](int r) { return std::isnan(target.values[r]); });
    if (const auto lacking = m_table->rows() - m_rows.size(); lacking > 0) {
        m_notes.push_back(
            fmt::format("{} is missing in {}.", target.name, counted(lacking, "row")));
    }
    auto spare = allIndices(static_cast<int>(m_table->columns.size()));
    std::erase_if(spare, [&](int c) {
        const auto& column = m_table->columns[c];
        const bool leaks = column.sources && std::ranges::count(*column.sources, roles.targets[0]);
        return c == roles.targets[0] || c == uncertainty || leaks || !column.problem.empty() ||
               column.kind == ColumnKind::Text || column.labels.size() > mostGroups ||
               std::ranges::count(roles.inputs, c) != 0;
    });
    std::erase_if(roles.inputs, [&](int c) {
        const auto& column = m_table->columns[c];
        if (column.labels.size() > mostGroups) {
            m_notes.push_back(
                fmt::format("{} is left out: it has {} levels, and a formula takes {}.",
                            column.name, column.labels.size(), mostGroups));
        }
        return column.labels.size() > mostGroups;
    });
    if (roles.inputs.empty()) {
        throw Error("{} has no column to predict {} from. {}", m_table->name, target.name,
                    m_notes.back());
    }

    const Split all{m_rows, {}, {}};
    auto& whole = m_columns.encoding = encodingOf(*m_table, roles, all, false);
    m_columns.inputs = static_cast<int>(whole.inputs.size());
    roles.targets.clear();
    for (const int column : spare) {
        roles.inputs = {column};
        succeeds([&] {
            auto one = encodingOf(*m_table, roles, all, false);
            whole.inputs.push_back(one.inputs.front());
            whole.style.columns.merge(one.style.columns);
        });
    }
    for (auto* codings : {&whole.inputs, &whole.targets}) {
        for (auto& coding : *codings) {
            coding.axis = {coding.name()};
            m_columns.fingerprint =
                checksum(bytesOf(m_table->columns[m_table->indexOf(coding.name())].values),
                         m_columns.fingerprint);
        }
    }
}

/// A row without an error takes the usual one.
void FormulaTable::readErrors(const Column& uncertainty)
{
    const auto known = uncertainty.present();
    if (uncertainty.kind != ColumnKind::Number || known.empty()) {
        throw Error("The uncertainties in {} must be positive numbers.", uncertainty.name);
    }
    m_columns.usualError = median(known);
    m_errors = uncertainty.values;
    for (const int row : m_rows) {
        m_errors[row] = std::isnan(m_errors[row]) ? m_columns.usualError : m_errors[row];
        if (m_errors[row] <= 0) {
            throw Error("The uncertainties in {} must be positive, and that on line {} is not.",
                        uncertainty.name, m_table->lines[row]);
        }
    }
    m_columns.fingerprint = checksum(bytesOf(m_errors), m_columns.fingerprint);
}

void FormulaTable::chooseSearchInputs()
{
    constexpr std::size_t mostInputs = 24;
    constexpr std::size_t rowsToRelate = 3000;
    constexpr std::size_t plentyOfRows = 1000;
    constexpr std::size_t leastRows = 5;
    m_searchInputs = allIndices(m_columns.inputs);
    if (m_searchInputs.size() > mostInputs) {
        const auto own = searchInputs().encoding();
        m_searchInputs =
            mostRelated(m_searchInputs, examplesOf(*m_table, own, evenSample(m_rows, rowsToRelate)),
                        own, mostInputs);
        m_notes.push_back(
            fmt::format("The search uses the {} inputs most related to the target.", mostInputs));
    }
    const auto completeIn = [&](const std::vector<int>& chosen) {
        return completeRows(*m_table, m_rows, InputSubset(encoding(), chosen).encoding(), {})
            .size();
    };
    // Inputs give way to rows only where that leaves enough of them.
    const auto wanted = std::min(plentyOfRows, m_rows.size() / 4);
    auto kept = m_searchInputs;
    std::vector<std::string> notes;
    while (kept.size() > 1 && completeIn(kept) < wanted) {
        const auto gappiest =
            std::ranges::min_element(kept, {}, [&](int input) { return completeIn({input}); });
        notes.push_back(encoding().inputs[*gappiest].name() +
                        " is left out of the search: too few rows have it.");
        kept.erase(gappiest);
    }
    if (completeIn(kept) >= leastRows) {
        m_searchInputs = kept;
        std::ranges::copy(notes, std::back_inserter(m_notes));
    }
    if (const auto complete = completeIn(m_searchInputs); complete < m_rows.size()) {
        m_notes.push_back(fmt::format("The inputs have gaps in {} of the {} rows. A search skips "
                                      "those, and a fit those with a gap in its own columns.",
                                      m_rows.size() - complete, m_rows.size()));
    }
}

bool FormulaTable::hasLine(int line) const
{
    return std::ranges::any_of(m_rows, [&](int r) { return m_table->lines[r] == line; });
}

Measurements FormulaTable::measurements(const Table& from, std::span<const int> rows,
                                        const Encoding& columns) const
{
    const auto values = CodedColumns(from, columns.inputs).values(rows);
    Measurements data{featureNames(columns),
                      columns.targets.front().name(),
                      columns.features(values),
                      CodedColumns(from, columns.targets).values(rows).values,
                      {},
                      categoriesOf(columns)};
    const auto owners = columns.featureInputs();
    for (int r = 0; r < values.rows; ++r) {
        for (int f = 0; f < data.x.columns; ++f) {
            data.x(r, f) = std::isnan(values(r, owners[f])) ? NAN : data.x(r, f);
        }
        if (!m_errors.empty() && &from == m_table.get()) {
            data.errors.push_back(m_errors[rows[r]]);
        }
    }
    return data;
}

SearchData FormulaTable::dataFor(const InputSubset& inputs, const Lines& leftOut,
                                 std::vector<KnownGroups> known) const
{
    const auto& columns = inputs.encoding();
    const auto rows = completeRows(*m_table, m_rows, columns, leftOut);
    SearchData data{measurements(*m_table, rows, columns)};
    for (int r = 0; r < std::ssize(rows); ++r) {
        if (m_isHeldOut[rows[r]]) {
            data.heldOut.push_back(r);
        }
    }
    if (m_testTable) {
        const auto& test = *m_testTable;
        for (int input = 0; input < std::ssize(columns.inputs); ++input) {
            if (columns.inputs[input].isCategory()) {
                known.push_back(allLevelsOf(input, columns));
            }
        }
        auto scored = completeRows(test, rowsWithTargets(test, columns), columns, {});
        dropUnknownGroups(scored, test, columns, known);
        data.test = measurements(test, scored, columns);
    }
    return data;
}

std::vector<int> FormulaTable::testRowsOf(const TableData& data, const InputSubset& inputs,
                                          const Lines& leftOut) const
{
    return completeRows(data.tableOf(Part::Test), data.rows(Part::Test), inputs.encoding(),
                        m_testTable ? Lines() : leftOut);
}

FormulaRows FormulaTable::rowsToShow(const Lines& leftOut) const
{
    constexpr std::size_t mostCells = 10'000'000;
    const auto rows = evenSample(m_rows, mostCells / encoding().featureInputs().size());
    FormulaRows shown{measurements(*m_table, rows, encoding()), {}, {}};
    for (const int row : rows) {
        shown.lines.push_back(m_table->lines[row]);
        shown.leftOut.push_back(leftOut.contains(shown.lines.back()));
    }
    return shown;
}

std::vector<std::string> FormulaTable::groupColumns() const
{
    const auto most = std::min<std::size_t>(mostGroups, m_rows.size() / 2);
    std::vector<std::string> names;
    for (const auto& input : encoding().inputs) {
        const auto& values = m_table->columns[m_table->indexOf(input.name())].values;
        std::set<double> distinct;
        for (auto row = m_rows.begin(); row != m_rows.end() && distinct.size() <= most; ++row) {
            if (!std::isnan(values[*row])) {
                distinct.insert(values[*row]);
            }
        }
        if (distinct.size() > 1 && distinct.size() <= most) {
            names.push_back(input.name());
        }
    }
    return names;
}

} // namespace vitrine
