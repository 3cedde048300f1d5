#include "widgets/formula/curve_picker.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"
#include "widgets/formula/typesetter.h"

#include <QPainter>
#include <QShortcut>
#include <QStyledItemDelegate>

namespace vitrine {
namespace {

/// What people look for a curve under, beside its name.
QString usesOf(const NamedCurve& curve)
{
    static const std::map<std::string, QString> uses{
        {"proportional", "linear, through the origin"},
        {"line", "linear regression, calibration"},
        {"quadratic", "polynomial, parabola"},
        {"cubic", "polynomial"},
        {"power", "allometry, scaling, Freundlich"},
        {"decay", "half-life, first order, cooling"},
        {"growth", "doubling time"},
        {"association", "binding kinetics, charging"},
        {"two-phase-decay", "biexponential"},
        {"bateman", "pharmacokinetics, absorption"},
        {"stretched", "Kohlrausch, relaxation"},
        {"weibull", "dissolution, Avrami"},
        {"linear-quadratic", "radiation"},
        {"arrhenius", "activation energy, temperature"},
        {"antoine", "vapour pressure, viscosity"},
        {"michaelis-menten", "enzyme, saturation, Langmuir, Monod"},
        {"substrate-inhibition", "enzyme, Haldane"},
        {"hill", "dose-response, 4PL, sigmoid"},
        {"hill-binding", "saturation, cooperativity"},
        {"inhibition", "dose-response, falling to 0"},
        {"logistic", "sigmoid, growth, Boltzmann"},
        {"gompertz", "sigmoid, growth"},
        {"richards", "sigmoid, growth"},
        {"ramp", "hinge, hockey stick"},
        {"broken-line", "segmented, piecewise"},
        {"gaussian", "normal, bell"},
        {"lorentzian", "line shape, Cauchy"},
        {"planck", "black body"},
        {"planck-frequency", "black body"},
        {"sine", "oscillation, periodic"},
        {"damped-sine", "oscillation, ringing"},
    };
    const auto found = uses.find(curve.key);
    return found != uses.end() ? found->second : QString();
}

/// Draws a curve's name and uses over its typeset equation.
class CurveDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const auto equation = equationOf(index, option.font);
        return {0, qCeil(1.7 * option.fontMetrics.height() + equation.ascent + equation.descent)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const double line = option.fontMetrics.height();
        const auto box = QRectF(option.rect).adjusted(line / 3, line / 5, -line / 3, 0);
        const auto name = index.data().toString();
        auto bold = option.font;
        bold.setBold(true);
        const double nameWidth = QFontMetricsF(bold).horizontalAdvance(name) + line / 2;
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, withAlpha(theme().accent, 0.2));
        }
        painter->setPen(theme().mutedText);
        painter->drawText(box.adjusted(nameWidth, 0, 0, 0),
                          option.fontMetrics.elidedText(usesOf(namedCurves()[index.row()]),
                                                        Qt::ElideRight,
                                                        qFloor(box.width() - nameWidth)));
        painter->setPen(theme().text);
        painter->setFont(bold);
        painter->drawText(box, Qt::TextSingleLine, name);
        const auto equation = equationOf(index, option.font);
        const double scale = std::min(1.0, box.width() / equation.width);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(box.left(), box.top() + 1.2 * line + equation.ascent);
        painter->scale(scale, scale);
        painter->fillPath(equation.ink, theme().text);
        painter->restore();
    }

private:
    static Typeset equationOf(const QModelIndex& index, const QFont& font)
    {
        const auto formula = parseWithConstants(namedCurves()[index.row()].formula, {"x"});
        return typesetEquation("y", formula.notationWithNames(1), qt(symbolsOf(formula, {"x"})),
                               mathFont(font.pointSizeF()), INFINITY)
            .front();
    }
};

} // namespace

CurvePicker::CurvePicker()
    : m_search(named(new QLineEdit, "Find a curve", "Searches the curves' names and uses.")),
      m_list(named(new QListWidget, "Named curves"))
{
    m_search->setPlaceholderText("Find a curve: dose, decay, peak…");
    m_search->setClearButtonEnabled(true);
    m_list->setItemDelegate(new CurveDelegate(this));
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setMinimumHeight(6 * em(this));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (const auto& curve : namedCurves()) {
        auto* item = new QListWidgetItem(qt(curve.name), m_list);
        item->setToolTip(asTooltip((qt(curve.formula) + '\n' + usesOf(curve)).trimmed()));
    }
    setLayout(flush(column({m_search, {m_list, 1}})));
    setFocusProxy(m_search);

    connect(m_search, &QLineEdit::textChanged, this, &CurvePicker::filter);
    connect(m_search, &QLineEdit::returnPressed, this, &CurvePicker::activated);
    connect(m_list, &QListWidget::currentRowChanged, this, &CurvePicker::currentChanged);
    connect(m_list, &QListWidget::itemDoubleClicked, this, &CurvePicker::activated);
    new QShortcut(Qt::Key_Return, m_list, this, [this] { emit activated(); }, Qt::WidgetShortcut);
}

const NamedCurve* CurvePicker::current() const
{
    return m_list->currentRow() >= 0 ? &namedCurves()[m_list->currentRow()] : nullptr;
}

void CurvePicker::setCurrent(const NamedCurve* curve)
{
    const int row = curve != nullptr ? static_cast<int>(curve - namedCurves().data()) : -1;
    if (row >= 0 && m_list->isRowHidden(row)) {
        m_search->clear();
    }
    m_list->setCurrentRow(row);
    m_list->scrollTo(m_list->currentIndex(), QAbstractItemView::PositionAtTop);
}

void CurvePicker::filter(const QString& words)
{
    static const QRegularExpression gaps("[\\s–-]+");
    const auto wanted = words.split(gaps, Qt::SkipEmptyParts);
    int first = -1;
    for (int r = m_list->count() - 1; r >= 0; --r) {
        const auto& curve = namedCurves()[r];
        const auto text =
            qt(curve.key + ' ' + curve.name + ' ' + curve.formula + " curve ") + usesOf(curve);
        const bool matches = std::ranges::all_of(
            wanted, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
        m_list->setRowHidden(r, !matches);
        first = matches ? r : first;
    }
    if (!wanted.isEmpty()) {
        m_list->setCurrentRow(first);
    }
}

} // namespace vitrine
