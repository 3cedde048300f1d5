#pragma once

#include "core/formula_model/formula_text.h"
#include "widgets/common/list_table.h"
#include "widgets/formula/formula_canvas.h"

#include <QLabel>
#include <QPushButton>

namespace vitrine {

/// All that is known of one candidate, and ways to take it away.
class FitReport : public QWidget {
    Q_OBJECT
public:
    FitReport();

    /// `candidate` is -1 if there is none.
    void setCandidate(const FormulaSnapshot& formulas, int candidate);

signals:
    void copyRequested(vitrine::FormulaFormat format);
    void saveRequested(vitrine::FormulaFormat format, const QString& fileName);
    void kanRequested();
    void predictionsRequested();
    void removalRequested();

private:
    QLayout* exportControls();
    void showFormula(const Findings& findings, int candidate);
    void showNumbers(const Candidate& candidate);

    QLabel* m_name;
    FormulaCanvas* m_formula;
    QLabel* m_verdict;
    ListTable* m_constants;
    QLabel* m_loss;
    ListTable* m_statistics;
    ListTable* m_correlations;
    ListTable* m_snapped;
    QPushButton* m_remove;
    QWidget* m_actions;
};

} // namespace vitrine
