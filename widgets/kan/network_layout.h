#pragma once

#include "core/kan/picture.h"

#include <QLineF>
#include <QRectF>

namespace vitrine {

/// Where the parts of a network fall on screen, at some zoom.
class NetworkLayout {
public:
    /// `area` is where the whole network lies; zoomed in, it is larger than the screen.
    NetworkLayout(const NetworkPicture& network, QRectF area);

    QPointF node(int column, int node) const;
    double nodeSpacing(int column) const;
    QLineF line(const EdgePicture& edge) const;

    /// Each edge has a fixed place along its line where its curve is drawn, and no two edges share
    /// one. Zooming in makes room for more of them.
    QPointF curveCentre(const EdgePicture& edge) const;
    /// The side of the largest square that fits every edge of the layer at once.
    double roomForCurves(int layer) const;

private:
    int columnSize(int column) const;
    int slotCount(int layer) const;
    int sumCount(int layer) const { return m_firstSums[layer].back(); }

    const NetworkPicture& m_network;
    QRectF m_area;
    std::vector<std::vector<int>> m_firstSums; ///< for each layer and node, with the total last
};

} // namespace vitrine
