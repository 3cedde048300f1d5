#pragma once

#include "widgets/common/canvas.h"
#include "widgets/formula/typesetter.h"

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
    /// Keeps to the size of running text, and asks for the height that its lines then need.
    void growToFit();

    int heightForWidth(int width) const override;
    QSize minimumSizeHint() const override;

protected:
    void paint(QPainter& painter) override;

private:
    struct Lines {
        std::vector<Typeset> lines;
        QSizeF extent;
    };
    Lines linesWithin(double width) const;

    std::vector<Equation> m_equations;
    QStringList m_variables;
};

} // namespace vitrine
