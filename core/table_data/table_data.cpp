#include "core/table_data/table_data.h"

#include "core/base/error.h"
#include "core/base/weak_cache.h"
#include "core/table_data/encoding_json.h"
#include "core/table_reading/derived_columns.h"
#include "core/table_reading/table_reader.h"

namespace vitrine {
namespace {

std::string keyOf(const std::string& source, const Settings& settings,
                  const std::vector<std::string>& keys)
{
    auto key = fileStamp(source);
    for (const auto& name : keys) {
        key += '\0' + settings.text(name);
    }
    return key;
}

/// 1 / σ² on the model's scale, over its median.
std::vector<double> weightsFrom(const Column& uncertainty, const Column& target, const Axis& axis)
{
    std::vector<double> weights(target.values.size());
    std::vector<double> known;
    for (std::size_t r = 0; r < weights.size(); ++r) {
        const double sigma = uncertainty.values[r];
        if (uncertainty.kind != ColumnKind::Number || sigma <= 0) {
            throw Error(
                "The uncertainties in {} must be positive numbers, and that of row {} is not.",
                uncertainty.name, r + 1);
        }
        weights[r] = std::pow((axis.logarithmic ? target.values[r] : 1) / sigma, 2);
        if (!std::isnan(weights[r])) {
            known.push_back(weights[r]);
        }
    }
    const double usual = known.empty() ? 1 : median(known);
    for (double& weight : weights) {
        weight = std::isnan(weight) ? 1 : weight / usual;
    }
    return weights;
}

/// A run of format version 1 goes on as it began: without the rows with gaps, if enough are left.
Observations asVersion1LearnsFrom(Observations rows, Part part)
{
    auto complete = rows.complete(allIndices(rows.inputs.columns));
    const bool areEnough = 5 * complete.rows() >= 2 * rows.rows() ||
                           complete.rows() >= (part == Part::Train ? 500 : 50);
    return std::move(areEnough ? complete : rows);
}

} // namespace

Encoding encodingOf(const Table& table, const Roles& roles, const Split& split, bool mayTakeLog)
{
    auto known = split.train;
    known.insert(known.end(), split.validation.begin(), split.validation.end());
    std::ranges::sort(known);
    Encoding encoding{{}, {}, {table.separator, {}}};
    const auto codingOf = [&](int index, bool isInput) {
        const auto& column = table.columns[index];
        for (const int source : column.sources.value_or(std::vector{index})) {
            if (const auto& read = table.columns[source]; !read.sources) {
                encoding.style.columns[read.name] = read.style;
            }
        }
        const bool elapses =
            isInput && column.kind == ColumnKind::Date && column.missing() < table.rows();
        return ColumnCoding::of(column, known, mayTakeLog,
                                elapses ? ElapsedTime::over(rangeOf(column.present()))
                                        : ElapsedTime());
    };
    for (const int index : roles.inputs) {
        encoding.inputs.push_back(codingOf(index, true));
    }
    for (const int index : roles.targets) {
        encoding.targets.push_back(codingOf(index, false));
    }
    return encoding;
}

RoleOptions roleOptionsFrom(const Settings& settings)
{
    return {settings.texts("target"), settings.texts("inputs"), settings.text("group"),
            settings.text("uncertainty")};
}

Split splitRows(const Table& table, const Roles& roles, const Settings& settings,
                std::uint64_t seed, int fold, bool isVersion1)
{
    const auto by = splitNames.at(settings.text("split"));
    const auto& group = settings.text("group");
    if (by == SplitOptions::By::Group && group.empty()) {
        throw Error("To split by group, name the column in the setting group.");
    }
    return splitRows(table.columns,
                     {roles.inputs, roles.targets, group.empty() ? -1 : table.indexOf(group), by,
                      settings.text("test").empty() ? settings.number("test_share") : 0,
                      settings.number("validation_share"), seed, fold, !isVersion1},
                     table.name);
}

std::shared_ptr<const Table> loadTable(const std::string& source, const Settings& settings)
{
    static WeakCache<Table> cache;
    std::vector<std::string> keys{"rename", "kind",      "derive",
                                  "filter", "leave_out", "missing_codes"};
    std::ranges::transform(fileSettings(), std::back_inserter(keys), &SettingSpec::key);
    return cache.get(keyOf(source, settings, keys), [&] {
        const Recipe recipe(settings);
        auto table = readTable(source, recipe);
        for (const auto& [from, to] : recipe.renames) {
            if (table.find(to) < 0) {
                table.throwMissing(from);
            }
        }
        for (const auto& [name, kind] : recipe.kinds) {
            table.indexOf(name);
        }
        return table;
    });
}

Table readTableFor(const Encoding& encoding, const OtherTable& other, Settings settings)
{
    const auto likelyMark = Recipe(settings).mark;
    if (!other.isOwn) {
        // These were said of one file. What they showed of the columns is in their styles.
        for (const auto* key : {"sheet", "first_row", "decimal", "date_order", "header_row"}) {
            settings.set(key, settings.text(key) == "0" ? "0" : settings.spec(key).initial);
        }
    }
    const auto specs = fileSettings();
    for (const Settings checked(specs, other.settings); const auto& [key, value] : other.settings) {
        settings.set(key, checked.text(key));
    }
    Recipe recipe(settings);
    recipe.filter.clear();
    recipe.leftOutLines.clear();
    recipe.style = encoding.style;
    recipe.style.isVersion1 = false;
    recipe.likelyMark = likelyMark;
    recipe.rows = other.rows;
    recipe.keepsCells = other.keepsCells;
    recipe.hints.mayBeEmpty = other.rows == RowsWanted::Every;
    for (const auto& [name, style] : encoding.style.columns) {
        const auto renamed =
            std::ranges::find(recipe.renames, name, [](const auto& entry) { return entry.second; });
        if (std::ranges::count(encoding.targets, name, &ColumnCoding::name) == 0) {
            recipe.hints.names.push_back(renamed != recipe.renames.end() ? renamed->first : name);
        }
    }
    const auto derived = std::exchange(recipe.derived, {});
    auto table = readTable(other.source, recipe);
    for (const auto& [name, formula] : derived) {
        try {
            addDerivedColumn(table, name, formula, UnknownLabels::Allowed);
        } catch (const Error&) {
            // A table to predict from lacks the target, and so whatever derives from that.
            if (std::ranges::count(encoding.inputs, name, &ColumnCoding::name) != 0 &&
                table.find(name) < 0) {
                throw;
            }
        }
    }
    return table;
}

std::vector<int> rowsWithTargets(const Table& table, const Encoding& encoding)
{
    auto rows = allIndices(table.rows());
    const auto values = CodedColumns(table, encoding.targets).values(rows);
    std::erase_if(rows, [&](int r) {
        return std::any_of(values.row(r), values.row(r + 1),
                           [](double v) { return std::isnan(v); });
    });
    if (rows.empty()) {
        throw Error("No row of {} has a value for {}.", table.name,
                    encoding.targets.front().name());
    }
    return rows;
}

Observations observationsOf(const Table& table, const Encoding& encoding, std::span<const int> rows)
{
    return {encoding, CodedColumns(table, encoding.inputs).values(rows),
            CodedColumns(table, encoding.targets).values(rows)};
}

Examples examplesOf(const Table& table, const Encoding& encoding, std::span<const int> rows)
{
    return observationsOf(table, encoding, rows).examples(encoding);
}

std::shared_ptr<const TableData> TableData::load(const std::string& source,
                                                 const Settings& settings, std::uint64_t seed,
                                                 int fold, const Encoding* saved)
{
    static WeakCache<TableData> cache;
    std::vector<std::string> keys;
    std::ranges::transform(tableSettings(), std::back_inserter(keys), &SettingSpec::key);
    const auto key =
        fmt::format("{} {} {} {}", seed, fold,
                    settings.text("test").empty() ? "" : fileStamp(settings.text("test")),
                    keyOf(source, settings, keys));
    if (saved != nullptr) {
        return cache.get(key + jsonText(encodingToJson(*saved)), [&] {
            Recipe recipe(settings);
            recipe.style = saved->style;
            return TableData(std::make_shared<const Table>(readTable(source, recipe)), settings,
                             seed, fold, saved);
        });
    }
    auto data = cache.get(
        key, [&] { return TableData(loadTable(source, settings), settings, seed, fold, nullptr); });
    // Undo restores the run from its saved state, and should not read the file again.
    cache.share(key + jsonText(encodingToJson(data->encoding())), data);
    return data;
}

TableData::TableData(std::shared_ptr<const Table> table, const Settings& settings,
                     std::uint64_t seed, int fold, const Encoding* saved)
    : m_table(std::move(table)),
      m_roles(saved != nullptr ? Roles(*m_table, namesOf(saved->targets), namesOf(saved->inputs))
                               : Roles(*m_table, roleOptionsFrom(settings))),
      m_split(splitRows(*m_table, m_roles, settings, seed, fold,
                        saved != nullptr && saved->style.isVersion1)),
      m_encoding(saved != nullptr
                     ? *saved
                     : encodingOf(*m_table, m_roles, m_split, settings.flag("log_scale")))
{
    for (const auto* indices : {&m_roles.inputs, &m_roles.targets}) {
        for (const int index : *indices) {
            m_fingerprint = checksum(bytesOf(m_table->columns[index].values), m_fingerprint);
        }
    }
    if (const auto& name = settings.text("uncertainty"); !name.empty()) {
        m_weights =
            weightsFrom(m_table->columns[m_table->indexOf(name)],
                        m_table->columns[m_roles.targets.front()], m_encoding.targets.front().axis);
    }
    if (const auto& file = settings.text("test"); !file.empty() && fold < 0) {
        m_testTable = readTableFor(m_encoding, {file}, settings);
        m_split.test = rowsWithTargets(*m_testTable, m_encoding);
        examples(Part::Test, {});
    }
    addNotes();
}

void TableData::addNotes()
{
    m_notes = m_table->notes;
    for (const auto& [column, reason] : m_roles.leftOut) {
        m_notes.push_back(
            fmt::format("{} is left out: {}.", m_table->columns[column].name, reason));
    }
    std::ranges::copy(notesOnDates(m_encoding), std::back_inserter(m_notes));
    std::ranges::copy(exactCombinations(*m_table, m_roles.inputs), std::back_inserter(m_notes));
    const auto placed =
        m_split.train.size() + m_split.validation.size() + (m_testTable ? 0 : m_split.test.size());
    if (const auto lacking = m_table->rows() - placed; lacking > 0) {
        m_notes.push_back(
            fmt::format("{} rows have no target, so they are neither fitted nor scored.", lacking));
    }
    std::vector<bool> hasGap(m_table->rows());
    for (const int input : m_roles.inputs) {
        const auto& values = m_table->columns[input].values;
        for (std::size_t r = 0; r < values.size(); ++r) {
            if (std::isnan(values[r])) {
                hasGap[r] = true;
            }
        }
    }
    if (const auto gaps =
            std::ranges::count_if(m_split.train, [&](int r) -> bool { return hasGap[r]; });
        gaps > 0) {
        m_notes.push_back(fmt::format(
            "{} of the {} training rows have gaps in their inputs, which are filled with the "
            "column's usual value. A formula's constants come from complete rows only.",
            gaps, m_split.train.size()));
    }
    std::vector<std::string> logged;
    for (const auto& axes : {m_encoding.featureAxes(), m_encoding.outputAxes()}) {
        for (const auto& axis : axes) {
            if (axis.logarithmic) {
                logged.push_back(axis.name);
            }
        }
    }
    if (!logged.empty()) {
        m_notes.push_back(fmt::format("On a log scale, since they span decades: {:.300}.",
                                      fmt::to_string(fmt::join(logged, ", "))));
    }
}

const std::vector<int>& TableData::rows(Part part) const
{
    return part == Part::Train        ? m_split.train
           : part == Part::Validation ? m_split.validation
                                      : m_split.test;
}

Observations TableData::observations(Part part, std::span<const int> chosen) const
{
    auto result = observationsOf(tableOf(part), m_encoding, chosen);
    if (!m_weights.empty() && part != Part::Test) {
        std::ranges::transform(chosen, result.weights.begin(), [&](int r) { return m_weights[r]; });
    }
    return result;
}

Examples TableData::examples(Part part, std::span<const int> chosen) const
{
    return observations(part, chosen).examples(m_encoding);
}

Examples TableData::sample(Part part, std::size_t most) const
{
    return examples(part, std::span(rows(part)).first(std::min(rows(part).size(), most)));
}

Dataset::Parts TableData::parts() const
{
    Dataset::Parts all;
    for (const auto part : {Part::Train, Part::Validation, Part::Test}) {
        all[part] = observations(part, rows(part));
        if (m_encoding.style.isVersion1 && part != Part::Test) {
            all[part] = asVersion1LearnsFrom(std::move(all[part]), part);
        }
    }
    return all;
}

} // namespace vitrine
