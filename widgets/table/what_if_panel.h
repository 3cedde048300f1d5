#pragma once

#include "core/table_models/predictions.h"

#include <QLabel>

namespace vitrine {

/// A slider for each input, and the prediction that they make together.
class WhatIfPanel : public QWidget {
    Q_OBJECT
public:
    explicit WhatIfPanel(const std::vector<ColumnCoding>& inputs);

    const std::vector<double>& values() const { return m_values; }
    void setPrediction(const WhatIf& prediction);

signals:
    void valuesChanged();

private:
    QLayout* numberEditor(const ColumnCoding& input, int index);
    QLayout* categoryEditor(const ColumnCoding& input, int index);

    std::vector<double> m_values;
    QLabel* m_prediction;
    QLabel* m_warning;
};

} // namespace vitrine
