#include "widgets/common/layouts.h"

#include <QScrollArea>

namespace vitrine {
namespace {

QBoxLayout* filled(QBoxLayout* layout, std::initializer_list<Cell> cells)
{
    for (const auto& cell : cells) {
        if (auto* const* nested = std::get_if<QLayout*>(&cell.content)) {
            layout->addLayout(*nested, cell.stretch);
        } else if (auto* widget = std::get<QWidget*>(cell.content)) {
            layout->addWidget(widget, cell.stretch);
        } else {
            layout->addStretch(cell.stretch);
        }
    }
    return layout;
}

class FixedLines : public QScrollArea {
public:
    FixedLines(QWidget* text, int lines) : m_lines(lines)
    {
        setFrameShape(QFrame::NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        setWidgetResizable(true);
        setWidget(text);
        text->setAutoFillBackground(false);
        viewport()->setAutoFillBackground(false);
    }

    QSize sizeHint() const override { return {0, m_lines * (fontMetrics().lineSpacing() + 1)}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

private:
    int m_lines;
};

} // namespace

QBoxLayout* row(std::initializer_list<Cell> cells)
{
    return filled(new QHBoxLayout, cells);
}

QBoxLayout* column(std::initializer_list<Cell> cells)
{
    return filled(new QVBoxLayout, cells);
}

QBoxLayout* flush(QBoxLayout* layout)
{
    layout->setContentsMargins({});
    return layout;
}

QWidget* panel(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QWidget* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

QWidget* withFixedLines(QWidget* text, int lines)
{
    return new FixedLines(text, lines);
}

} // namespace vitrine
