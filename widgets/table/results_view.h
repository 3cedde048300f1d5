#pragma once

#include "core/table_models/results.h"
#include "widgets/common/bar_chart.h"
#include "widgets/common/plot.h"
#include "widgets/images/confusion_matrix.h"

#include <QComboBox>
#include <QLabel>

namespace vitrine {

/// Predicted against actual and the residuals, or a confusion matrix; the inputs' importance; and
/// the score beside a linear model's.
class ResultsView : public QWidget {
    Q_OBJECT
public:
    ResultsView();

    void setResults(TableResults results);

signals:
    void predictionsRequested();

private:
    void showTarget();
    void showClasses();

    TableResults m_results;
    QLabel* m_scores;
    QComboBox* m_target;
    Plot* m_parity;
    Plot* m_residuals;
    ConfusionMatrix* m_confusion;
    BarChart* m_importance;
};

} // namespace vitrine
