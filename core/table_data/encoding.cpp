#include "core/table_data/encoding.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/table_reading/column_builder.h"
#include "core/table_reading/labels.h"

namespace vitrine {

namespace {

struct TimeUnit {
    const char* name;
    double seconds;
};
constexpr std::array<TimeUnit, 5> timeUnits{{{"years", 365.25 * 86'400},
                                             {"days", 86'400},
                                             {"hours", 3600},
                                             {"minutes", 60},
                                             {"seconds", 1}}};

double skewness(const std::vector<double>& values)
{
    const double centre = mean(values);
    const double spread = deviation(values);
    double sum = 0;
    for (const double value : values) {
        sum += std::pow((value - centre) / spread, 3);
    }
    return sum / static_cast<double>(values.size());
}

std::vector<double> logarithms(std::vector<double> values)
{
    std::ranges::transform(values, values.begin(), [](double v) { return std::log(v); });
    return values;
}

/// Evenly spread values reach close to zero by chance, so the logarithm must also even them out.
bool spansDecades(const std::vector<double>& values, Interval range)
{
    return range.low > 0 && range.high > 30 * range.low &&
           std::abs(skewness(logarithms(values))) < 0.7 * skewness(values);
}

} // namespace

ElapsedTime ElapsedTime::over(Interval days)
{
    const auto* unit = std::find_if(timeUnits.begin(), timeUnits.end() - 1, [&](TimeUnit u) {
        return days.span() * 86'400 >= 2.999 * u.seconds;
    });
    return {days.low, unit->seconds};
}

double ElapsedTime::at(double days) const
{
    if (origin == 0 && secondsPerUnit == 86'400) {
        return days;
    }
    // Days from 1970 hold a time to a third of a microsecond, so rounding makes it exact.
    return std::round((days - origin) * 86'400e6) / (1e6 * secondsPerUnit);
}

std::string ElapsedTime::unit() const
{
    const auto* found = std::ranges::find(timeUnits, secondsPerUnit, &TimeUnit::seconds);
    const bool from1970 = origin == 0 && secondsPerUnit == 86'400;
    return fmt::format("{} since {}", found != timeUnits.end() ? found->name : "units",
                       from1970 ? "1970-01-01" : dateText(origin));
}

ColumnCoding ColumnCoding::of(const Column& column, std::span<const int> rows, bool mayTakeLog,
                              ElapsedTime elapsed)
{
    if (column.labels.size() > maxLevels) {
        throw Error("{} has {} categories, and a column may have {}.", column.name,
                    column.labels.size(), maxLevels);
    }
    std::vector<double> values;
    for (const int row : rows) {
        if (!std::isnan(column.values[row])) {
            values.push_back(elapsed.at(column.values[row]));
        }
    }
    if (values.empty()) {
        throw Error("{} has no value in any training row.", column.name);
    }
    ColumnCoding coding{{column.name},
                        column.kind,
                        {},
                        rangeOf(values),
                        0,
                        column.kind == ColumnKind::Date ? elapsed.unit() : column.unit,
                        elapsed};
    if (coding.isCategory()) {
        std::vector<int> counts(column.labels.size());
        for (const double label : values) {
            ++counts[static_cast<int>(label)];
        }
        for (std::size_t label = 0; label < counts.size(); ++label) {
            if (counts[label] > 0) {
                coding.levels.push_back(column.labels[label]);
            }
        }
        std::erase(counts, 0);
        coding.usual = static_cast<double>(std::ranges::max_element(counts) - counts.begin());
        coding.range = {0, static_cast<double>(counts.size() - 1)};
        return coding;
    }
    coding.usual = median(values);
    coding.axis.logarithmic = mayTakeLog && column.kind != ColumnKind::Date &&
                              spansDecades(values, coding.range) &&
                              std::ranges::min(column.present()) > 0;
    if (coding.axis.logarithmic) {
        values = logarithms(std::move(values));
    }
    coding.axis.offset = mean(values);
    coding.axis.scale = coding.range.span() > 0 ? deviation(values) : 1;
    if (!std::isnormal(coding.axis.scale)) {
        throw Error("The values of {} are too large or too small to scale. Change their unit.",
                    column.name);
    }
    return coding;
}

void ColumnCoding::encode(double value, double* features) const
{
    value = std::isnan(value) ? usual : value;
    if (!isCategory()) {
        features[0] = axis.toModel(axis.logarithmic ? std::max(value, least()) : value);
        return;
    }
    for (int f = 0; f < featureCount(); ++f) {
        features[f] = value == f + firstLevel() ? 1 : 0;
    }
}

std::vector<Axis> Encoding::featureAxes() const
{
    std::vector<Axis> axes;
    for (const auto& input : inputs) {
        for (int f = 0; f < input.featureCount(); ++f) {
            axes.push_back(input.isCategory()
                               ? Axis{input.name() + " is " + input.levels[f + input.firstLevel()]}
                               : input.axis);
        }
    }
    return axes;
}

std::vector<Axis> Encoding::outputAxes() const
{
    std::vector<Axis> axes;
    for (const auto& target : targets) {
        for (const auto& level : target.levels) {
            axes.push_back({level});
        }
        if (!target.isCategory()) {
            axes.push_back(target.axis);
        }
    }
    return axes;
}

std::vector<int> Encoding::featureInputs() const
{
    std::vector<int> owners;
    for (int i = 0; i < std::ssize(inputs); ++i) {
        owners.insert(owners.end(), inputs[i].featureCount(), i);
    }
    return owners;
}

Matrix Encoding::features(const Matrix& values) const
{
    Matrix result(values.rows, static_cast<int>(featureInputs().size()));
    for (int r = 0; r < values.rows; ++r) {
        double* next = result.row(r);
        for (int i = 0; i < values.columns; next += inputs[i++].featureCount()) {
            inputs[i].encode(values(r, i), next);
        }
    }
    return result;
}

Matrix Encoding::predictions(Matrix outputs) const
{
    if (classifies()) {
        Matrix classes(outputs.rows, 1);
        std::ranges::copy(rowMaxima(outputs), classes.values.begin());
        return classes;
    }
    for (std::size_t i = 0; i < outputs.values.size(); ++i) {
        outputs.values[i] = targets[i % targets.size()].axis.toUser(outputs.values[i]);
    }
    return outputs;
}

std::vector<std::string> namesOf(const std::vector<ColumnCoding>& codings)
{
    std::vector<std::string> names(codings.size());
    std::ranges::transform(codings, names.begin(), &ColumnCoding::name);
    return names;
}

std::vector<std::string> notesOnDates(const Encoding& encoding)
{
    std::vector<std::string> notes;
    for (const auto& input : encoding.inputs) {
        if (input.kind == ColumnKind::Date) {
            notes.push_back(fmt::format("{} is taken as {}.", input.name(), input.unit));
        }
    }
    return notes;
}

CodedColumns::CodedColumns(const Table& table, const std::vector<ColumnCoding>& codings)
{
    const LabelIndex names(table.names());
    for (const auto& coding : codings) {
        const int index = names.find(coding.name());
        if (index < 0) {
            table.throwMissing(coding.name());
        }
        const auto& column = table.columns[index];
        if (column.kind != coding.kind ||
            (column.kind == ColumnKind::Date && !column.problem.empty() &&
             column.missing() < table.rows())) {
            throw Error("The column {} of {} cannot be read as a {}{}.", column.name, table.name,
                        nameOf(coding.kind), column.problem.empty() ? "" : ": " + column.problem);
        }
        m_columns.push_back(&column);
        m_elapsed.push_back(coding.elapsed);
        const LabelIndex known(coding.levels);
        auto& levels = m_levels.emplace_back();
        for (const auto& label : column.labels) {
            levels.push_back(known.find(label));
        }
    }
}

Matrix CodedColumns::values(std::span<const int> rows) const
{
    Matrix result(static_cast<int>(rows.size()), static_cast<int>(m_columns.size()));
    for (int c = 0; c < result.columns; ++c) {
        const auto& levels = m_levels[c];
        for (int r = 0; r < result.rows; ++r) {
            const double value = m_columns[c]->values[rows[r]];
            result(r, c) = levels.empty() || std::isnan(value) ? m_elapsed[c].at(value)
                                                               : levels[static_cast<int>(value)];
        }
    }
    return result;
}

std::vector<std::string> CodedColumns::notesOnUnknownLabels() const
{
    std::vector<std::string> notes;
    for (std::size_t c = 0; c < m_columns.size(); ++c) {
        const auto& levels = m_levels[c];
        if (const auto first = std::ranges::find(levels, -1); first != levels.end()) {
            notes.push_back(fmt::format(R"({} has {} that training never saw, such as "{:.40}".)",
                                        m_columns[c]->name,
                                        counted(std::ranges::count(levels, -1), "value"),
                                        m_columns[c]->labels[first - levels.begin()]));
        }
    }
    return notes;
}

} // namespace vitrine
