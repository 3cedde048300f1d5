#include "widgets/table/line_picker.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QFontDatabase>
#include <QShortcut>

namespace vitrine {

LinePicker::LinePicker()
    : m_prompt(named(headingLabel({}), "What to click")),
      m_lines(named(new QListWidget, "Lines of the file"))
{
    auto* noHeader = button("No header", "The table has no line of names.");
    auto* cancel = button("Back", "Leave the header and the first row as they are.");
    m_lines->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_lines->setUniformItemSizes(true);
    setLayout(flush(column({row({{m_prompt, 1}, noHeader, cancel}), {m_lines, 1}})));

    const auto pickCurrent = [this] { pick(m_lines->currentRow() + 1); };
    connect(m_lines, &QListWidget::itemClicked, this, pickCurrent);
    new QShortcut(Qt::Key_Return, m_lines, this, pickCurrent, Qt::WidgetShortcut);
    connect(noHeader, &QPushButton::clicked, this, [this] { setHeader(0); });
    connect(cancel, &QPushButton::clicked, this, &LinePicker::cancelled);
}

void LinePicker::setLines(const std::vector<std::string>& lines, int headerLine, int firstLine)
{
    m_lines->clear();
    for (const auto& line : lines) {
        m_lines->addItem(QString("%1   ").arg(m_lines->count() + 1, 4) +
                         qt(line).replace('\t', "    "));
    }
    mark(headerLine);
    mark(firstLine);
    m_lines->scrollToItem(m_lines->item(firstLine - 1), QAbstractItemView::PositionAtCenter);
    setHeader(std::nullopt);
}

void LinePicker::pick(int line)
{
    if (m_header && line > *m_header) {
        emit picked(*m_header, line);
    } else if (line > 0) {
        setHeader(line);
    }
}

void LinePicker::setHeader(std::optional<int> line)
{
    m_header = line;
    m_prompt->setText(
        !line        ? "Click the line that names the columns."
        : *line == 0 ? "Click the first row of data."
                     : QString("Line %1 is the header. Click the first row of data.").arg(*line));
}

void LinePicker::mark(int line)
{
    if (auto* item = m_lines->item(line - 1)) {
        auto bold = m_lines->font();
        bold.setBold(true);
        item->setFont(bold);
    }
}

} // namespace vitrine
