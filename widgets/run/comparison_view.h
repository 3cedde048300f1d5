#pragma once

#include "widgets/common/list_table.h"
#include "widgets/run/metric_plots.h"

#include <QBoxLayout>
#include <QSlider>

namespace vitrine {

/// Several runs' curves on a row of plots, over a table of their scores, sizes and times.
class ComparisonView : public QWidget {
    Q_OBJECT
public:
    explicit ComparisonView(const QString& explanation);

    /// `activities` has a word or two for each run.
    void setRuns(const std::vector<NamedRun>& runs, const QStringList& activities);
    /// Adds something of one run, such as its samples, to a row above the plots.
    void addExhibit(QWidget* exhibit);

    /// For the exhibits; it appears with the first.
    QSlider& brightness() const { return *m_brightness; }

signals:
    void runRequested(int index);

private:
    QBoxLayout* m_layout;
    QBoxLayout* m_exhibits;

    QSlider* m_brightness;
    QWidget* m_controls;
    MetricPlots* m_plots;
    ListTable* m_table;
};

} // namespace vitrine
