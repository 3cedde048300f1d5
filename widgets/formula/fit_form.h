#pragma once

#include "core/formula_model/commands.h"
#include "core/formula_model/formula_facet.h"
#include "widgets/formula/curve_picker.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QTableWidget>

namespace vitrine {

/// What to fit: a named curve or a typed formula, its weights, its groups and limits on its
/// constants.
class FitForm : public QWidget {
    Q_OBJECT
public:
    enum Field { Start, Least, Most, Fixed, Shared };

    FitForm();

    void setFormulas(const FormulaSnapshot& formulas);

signals:
    void fitRequested(const vitrine::FitFormula& fit);

private:
    std::string formulaText() const;
    void listConstants();
    /// Throws if the form is incomplete, or a cell is not a number.
    FitFormula request() const;
    void submit();

    std::shared_ptr<const FormulaRows> m_rows;
    CurvePicker* m_curves;
    QLineEdit* m_typed;
    QComboBox* m_input;
    QComboBox* m_weights;
    QComboBox* m_group;
    QFormLayout* m_choices;
    QTableWidget* m_constants;
    QLabel* m_problem;
};

} // namespace vitrine
