#pragma once

#include "core/kan/picture.h"
#include "widgets/common/list_table.h"
#include "widgets/common/plot.h"

#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

namespace vitrine {

/// The selected edge, its parts and the functions that fit it; or the selected node.
class EdgeInspector : public QStackedWidget {
    Q_OBJECT
public:
    EdgeInspector();

    void showNothing();
    void showEdge(EdgeDetail detail);
    void showNode(NodeId id, const NodePicture& node, bool removable);

signals:
    void strongestEdgeRequested();
    void fixRequested(EdgeId edge, const std::string& function);
    void unfixRequested(EdgeId edge);
    /// The user has typed a function, which is valid, to be fitted beside the library's.
    void functionAdded(const std::string& formula);
    void edgeRemovalRequested(EdgeId edge);
    void nodeRemovalRequested(NodeId node);

private:
    void showFits();
    QLayout* functionEditor();
    void redraw();

    EdgeDetail m_detail;
    NodeId m_node;
    QLabel* m_title;
    QLabel* m_formula;
    Plot* m_plot;
    QCheckBox* m_parts;
    QCheckBox* m_bases;
    ListTable* m_fits;
    QPushButton* m_unfix;
    QPushButton* m_removeEdge;
    QLabel* m_nodeTitle;
    QLabel* m_nodeFacts;
    QPushButton* m_removeNode;
};

} // namespace vitrine
