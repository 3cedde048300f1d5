#include "widgets/run/comparison_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"
#include "widgets/images/brightness_slider.h"

#include <set>

namespace vitrine {

ComparisonView::ComparisonView(const QString& explanation)
    : m_exhibits(row({})), m_brightness(brightnessSlider()),
      m_controls(panel(flush(row({mutedLabel("Brightness"), {m_brightness, 1}, Cell::space()})))),
      m_plots(new MetricPlots), m_table(new ListTable("Comparison", {"Run"}))
{
    m_layout = column({mutedLabel(explanation + " Double-click a row to open that run."),
                       m_exhibits,
                       m_controls,
                       {m_plots, 2},
                       m_table});
    setLayout(m_layout);

    m_controls->hide();
    connect(m_table, &ListTable::activated, this,
            [this](const QModelIndex& index) { emit runRequested(index.row()); });
}

void ComparisonView::setRuns(const std::vector<NamedRun>& runs, const QStringList& activities)
{
    std::set<std::string> keys;
    for (const auto& run : runs) {
        for (const auto& [key, value] : run.snapshot->record.scores) {
            if (key != "loss" && !key.starts_with("train")) {
                keys.insert(key);
            }
        }
    }
    QStringList headers{"Run", "State"};
    for (const auto& key : keys) {
        headers.append(scoreName(key));
    }
    m_table->setHeaders(headers << "Parameters" << "Steps" << "Time");

    QList<QStringList> rows;
    for (const auto& run : runs) {
        const auto& record = run.snapshot->record;
        QStringList cells{run.name, activities.value(rows.size())};
        for (const auto& key : keys) {
            cells.append(record.scores.contains(key) ? scoreText(key, record.scores.at(key)) : "");
        }
        rows.append(cells << countText(run.snapshot->parameters) << countText(record.step)
                          << durationText(record.seconds));
    }
    m_table->setRows(rows);
    for (int r = 0; r < rows.size(); ++r) {
        m_table->topLevelItem(r)->setData(0, Qt::DecorationRole,
                                          theme().seriesColour(runs[r].colour));
    }
    m_table->setFixedHeight(em(this) * (5 + 3 * std::min<int>(8, rows.size())) / 2);
    m_plots->overlayRuns(runs);
}

void ComparisonView::addExhibit(QWidget* exhibit)
{
    m_exhibits->addWidget(exhibit, 1);

    m_controls->show();
    m_layout->setStretchFactor(m_exhibits, 3);
}

} // namespace vitrine
