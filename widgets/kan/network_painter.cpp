#include "widgets/kan/network_painter.h"

#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr std::size_t mostLines = 700;
constexpr std::size_t mostWideLines = 40;
constexpr std::size_t mostCurveCandidates = 1500;
constexpr std::size_t mostCurves = 150;

/// Edges run left to right, so it is enough to compare heights over the shared span of x.
bool crosses(const QLineF& line, const QRectF& view)
{
    const double left = std::max(line.x1(), view.left());
    const double right = std::min(line.x2(), view.right());
    const double slope = line.dy() / line.dx();
    const auto [top, bottom] = std::minmax(
        {line.y1() + slope * (left - line.x1()), line.y1() + slope * (right - line.x1())});
    return left <= right && top <= view.bottom() && bottom >= view.top();
}

std::vector<int> best(std::vector<std::pair<float, int>> ranked, std::size_t most)
{
    const auto count = std::min(most, ranked.size());
    std::ranges::partial_sort(ranked, ranked.begin() + count, std::greater());
    std::vector<int> edges(count);
    std::transform(ranked.begin(), ranked.begin() + count, edges.begin(),
                   [](const auto& entry) { return entry.second; });
    return edges;
}

double curveSide(const NetworkLayout& layout, int layer, double unit)
{
    return std::clamp(layout.roomForCurves(layer), 2 * unit, 6 * unit);
}

QRectF squareAt(QPointF centre, double side)
{
    return {centre - QPointF(side, side) / 2, QSizeF(side, side)};
}

QPolygonF curvePoints(const EdgePicture& edge, QRectF box)
{
    const double margin = 0.13 * box.width();
    box.adjust(margin, margin, -margin, -margin);
    const auto [low, high] = std::ranges::minmax(edge.curve);
    QPolygonF points;
    points.reserve(EdgePicture::points);
    for (const float y : edge.curve) {
        const double height = high - low > 1e-9 ? (y - low) / (high - low) : 0.5;
        points.append({box.left() + box.width() * points.size() / (EdgePicture::points - 1),
                       box.bottom() - box.height() * height});
    }
    return points;
}

} // namespace

NetworkScene::NetworkScene(const NetworkPicture& network, const NetworkLayout& layout, QRectF view,
                           double unit, const NetworkScene& previous)
    : strongest(network.columns.size(), 1e-12F)
{
    for (const auto& edge : network.edges) {
        strongest[edge.id.layer] = std::max(strongest[edge.id.layer], edge.importance);
    }
    std::vector<bool> shownBefore(network.edges.size());
    for (const auto& curve : previous.curves) {
        if (curve.edge < std::ssize(shownBefore)) {
            shownBefore[curve.edge] = true;
        }
    }
    std::vector<std::pair<float, int>> inView;
    std::vector<std::pair<float, int>> candidates;
    for (int e = 0; e < std::ssize(network.edges); ++e) {
        const auto& edge = network.edges[e];
        if (!crosses(layout.line(edge), view)) {
            continue;
        }
        const float rank = edge.importance / strongest[edge.id.layer];
        inView.emplace_back(rank, e);
        if (edge.kind != EdgeKind::Removed && view.contains(layout.curveCentre(edge))) {
            candidates.emplace_back(shownBefore[e] ? 1.5F * rank : rank, e);
        }
    }
    edgesInView = static_cast<int>(inView.size());
    lines = best(std::move(inView), mostLines);
    for (const int e : best(std::move(candidates), mostCurveCandidates)) {
        const auto& edge = network.edges[e];
        const auto box = squareAt(layout.curveCentre(edge), curveSide(layout, edge.id.layer, unit));
        const auto room = box.adjusted(-2, -2, 2, 2);
        if (curves.size() < mostCurves &&
            std::ranges::none_of(curves, [&](const Curve& c) { return c.box.intersects(room); })) {
            curves.push_back({e, box});
            if (std::ranges::count(lines, e) == 0) {
                lines.push_back(e);
            }
        }
    }
}

