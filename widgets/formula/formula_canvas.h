#pragma once

#include "core/formula/notation.h"
#include "widgets/common/canvas.h"

namespace vitrine {

/// Typeset equations, shrunk if need be to fit.
class FormulaCanvas : public Canvas {
    Q_OBJECT
public:
    struct Equation {
        QString name;
        Notation formula;
    };

    explicit FormulaCanvas(const QString& name);

    /// `spoken` is the same as plain text, for screen readers and the tooltip.
    void setEquations(std::vector<Equation> equations, QStringList variables,
                      const QString& spoken);
    void setPlaceholder(const QString& text);

    QSize minimumSizeHint() const override;

protected:
    void paint(QPainter& painter) override;

private:
    std::vector<Equation> m_equations;
    QStringList m_variables;
};

} // namespace vitrine
