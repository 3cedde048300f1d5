#pragma once

#include "core/table_reading/table.h"
#include "widgets/common/plot.h"

#include <QCheckBox>
#include <QComboBox>

#include <memory>
#include <set>

namespace vitrine {

/// A table's rows, beside a plot of its target against any other column.
class RowsView : public QWidget {
    Q_OBJECT
public:
    RowsView();

    /// The plot starts with `input`, until the user chooses another column. Both are indices of
    /// columns, or -1. `errors` is the column of the target's standard errors.
    void setTable(std::shared_ptr<const Table> table, int target, int input, int errors);
    void setLeftOut(const std::set<int>& lines);

signals:
    /// To leave it out, or to put it back.
    void rowClicked(int line);

private:
    class Model;

    void chooseScales();
    void redraw();

    Model* m_model;
    int m_target = -1;
    int m_errors = -1;
    QString m_chosenInput;
    QComboBox* m_input;
    QCheckBox* m_logX;
    QCheckBox* m_logY;
    Plot* m_plot;
};

} // namespace vitrine
