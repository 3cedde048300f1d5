#pragma once

#include "core/kan/picture.h"

#include <QTableView>

namespace vitrine {

/// The diagram's twin: every edge in a sortable row.
class EdgeTable : public QTableView {
    Q_OBJECT
public:
    enum Column { Layer, From, To, Curve, Importance, ColumnCount };

    EdgeTable();

    void setNetwork(std::shared_ptr<const NetworkPicture> network);
    void selectEdge(std::optional<EdgeId> edge);

signals:
    void edgeSelected(EdgeId edge);
    void edgeRemovalRequested(EdgeId edge);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;
    void restoreSelection();

    Model* m_model;
    std::optional<EdgeId> m_selected;
    bool m_restoring = false;
};

} // namespace vitrine
