#include "widgets/formula/formula_canvas.h"

#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QPainter>

namespace vitrine {
namespace {

constexpr double leading = 0.6; ///< in em

} // namespace

FormulaCanvas::FormulaCanvas(const QString& name) : Canvas(name) {}

void FormulaCanvas::setEquations(std::vector<Equation> equations, QStringList variables,
                                 const QString& spoken)
{
    constexpr int longestTooltip = 2000;
    m_equations = std::move(equations);
    m_variables = std::move(variables);
    setAccessibleDescription(spoken);
    setToolTip(asTooltip(spoken.left(longestTooltip)));
    updateGeometry();
    update();
}

void FormulaCanvas::setPlaceholder(const QString& text)
{
    setEquations({}, {}, text);
}

void FormulaCanvas::growToFit()
{
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

FormulaCanvas::Lines FormulaCanvas::linesWithin(double width) const
{
    const auto serif = mathFont((hasHeightForWidth() ? 1.25 : 1.7) * font().pointSizeF());
    Lines all{{}, {0, -leading * em(this)}};
    for (const auto& [name, formula] : m_equations) {
        for (auto& line : typesetEquation(name, formula, m_variables, serif, width)) {
            all.extent = {std::max(all.extent.width(), line.width),
                          all.extent.height() + line.ascent + line.descent + leading * em(this)};
            all.lines.push_back(std::move(line));
        }
    }
    return all;
}

int FormulaCanvas::heightForWidth(int width) const
{
    return qCeil(linesWithin(width - 2 * em(this)).extent.height()) + 3 * em(this) / 2;
}

void FormulaCanvas::paint(QPainter& painter)
{
    if (m_equations.empty()) {
        paintPlaceholder(painter, accessibleDescription());
        return;
    }
    const auto room = QSizeF(size()) - QSizeF(2, 1) * em(this);

    // The smaller it is drawn, the more terms fit on a line.
    double scale = 1;
    auto set = linesWithin(room.width());
    for (int attempt = 1; attempt < 8 && scale * set.extent.height() > room.height(); ++attempt) {
        scale *= 0.8;
        set = linesWithin(room.width() / scale);
    }
    const auto& [lines, extent] = set;
    scale = std::min({scale, room.width() / extent.width(), room.height() / extent.height()});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate((width() - scale * extent.width()) / 2,
                      (height() - scale * extent.height()) / 2);
    painter.scale(scale, scale);
    for (const auto& line : lines) {
        painter.translate(0, line.ascent);
        painter.fillPath(line.ink, theme().text);
        painter.translate(0, line.descent + leading * em(this));
    }
}

QSize FormulaCanvas::minimumSizeHint() const
{
    return QSize(12, hasHeightForWidth() ? 3 : 5) * em(this);
}

} // namespace vitrine