NetworkPainter::NetworkPainter(QPainter& painter, const NetworkPicture& network,
                               const NetworkLayout& layout, double unit,
                               const std::vector<bool>& going)
    : m_painter(painter), m_network(network), m_layout(layout), m_unit(unit), m_going(going)
{
    m_painter.setRenderHint(QPainter::Antialiasing);
}

QColor NetworkPainter::colourOf(int edge) const
{
    if (m_going.size() == m_network.edges.size() && m_going[edge]) {
        return theme().danger;
    }
    return m_network.edges[edge].kind == EdgeKind::Symbolic ? theme().seriesColour(2)
                                                            : theme().accent;
}

double NetworkPainter::strengthOf(int edge, const NetworkScene& scene) const
{
    const auto& picture = m_network.edges[edge];
    return picture.importance / scene.strongest[picture.id.layer];
}

void NetworkPainter::paintScene(const NetworkScene& scene, QRectF view)
{
    for (auto rank = scene.lines.size(); rank-- > 0;) {
        paintLine(scene.lines[rank], strengthOf(scene.lines[rank], scene), rank < mostWideLines);
    }
    for (int c = 0; c < std::ssize(m_network.columns); ++c) {
        paintColumn(c, view);
    }
    for (const auto& [edge, box] : scene.curves) {
        const double strength = strengthOf(edge, scene);
        paintCurve(edge, box, strength, withAlpha(colourOf(edge), 0.2 + 0.6 * strength));
    }
}

void NetworkPainter::paintLine(int edge, double strength, bool mayBeWide)
{
    const auto& picture = m_network.edges[edge];
    const bool few = m_network.edges.size() <= 2 * mostWideLines;
    const auto colour = colourOf(edge);
    if (picture.kind == EdgeKind::Removed) {
        m_painter.setPen(QPen(withAlpha(theme().mutedText, few ? 0.45 : 0.12), 0, Qt::DotLine));
    } else {
        const double least = few || colour == theme().danger ? 0.2 : 0.05;
        m_painter.setPen(QPen(withAlpha(colour, least + 0.65 * strength),
                              mayBeWide ? 1 + 0.12 * m_unit * strength : 0));
    }
    const auto line = m_layout.line(picture);
    m_painter.drawLine(line);
    if (m_network.to(picture).arity > 1) {
        m_painter.drawLine(line.p2(), m_layout.node(picture.id.layer + 1, picture.target));
    }
}

void NetworkPainter::paintCurve(int edge, QRectF box, double strength, const QColor& frame)
{
    const auto& picture = m_network.edges[edge];
    box = box.toRect();
    m_painter.setRenderHint(QPainter::Antialiasing, false);
    m_painter.fillRect(box, theme().base);
    m_painter.setPen(QPen(frame, 0));
    m_painter.setBrush(Qt::NoBrush);
    m_painter.drawRect(box);
    m_painter.setRenderHint(QPainter::Antialiasing);
    const bool large = box.width() > 2.8 * m_unit;
    const auto colour = colourOf(edge) == theme().accent ? theme().text : colourOf(edge);
    m_painter.setPen(
        QPen(withAlpha(colour, 0.35 + 0.65 * std::sqrt(strength)), large ? m_unit / 8 : 0));
    m_painter.drawPolyline(curvePoints(picture, box));
    if (large && picture.function) {
        m_painter.setPen(colour);
        m_painter.drawText(box.translated(0, -box.height()),
                           Qt::AlignHCenter | Qt::AlignBottom | Qt::TextDontClip,
                           qt(picture.function->name));
    }
}

double NetworkPainter::nodeRadius(const NetworkLayout& layout, int column, double unit)
{
    return std::clamp(0.3 * layout.nodeSpacing(column), 0.8, 0.5 * unit);
}

