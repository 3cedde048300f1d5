#include "widgets/common/row_points.h"

#include "widgets/common/labels.h"

namespace vitrine {
namespace {

constexpr int mostDrawn = 5000;

} // namespace

std::vector<int> rowsToDraw(int count)
{
    std::vector<int> rows(std::min(count, mostDrawn));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = static_cast<int>(i * count / rows.size());
    }
    return rows;
}

QString drawnRowsName(int count)
{
    return count > mostDrawn ? countText(mostDrawn) + " of " + countText(count) + " rows" : "Data";
}

std::vector<PlotSeries> seriesOf(const std::vector<RowPoint>& rows, const QStringList& groups,
                                 int firstColour)
{
    std::vector<PlotSeries> all;
    for (int colour = firstColour; const auto& group : groups) {
        all.push_back({group, {}, {}, colour++, PlotSeries::Style::Points});
    }
    const int hollowColour = groups.size() > 1 ? PlotSeries::grey : firstColour;
    all.push_back({"Left out", {}, {}, hollowColour, PlotSeries::Style::Hollow});
    const bool hasErrors =
        std::ranges::any_of(rows, [](const RowPoint& row) { return std::isfinite(row.error); });
    for (const auto& row : rows) {
        if (std::isfinite(row.x) && std::isfinite(row.y)) {
            auto& series = row.leftOut ? all.back() : all[row.group];
            series.x.push_back(row.x);
            series.y.push_back(row.y);
            series.lines.push_back(row.line);
            if (hasErrors) {
                series.spread.push_back(std::isfinite(row.error) ? row.error : 0);
            }
        }
    }
    std::erase_if(all, [](const PlotSeries& series) { return series.x.empty(); });
    return all;
}

bool suitsLogAxis(std::vector<double> values, bool mayBeZero)
{
    std::erase_if(values, [=](double v) { return std::isnan(v) || (mayBeZero && v == 0); });
    if (values.size() < 3 || std::ranges::min(values) <= 0) {
        return false;
    }
    // On a linear axis, half of them would crowd into its first twelfth.
    const auto [low, high] = rangeOf(values);
    return high > 100 * low && median(std::move(values)) < high / 12;
}

QString axisLabel(const std::string& name, const std::string& unit)
{
    return qt(unit.empty() ? name : name + " (" + unit + ')');
}

} // namespace vitrine
