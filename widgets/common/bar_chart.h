#pragma once

#include "widgets/common/canvas.h"

namespace vitrine {

/// Labelled horizontal bars; as many of the first ones as fit.
class BarChart : public Canvas {
    Q_OBJECT
public:
    struct Bar {
        QString label;
        double length = 0; ///< from 0 to 1
        QString value;
    };

    BarChart(const QString& name, QString placeholder);

    void setBars(std::vector<Bar> bars);
    const std::vector<Bar>& bars() const { return m_bars; }

    bool hasTable() const override { return true; }
    std::string csv() const override;
    QSize minimumSizeHint() const override;

protected:
    void paint(QPainter& painter) override;

private:
    QString m_placeholder;
    std::vector<Bar> m_bars;
};

} // namespace vitrine
