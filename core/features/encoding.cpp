#include "core/features/encoding.h"

#include "core/base/error.h"

namespace vitrine {

namespace {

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
    if (isCategory()) {
        std::fill_n(features, featureCount(), 0);
        if (const int own = indicatorOf(value); own >= 0 && own < featureCount()) {
            features[own] = 1;
        }
        return;
    }
    value = std::isnan(value) ? usual : value;
    features[0] = axis.toModel(axis.logarithmic ? std::max(value, least()) : value);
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

} // namespace vitrine
