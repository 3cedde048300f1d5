#pragma once

#include "widgets/kan/network_layout.h"

#include <QPainter>

namespace vitrine {

/// The part of a network that is drawn. Its size has a limit, so drawing takes no longer for
/// 25,000 edges than for 1,000: the most important edges in view come first.
struct NetworkScene {
    struct Curve {
        int edge = 0;
        QRectF box;
    };

    std::vector<int> lines; ///< indices of edges, the most important first
    std::vector<Curve> curves;
    int edgesInView = 0;
    std::vector<float> strongest; ///< the largest importance in each layer

    NetworkScene() = default;
    /// Curves that `previous` showed are favoured, so that they do not flicker during training.
    NetworkScene(const NetworkPicture& network, const NetworkLayout& layout, QRectF view,
                 double unit, const NetworkScene& previous);
};

class NetworkPainter {
public:
    /// `unit` is the height of a line of text. `going` marks edges that a prune would remove.
    NetworkPainter(QPainter& painter, const NetworkPicture& network, const NetworkLayout& layout,
                   double unit, const std::vector<bool>& going);

    void paintScene(const NetworkScene& scene, QRectF view);
    void highlightEdge(int edge, const NetworkScene& scene, const QColor& colour);
    void highlightNode(NodeId node);
    /// A dot on each curve, at the value that its input node has in `values`.
    void paintMarkers(const NetworkScene& scene, const std::vector<std::vector<double>>& values);

    static double nodeRadius(const NetworkLayout& layout, int column, double unit);

private:
    QColor colourOf(int edge) const;
    double strengthOf(int edge, const NetworkScene& scene) const;
    void paintLine(int edge, double strength, bool mayBeWide);
    void paintCurve(int edge, QRectF box, double strength, const QColor& frame);
    void paintColumn(int column, QRectF view);

    QPainter& m_painter;
    const NetworkPicture& m_network;
    const NetworkLayout& m_layout;
    double m_unit;
    const std::vector<bool>& m_going;
};

} // namespace vitrine
