#pragma once

#include "core/formula_model/commands.h"
#include "core/formula_model/formula_facet.h"
#include "widgets/formula/curve_picker.h"

#include <QComboBox>
#include <QFormLayout>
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
    /// Fills the form with what a listed fit was asked for, unless that is what it last held.
    void setRequest(const FitFormula& fit);

signals:
    void fitRequested(const vitrine::FitFormula& fit);
    void problemFound(const QString& problem);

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
    Json m_filledFrom; ///< the last request that was made here or shown here
};

} // namespace vitrine
