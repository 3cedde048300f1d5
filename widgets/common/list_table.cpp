#include "widgets/common/list_table.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QHeaderView>

namespace vitrine {

ListTable::ListTable(const QString& name, const QStringList& headers, int wideColumn)
    : m_wideColumn(wideColumn)
{
    named(this, name);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    header()->setStretchLastSection(false);
    setHeaders(headers);
    connect(this, &QTreeWidget::currentItemChanged, this,
            [this] { emit currentRowChanged(currentRow()); });
}

void ListTable::setHeaders(const QStringList& headers)
{
    setColumnCount(static_cast<int>(headers.size()));
    setHeaderLabels(headers);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(m_wideColumn, QHeaderView::Stretch);
}

void ListTable::setRows(const QList<QStringList>& rows)
{
    while (topLevelItemCount() > rows.size()) {
        delete topLevelItem(topLevelItemCount() - 1);
    }
    for (int r = 0; r < rows.size(); ++r) {
        auto* item = r < topLevelItemCount() ? topLevelItem(r) : new QTreeWidgetItem(this);
        for (int c = 0; c < rows[r].size(); ++c) {
            item->setText(c, rows[r][c]);
        }
        item->setToolTip(m_wideColumn, asTooltip(rows[r].value(m_wideColumn)));
    }
}

} // namespace vitrine
