#include "widgets/formula/formula_canvas.h"

#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/formula/typesetter.h"

#include <QPainter>

namespace vitrine {

FormulaCanvas::FormulaCanvas(const QString& name) : Canvas(name) {}

void FormulaCanvas::setEquations(std::vector<Equation> equations, QStringList variables,
                                 const QString& spoken)
{
    constexpr int longestTooltip = 2000;
    m_equations = std::move(equations);
    m_variables = std::move(variables);
    setAccessibleDescription(spoken);
    setToolTip(asTooltip(spoken.left(longestTooltip)));
    update();
}

void FormulaCanvas::setPlaceholder(const QString& text)
{
    setEquations({}, {}, text);
}

void FormulaCanvas::paint(QPainter& painter)
{
    if (m_equations.empty()) {
        paintPlaceholder(painter, accessibleDescription());
        return;
    }
    QFont serif("DejaVu Serif");
    serif.setStyleHint(QFont::Serif);
    serif.setPointSizeF(1.7 * font().pointSizeF());
    serif.setHintingPreference(QFont::PreferNoHinting);
    const auto room = QSizeF(size()) - QSizeF(2, 1) * em(this);
    const double leading = 0.6 * em(this);

    // The smaller it is drawn, the more terms fit on a line.
    std::vector<Typeset> lines;
    QSizeF extent;
    double scale = 1;
    for (int attempt = 0; attempt < 8; ++attempt) {
        scale = std::pow(0.8, attempt);
        lines.clear();
        extent = {0, -leading};
        for (const auto& [name, formula] : m_equations) {
            for (auto& line :
                 typesetEquation(name, formula, m_variables, serif, room.width() / scale)) {
                extent = {std::max(extent.width(), line.width),
                          extent.height() + line.ascent + line.descent + leading};
                lines.push_back(std::move(line));
            }
        }
        if (scale * extent.height() <= room.height()) {
            break;
        }
    }
    scale = std::min({scale, room.width() / extent.width(), room.height() / extent.height()});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate((width() - scale * extent.width()) / 2,
                      (height() - scale * extent.height()) / 2);
    painter.scale(scale, scale);
    for (const auto& line : lines) {
        painter.translate(0, line.ascent);
        painter.fillPath(line.ink, theme().text);
        painter.translate(0, line.descent + leading);
    }
}

QSize FormulaCanvas::minimumSizeHint() const
{
    return QSize(12, 5) * em(this);
}

} // namespace vitrine
