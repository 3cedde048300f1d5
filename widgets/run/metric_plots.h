#pragma once

#include "core/run/snapshot.h"
#include "widgets/common/plot.h"

namespace vitrine {

struct NamedRun {
    QString name;
    std::shared_ptr<const Snapshot> snapshot;
    int colour = 0;
};

/// Loss on the left and scores on the right, over the steps of one run or of several.
class MetricPlots : public QWidget {
    Q_OBJECT
public:
    MetricPlots();

    /// Every metric of the run, with its edits marked.
    void showRun(const Snapshot& snapshot);
    /// One colour for each run, and one plot for each measure.
    void overlayRuns(const std::vector<NamedRun>& runs);

private:
    void present(std::vector<PlotContent> contents);

    std::vector<Plot*> m_plots;
};

} // namespace vitrine
