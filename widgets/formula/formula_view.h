#pragma once

#include "core/exports/model_formula.h"
#include "widgets/formula/formula_canvas.h"

#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

namespace vitrine {

/// A model's formula, typeset, with the score of the version shown and ways to take it away.
class FormulaView : public QWidget {
    Q_OBJECT
public:
    FormulaView();

    int digits() const { return m_digits->value(); }
    void setFormula(const ModelFormula& formula, const Scores& roundedScores);
    void setProblem(const QString& text);

signals:
    void digitsChanged();
    void simplifyRequested();
    void copyRequested(Language language);
    void saveRequested(Language language);

private:
    FormulaCanvas* m_canvas;
    QLabel* m_status;
    QPushButton* m_simplify;
    QSpinBox* m_digits;
};

} // namespace vitrine
