#pragma once

#include "core/table_data/table_preview.h"

#include <QTableWidget>

namespace vitrine {

/// A row for each column of a table: whether it is a target or an input, its name and kind, which
/// can be edited, and its gaps, range and histogram.
class ColumnTable : public QTableWidget {
    Q_OBJECT
public:
    enum Field { Target, Input, Name, Kind, Missing, Values, Distribution };

    ColumnTable();

    void setColumns(std::vector<ColumnPreview> columns);

signals:
    void rolesRequested(const std::vector<std::string>& targets,
                        const std::vector<std::string>& inputs);
    void renameRequested(const std::string& from, const std::string& to);
    void kindRequested(const std::string& name, const std::string& kind);

private:
    void takeEdit(const QTableWidgetItem& item);

    std::vector<ColumnPreview> m_columns;

    bool m_targetChosen = false;
};

} // namespace vitrine
