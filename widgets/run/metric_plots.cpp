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

/// Adds a series to the plot whose axis has that name, or to a new one.
void addOnAxis(std::vector<PlotContent>& plots, const QString& axis, PlotSeries series)
{
    auto plot = std::ranges::find(plots, axis, &PlotContent::yLabel);
    if (plot == plots.end()) {
        plot = plots.insert(
            plot, {.xLabel = "Step", .yLabel = axis, .legend = Qt::AlignBottom | Qt::AlignRight});
    }
    plot->series.push_back(std::move(series));
}

/// What a score measures, whichever rows it is of. A legend tells accuracy from agreement.
QString measureOf(const std::string& key, const Metrics& all)
{
    if (!isShare(key)) {
        return "R²";
    }
    if (all.contains("test_accuracy") && all.contains("test_agreement")) {
        return "Percent";
    }
    return key.ends_with("agreement") ? "Agreement (%)" : "Accuracy (%)";
}

} // namespace

MetricPlots::MetricPlots() : m_plots{new Plot("Loss plot"), new Plot("Score plot")}
{
    setLayout(flush(row({{m_plots[0], 1}, {m_plots[1], 1}})));
    layout()->setSpacing(0);
}

void MetricPlots::showRun(const Snapshot& snapshot)
{
    const auto& metrics = snapshot.record.metrics;
    std::vector plots{lossContent()};
    for (const auto& [key, series] : metrics) {
        const bool secondTest = key == "test_accuracy" && metrics.contains("test_agreement");
        const int colour = key.starts_with("validation") || secondTest ? 2
                           : key.starts_with("test")                   ? 1
                                                                       : 0;
        const auto name = key == "loss" ? "Train loss" : scoreName(key);
        if (isLoss(key) || isPlottedScore(key)) {
            addOnAxis(plots, isLoss(key) ? "Loss" : measureOf(key, metrics),
                      seriesOf(key, series, name, colour, 700));
        }
    }
    for (auto& plot : plots) {
        for (const auto& mark : snapshot.record.marks.items()) {
            plot.marks.push_back({static_cast<double>(mark.step), qt(mark.label)});
        }
    }
    present(std::move(plots));
}

void MetricPlots::overlayRuns(const std::vector<NamedRun>& runs)
{
    std::vector plots{lossContent()};
    for (const auto& run : runs) {
        for (const auto& [key, series] : run.snapshot->record.metrics) {
            const bool reported = key.starts_with("test") || key.starts_with("sample");
            if (key == "loss" || (reported && isPlottedScore(key))) {
                addOnAxis(plots, scoreName(key) + (isShare(key) ? " (%)" : ""),
                          seriesOf(key, series, run.name, run.colour, 100));
            }
        }
    }
    present(std::move(plots));
}

void MetricPlots::present(std::vector<PlotContent> contents)
{
    while (m_plots.size() < contents.size()) {
        m_plots.push_back(new Plot(QString("Score plot %1").arg(m_plots.size())));
        static_cast<QBoxLayout*>(layout())->addWidget(m_plots.back(), 1);
    }
    for (std::size_t i = 0; i < m_plots.size(); ++i) {
        m_plots[i]->setVisible(i < contents.size());
        m_plots[i]->setContent(i < contents.size() ? std::move(contents[i]) : PlotContent());
    }
}

} // namespace vitrine
