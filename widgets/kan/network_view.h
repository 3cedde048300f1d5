#pragma once

#include "widgets/common/canvas.h"
#include "widgets/kan/network_painter.h"

#include <QPixmap>

namespace vitrine {

/// A KAN's diagram, with each edge's curve on it. The wheel zooms at the pointer and dragging pans.
class NetworkView : public Canvas {
    Q_OBJECT
public:
    NetworkView();

    void setNetwork(std::shared_ptr<const NetworkPicture> network);
    /// Marks the edges that a prune would remove; empty marks none.
    void setGoing(std::vector<bool> going);
    /// The value of every node for one input row; empty shows none.
    void setMarkers(std::vector<std::vector<double>> values);
    void selectEdge(std::optional<EdgeId> edge);

    const NetworkScene& scene();
    QPointF positionOf(NodeId node) const { return layout().node(node.layer, node.node); }
    double zoom() const { return m_zoom; }

    void paintOn(QPaintDevice& device) override;

signals:
    void edgeSelected(EdgeId edge);
    void nodeSelected(NodeId node);
    void edgeRemovalRequested(EdgeId edge);
    void nodeRemovalRequested(NodeId node);

protected:
    void paint(QPainter& painter) override;
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF fittedArea() const;
    NetworkLayout layout() const;
    void moveCamera(double zoom, QPointF offset);
    void zoomAt(QPointF position, double factor);
    void invalidate();
    void measureLabels();
    void paintScene(QPainter& painter);
    int edgeAt(QPointF position);
    std::optional<NodeId> nodeAt(QPointF position) const;
    QString tooltipAt(QPointF position);

    std::shared_ptr<const NetworkPicture> m_network;
    std::vector<bool> m_going;
    std::vector<std::vector<double>> m_markers;
    std::optional<EdgeId> m_selectedEdge;
    std::optional<NodeId> m_selectedNode;
    int m_hoveredEdge = -1;

    double m_zoom = 1;
    QPointF m_offset;
    QPointF m_pressedAt;
    QPointF m_offsetAtPress;
    std::pair<double, double> m_labelRoom; ///< on the left and on the right

    NetworkScene m_scene;
    bool m_sceneIsCurrent = false;
    QPixmap m_cache; ///< the scene, so that hovering need not draw it again
    bool m_exporting = false;
};

} // namespace vitrine