void NetworkPainter::paintColumn(int column, QRectF view)
{
    const auto& nodes = m_network.columns[column];
    const double radius = nodeRadius(m_layout, column, m_unit);
    const double strongest =
        std::ranges::max(nodes, {}, &NodePicture::importance).importance + 1e-12;
    const bool isLast = column + 1 == std::ssize(m_network.columns);
    const bool named = (column == 0 || isLast) && m_layout.nodeSpacing(column) >= 0.95 * m_unit;
    view.adjust(-m_unit, -m_unit, m_unit, m_unit);
    for (int n = 0; n < std::ssize(nodes); ++n) {
        const auto centre = m_layout.node(column, n);
        if (!view.contains(centre)) {
            continue;
        }
        const auto fill = withAlpha(theme().text, 0.15 + 0.7 * nodes[n].importance / strongest);
        if (radius < 2) {
            m_painter.fillRect(QRectF(centre - QPointF(3, radius), QSizeF(6, 2 * radius)), fill);
            continue;
        }
        m_painter.setPen(QPen(theme().mutedText, 0));
        for (const auto& colour : {theme().base, nodes[n].arity > 1 ? theme().base : fill}) {
            m_painter.setBrush(colour);
            m_painter.drawEllipse(centre, radius, radius);
        }
        m_painter.setPen(theme().text);
        if (nodes[n].arity > 1) {
            m_painter.drawText(squareAt(centre, 2 * m_unit), Qt::AlignCenter, "×");
        }
        if (named) {
            const double room = 9 * m_unit;
            const double offset = radius + m_unit / 3;
            m_painter.drawText(QRectF(centre + QPointF(isLast ? offset : -offset - room, -m_unit),
                                      QSizeF(room, 2 * m_unit)),
                               Qt::AlignVCenter | (isLast ? Qt::AlignLeft : Qt::AlignRight),
                               m_painter.fontMetrics().elidedText(qt(nodes[n].name), Qt::ElideRight,
                                                                  qRound(room)));
        }
    }
}

void NetworkPainter::highlightEdge(int edge, const NetworkScene& scene, const QColor& colour)
{
    const auto& picture = m_network.edges[edge];
    const bool removed = picture.kind == EdgeKind::Removed;
    m_painter.setPen(QPen(colour, m_unit / 7, removed ? Qt::DotLine : Qt::SolidLine));
    m_painter.drawLine(m_layout.line(picture));
    if (!removed) {
        const double side = std::max(3 * m_unit, curveSide(m_layout, picture.id.layer, m_unit));
        paintCurve(edge, squareAt(m_layout.curveCentre(picture), side),
                   std::max(1.0, strengthOf(edge, scene)), colour);
    }
}

void NetworkPainter::highlightNode(NodeId node)
{
    const double radius = nodeRadius(m_layout, node.layer, m_unit) + m_unit / 5;
    m_painter.setPen(QPen(theme().seriesColour(1), m_unit / 6));
    m_painter.setBrush(Qt::NoBrush);
    m_painter.drawEllipse(m_layout.node(node.layer, node.node), radius, radius);
}

void NetworkPainter::paintMarkers(const NetworkScene& scene,
                                  const std::vector<std::vector<double>>& values)
{
    m_painter.setPen(Qt::NoPen);
    for (const auto& [edge, box] : scene.curves) {
        const auto& picture = m_network.edges[edge];
        const auto range = m_network.from(picture).range;
        const double along =
            (values[picture.id.layer][picture.id.input] - range.low) / range.span();
        const double place = std::clamp(along, 0.0, 1.0) * (EdgePicture::points - 1);
        const int left = std::clamp(static_cast<int>(place), 0, EdgePicture::points - 2);
        const auto points = curvePoints(picture, box.toRect());
        m_painter.setBrush(along < -0.01 || along > 1.01 ? theme().danger
                                                         : theme().seriesColour(1));
        m_painter.drawEllipse(QLineF(points[left], points[left + 1]).pointAt(place - left),
                              m_unit / 5, m_unit / 5);
    }
}

} // namespace vitrine
