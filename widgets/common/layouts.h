#pragma once

#include <QBoxLayout>
#include <QPushButton>

#include <variant>

/// Short ways to build layouts.
namespace vitrine {

/// A widget, a nested layout or empty space, with its share of spare room.
struct Cell {
    Cell(QWidget* widget, int share = 0) : content(widget), stretch(share) {}
    Cell(QLayout* layout, int share = 0) : content(layout), stretch(share) {}
    static Cell space() { return {static_cast<QWidget*>(nullptr), 1}; }

    std::variant<QWidget*, QLayout*> content;
    int stretch;
};

QBoxLayout* row(std::initializer_list<Cell> cells);
QBoxLayout* column(std::initializer_list<Cell> cells);

/// The layout without its outer margins.
QBoxLayout* flush(QBoxLayout* layout);
QWidget* panel(QLayout* layout);
/// Scrolls vertically when the window is small.
QWidget* scrolling(QWidget* content);

/// Keeps the height of so many lines of text whatever it holds, so that nothing beside it moves.
/// Longer text scrolls.
QWidget* withFixedLines(QWidget* text, int lines);

/// Tests and screen readers find a widget by this name.
template <class Widget>
Widget* named(Widget* widget, const QString& name, const QString& tooltip = {})
{
    widget->setObjectName(name);
    widget->setAccessibleName(name);
    widget->setToolTip(tooltip);
    return widget;
}

inline QPushButton* button(const QString& text, const QString& tooltip)
{
    return named(new QPushButton(text), text, tooltip);
}

} // namespace vitrine
