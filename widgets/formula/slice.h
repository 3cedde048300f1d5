#pragma once

#include "core/formula_model/formula_facet.h"
#include "widgets/common/row_points.h"

namespace vitrine {

struct SliceOptions {
    int shown = -1;                 ///< the candidate on display; -1 for the rows alone
    std::vector<int> overlaid = {}; ///< other candidates
    bool logX = false;
    bool logY = false;
    bool confidence = true;
    bool prediction = false;
    bool beyond = false; ///< follow the curves past the rows
};

/// The rows and the formulas along one input, with the other inputs at their medians. Each row is
/// moved there along the formula on display, and so keeps its residual.
class Slice {
public:
    /// `formulas` must have its rows.
    Slice(const FormulaSnapshot& formulas, int variable, SliceOptions options);

    PlotContent curves() const;
    PlotContent residuals() const;

private:
    const Fit& fitOf(int candidate) const { return m_formulas.findings.candidates[candidate].fit; }
    bool uses(int variable) const;
    bool hasRowsIn(const Expression& indicator) const;
    void findGroups();
    /// -1 for a row of a group that has no curve.
    int groupOf(const double* row) const;
    void holdOtherInputs();
    void placeRows();

    QString xLabel() const;
    QString nameOf(int candidate) const;
    Interval rangeOfRows() const;
    std::vector<double> grid() const;
    /// The variables' values at these places along the slice, for a group.
    Matrix along(const std::vector<double>& places, int group) const;
    void addCurves(PlotContent& content) const;

    const FormulaSnapshot& m_formulas;
    const Measurements& m_data;
    int m_variable;
    SliceOptions m_options;
    std::vector<int> m_used; ///< the variables of all the formulas that are drawn
    std::optional<Category> m_category;
    QStringList m_groups;
    Matrix m_held; ///< [groups, variables]
    std::vector<RowPoint> m_rows;
    std::vector<double> m_fitted; ///< for each of m_rows
};

/// A candidate's formula in one line, as in print.
QString inlineText(const Findings& findings, int candidate);

} // namespace vitrine
