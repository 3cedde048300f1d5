#pragma once

#include "core/discovery/candidate.h"
#include "widgets/common/list_table.h"
#include "widgets/common/plot.h"
#include "widgets/formula/formula_canvas.h"

#include <QCheckBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace vitrine {

/// A search for a formula: its limits, its candidates as a list and a plot, and the chosen one.
class DiscoveryView : public QWidget {
    Q_OBJECT
public:
    explicit DiscoveryView(const std::vector<Builtin>& functions);

    std::vector<std::string> functions() const;
    int seconds() const { return m_seconds->value(); }

    void setSearching(const QString& status);
    void setStopped();
    /// The recommended candidate is selected, until the user picks another.
    void setFindings(Findings findings, double progress);
    void selectTyped();

signals:
    void searchRequested();
    void stopRequested();
    void formulaTyped(const std::string& formula);
    void runRequested(const Expression& formula);

private:
    QWidget* limitsPanel(const std::vector<Builtin>& functions);
    const Candidate* current() const;
    void showList();
    void showCurrent();
    void showPlot();

    Findings m_findings;
    std::optional<Expression> m_picked;
    std::vector<QCheckBox*> m_functions;
    QSpinBox* m_seconds;
    QPushButton* m_search;
    QPushButton* m_stop;
    QPushButton* m_open;
    QProgressBar* m_progress;
    QLabel* m_verdict;
    QLabel* m_notes;
    FormulaCanvas* m_formula;
    ListTable* m_list;
    ListTable* m_constants;
    Plot* m_plot;
};

} // namespace vitrine
