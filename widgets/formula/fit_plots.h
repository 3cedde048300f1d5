#pragma once

#include "widgets/common/plot.h"
#include "widgets/formula/slice.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>

namespace vitrine {

/// The rows with a formula drawn through them, and its residuals below: one slice for each input.
class FitPlots : public QWidget {
    Q_OBJECT
public:
    FitPlots();

    void setFormulas(std::shared_ptr<const FormulaSnapshot> formulas, int shown,
                     std::vector<int> overlaid);

signals:
    void rowClicked(int line);
    void figureRequested(vitrine::Plot* plot);

private:
    struct Pane {
        QWidget* whole;
        Plot* curves;
        Plot* residuals;
    };

    QCheckBox* addOption(const QString& text, const QString& tooltip, bool checked = false);
    void listInputs();
    std::vector<int> variablesToShow() const;
    void arrange(int count);
    void redraw();

    std::shared_ptr<const FormulaSnapshot> m_formulas;
    int m_shown = -1;
    std::vector<int> m_overlaid;
    std::optional<bool> m_wantsLogX; ///< the user's choice; without one, the rows decide
    std::optional<bool> m_wantsLogY;

    QComboBox* m_input;
    QCheckBox* m_logX;
    QCheckBox* m_logY;
    QCheckBox* m_confidence;
    QCheckBox* m_prediction;
    QCheckBox* m_beyond;
    QCheckBox* m_residuals;
    QPushButton* m_figure;
    QGridLayout* m_grid;
    std::vector<Pane> m_panes;
};

} // namespace vitrine
