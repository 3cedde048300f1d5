#include "widgets/run/metric_plots.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {
namespace {

bool isLoss(const std::string& key)
{
    return key.ends_with("loss");
}

bool isPlottedScore(const std::string& key)
{
    return isShare(key) || key.ends_with("r2");
}

/// Averages neighbours until at most `most` points remain.
PlotSeries seriesOf(const std::string& key, const Series& series, const QString& name, int colour,
                    std::size_t most)
{
    PlotSeries plotted{name, {}, {}, colour};
    const auto& points = series.points();
    const auto group = (points.size() + most - 1) / most;
    for (std::size_t first = 0; first < points.size(); first += group) {
        const auto members =
            std::span(points).subspan(first, std::min(group, points.size() - first));
        double step = 0;
        double value = 0;
        for (const auto& point : members) {
            step += point.step / static_cast<double>(members.size());
            value += point.value / static_cast<double>(members.size());
        }
        plotted.x.push_back(step);
        plotted.y.push_back(isShare(key)  ? 100 * value
                            : isLoss(key) ? std::max(value, 1e-32)
                                          : value);
    }
    return plotted;
}

PlotContent lossContent()
{
    return {.xLabel = "Step",
            .yLabel = "Loss",
            .logY = true,
            .placeholder = "Press Train to see the loss."};
}

PlotContent scoreContent()
{
    return {.xLabel = "Step", .yLabel = {}, .legend = Qt::AlignBottom | Qt::AlignRight};
}

void addTo(PlotContent& losses, PlotContent& scores, const std::string& key, PlotSeries series)
{
    if (isLoss(key)) {
        losses.series.push_back(std::move(series));
    } else if (isPlottedScore(key)) {
        const QString unit = key.ends_with("agreement") ? "Agreement (%)"
                             : isShare(key)             ? "Accuracy (%)"
                                                        : "R²";
        scores.yLabel = scores.series.empty() || scores.yLabel == unit ? unit : "Percent";
        scores.series.push_back(std::move(series));
    }
}

} // namespace

MetricPlots::MetricPlots() : m_losses(new Plot("Loss plot")), m_scores(new Plot("Score plot"))
{
    setLayout(flush(row({{m_losses, 1}, {m_scores, 1}})));
    layout()->setSpacing(0);
}

void MetricPlots::showRun(const Snapshot& snapshot)
{
    auto losses = lossContent();
    auto scores = scoreContent();
    for (const auto& [key, series] : snapshot.record.metrics) {
        const bool secondTest =
            key == "test_accuracy" && snapshot.record.metrics.contains("test_agreement");
        const int colour = key.starts_with("validation") || secondTest ? 2
                           : key.starts_with("test")                   ? 1
                                                                       : 0;
        addTo(losses, scores, key,
              seriesOf(key, series, key == "loss" ? "Train loss" : scoreName(key), colour, 700));
    }
    for (const auto& mark : snapshot.record.marks.items()) {
        losses.marks.push_back({static_cast<double>(mark.step), qt(mark.label)});
    }
    scores.marks = losses.marks;
    present(std::move(losses), std::move(scores));
}

void MetricPlots::overlayRuns(const std::vector<NamedRun>& runs)
{
    auto losses = lossContent();
    auto scores = scoreContent();
    for (const auto& run : runs) {
        for (const auto& [key, series] : run.snapshot->record.metrics) {
            if (key == "loss" || key.starts_with("test") || key.starts_with("sample")) {
                addTo(losses, scores, key, seriesOf(key, series, run.name, run.colour, 100));
                scores.yLabel = isPlottedScore(key) ? scoreName(key) + (isShare(key) ? " (%)" : "")
                                                    : scores.yLabel;
            }
        }
    }
    present(std::move(losses), std::move(scores));
}

void MetricPlots::present(PlotContent losses, PlotContent scores)
{
    m_scores->setVisible(!scores.series.empty());
    m_losses->setContent(std::move(losses));
    m_scores->setContent(std::move(scores));
}

} // namespace vitrine
