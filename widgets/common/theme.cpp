#include "widgets/common/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QStyle>
#include <QStyleOption>
#include <QSvgRenderer>
#include <QToolTip>
#include <QWidget>

namespace vitrine {
namespace {

const Theme& themeFor(bool dark)
{
    static const Theme lightTheme{
        0xf3f4f6, 0xffffff, 0xfafbfc,
        0x1c2026, 0x5f6773, 0xd5d9df,
        0x2b6cd9, 0xc4381c, {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x7a7a7a}};
    static const Theme darkTheme{
        0x23262c, 0x191b20, 0x31353d,
        0xe6e8ec, 0x9ba3af, 0x3c414b,
        0x5b97f5, 0xff8266, {0x56b4e9, 0xe69f00, 0x1fc193, 0xe08fbc, 0xf0e442, 0xf2762e, 0xaaaaaa}};
    return dark ? darkTheme : lightTheme;
}

class LineIcon : public QIconEngine {
public:
    LineIcon(const QString& name, QColor Theme::* colour) : m_colour(colour)
    {
        QFile file(":/icons/" + name + ".svg");
        file.open(QIODevice::ReadOnly);
        m_svg = file.readAll();
    }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override
    {
        auto svg = m_svg;
        const int side = std::min(rect.width(), rect.height());
        painter->save();
        painter->setOpacity(mode == QIcon::Disabled ? 0.3 : 1);
        QSvgRenderer(svg.replace("currentColor", (theme().*m_colour).name().toLatin1()))
            .render(painter, QStyle::alignedRect({}, Qt::AlignCenter, {side, side}, rect));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

    QIconEngine* clone() const override { return new LineIcon(*this); }

private:
    QByteArray m_svg;
    QColor Theme::* m_colour;
};

/// Fusion outlines a check box in a darker shade of the window, which a dark theme hides.
class OutlinedFusion : public QProxyStyle {
public:
    OutlinedFusion() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox) {
            painter->save();
            painter->setPen(withAlpha(theme().mutedText, 0.7));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
            painter->restore();
        }
    }
};

} // namespace

QStyle* makeStyle()
{
    return new OutlinedFusion;
}

void applyTheme(bool dark)
{
    const auto& colours = themeFor(dark);
    QPalette palette(colours.button, colours.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, withAlpha(colours.text, 0.38));
    }
    palette.setColor(QPalette::Base, colours.base);
    palette.setColor(QPalette::ToolTipBase, colours.base);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::PlaceholderText, colours.mutedText);
    palette.setColor(QPalette::Mid, colours.line);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.base);
    palette.setColor(QPalette::Link, colours.accent);
    palette.setColor(QPalette::BrightText, colours.danger);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

const Theme& theme()
{
    return themeFor(QApplication::palette().color(QPalette::Window).lightnessF() < 0.5);
}

void setPresenting(bool on)
{
    constexpr double enlargement = 1.4;
    const double factor = on == isPresenting() ? 1 : on ? enlargement : 1 / enlargement;
    const auto scaled = [factor](QFont font) {
        font.setPointSizeF(factor * font.pointSizeF());
        return font;
    };
    qApp->setProperty("presenting", on);
    // Most sizes follow the font as it changes. These were set from it once.
    for (auto* widget : QApplication::allWidgets()) {
        if (widget->testAttribute(Qt::WA_SetFont) &&
            (widget->font().resolveMask() & QFont::SizeResolved) != 0) {
            widget->setFont(scaled(widget->font()));
        }
        if (const int widest = widget->maximumWidth();
            widest < QWIDGETSIZE_MAX && !widget->isWindow()) {
            widget->setMinimumWidth(qRound(factor * widget->minimumWidth()));
            widget->setMaximumWidth(qRound(factor * widest));
        }
    }
    QApplication::setFont(scaled(QApplication::font()));
}

bool isPresenting()
{
    return qApp->property("presenting").toBool();
}

QIcon icon(const QString& name)
{
    return QIcon(new LineIcon(name, &Theme::text));
}

QIcon accentIcon(const QString& name)
{
    return QIcon(new LineIcon(name, &Theme::accent));
}

QColor withAlpha(QColor colour, double alpha)
{
    colour.setAlphaF(static_cast<float>(std::clamp(alpha, 0.0, 1.0)));
    return colour;
}

} // namespace vitrine
