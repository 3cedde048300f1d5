#pragma once

#include <QTreeWidget>

namespace vitrine {

/// A short table of text whose rows are replaced in place, so that selection and scrolling stay.
class ListTable : public QTreeWidget {
    Q_OBJECT
public:
    /// `wideColumn` takes the spare width.
    ListTable(const QString& name, const QStringList& headers, int wideColumn = 0);

    void setHeaders(const QStringList& headers);
    void setRows(const QList<QStringList>& rows);

    /// -1 if there is none.
    int currentRow() const { return currentIndex().row(); }
    void setCurrentRow(int row) { setCurrentItem(topLevelItem(row)); }

signals:
    void currentRowChanged(int row);

private:
    int m_wideColumn;
};

} // namespace vitrine
