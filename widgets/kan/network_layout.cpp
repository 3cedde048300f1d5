#include "widgets/kan/network_layout.h"

#include <cmath>

namespace vitrine {
namespace {

/// Curves sit on this part of an edge, counted from the end that fans out.
constexpr Interval curveZone{0.25, 0.88};

} // namespace

NetworkLayout::NetworkLayout(const NetworkPicture& network, QRectF area)
    : m_network(network), m_area(area)
{
    for (const auto& column : std::span(network.columns).subspan(1)) {
        auto& firsts = m_firstSums.emplace_back(1, 0);
        for (const auto& node : column) {
            firsts.push_back(firsts.back() + node.arity);
        }
    }
}

int NetworkLayout::columnSize(int column) const
{
    return static_cast<int>(m_network.columns[column].size());
}

double NetworkLayout::nodeSpacing(int column) const
{
    return m_area.height() / columnSize(column);
}

QPointF NetworkLayout::node(int column, int node) const
{
    const auto layers = static_cast<double>(m_firstSums.size());
    return m_area.topLeft() +
           QPointF(m_area.width() * column / layers, (node + 0.5) * nodeSpacing(column));
}

QLineF NetworkLayout::line(const EdgePicture& edge) const
{
    const int layer = edge.id.layer;
    const int arity = m_network.to(edge).arity;
    auto end = node(layer + 1, edge.target);
    if (arity > 1) {
        // The factors of a product arrive apart, and short strokes join them to their node.
        const int factor = edge.id.output - m_firstSums[layer][edge.target];
        end += {-m_area.width() * 0.05 / static_cast<double>(m_firstSums.size()),
                ((factor + 0.5) / arity - 0.5) * 0.8 * nodeSpacing(layer + 1)};
    }
    return {node(layer, edge.id.input), end};
}

int NetworkLayout::slotCount(int layer) const
{
    return std::min(columnSize(layer), sumCount(layer));
}

QPointF NetworkLayout::curveCentre(const EdgePicture& edge) const
{
    // The edges of each node on the narrower side share a slot, across which they have fanned out.
    const int layer = edge.id.layer;
    const bool byInput = columnSize(layer) <= sumCount(layer);
    const double along =
        curveZone.at(((byInput ? edge.id.input : edge.id.output) + 0.5) / slotCount(layer));
    return line(edge).pointAt(byInput ? along : 1 - along);
}

double NetworkLayout::roomForCurves(int layer) const
{
    const double slotWidth = curveZone.span() / slotCount(layer);
    const double across = slotWidth * m_area.width() / static_cast<double>(m_firstSums.size());
    const double down = (curveZone.low + slotWidth / 2) * m_area.height() /
                        std::max(columnSize(layer), sumCount(layer));
    return 0.9 * std::min(across, down);
}

} // namespace vitrine
