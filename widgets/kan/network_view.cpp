#include "widgets/kan/network_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <QScopedValueRollback>
#include <cmath>

namespace vitrine {
namespace {

constexpr double mostZoom = 400;

/// Columns are tall and few, so past a point only the height needs to grow.
double widening(double zoom)
{
    return std::min(zoom, 6.0);
}

double distanceTo(const QLineF& line, QPointF point)
{
    const auto direction = line.p2() - line.p1();
    const double along = QPointF::dotProduct(point - line.p1(), direction) /
                         QPointF::dotProduct(direction, direction);
    return QLineF(point, line.pointAt(std::clamp(along, 0.0, 1.0))).length();
}

bool sameShape(const NetworkPicture& a, const NetworkPicture& b)
{
    const auto size = [](const auto& column) { return column.size(); };
    return a.edges.size() == b.edges.size() &&
           std::ranges::equal(a.columns, b.columns, {}, size, size);
}

} // namespace

NetworkView::NetworkView() : Canvas("Network diagram")
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void NetworkView::setNetwork(std::shared_ptr<const NetworkPicture> network)
{
    if (!m_network || !sameShape(*m_network, *network)) {
        m_selectedEdge.reset();
        m_selectedNode.reset();
        m_hoveredEdge = -1;
        m_markers.clear();
    }
    m_network = std::move(network);
    measureLabels();
}

void NetworkView::measureLabels()
{
    const auto roomFor = [this](const std::vector<NodePicture>& column) {
        double widest = 0;
        for (const auto& node : std::span(column).last(std::min<std::size_t>(column.size(), 64))) {
            widest = std::max<double>(widest, fontMetrics().horizontalAdvance(qt(node.name)));
        }
        return std::min(widest, 9.0 * em(this)) + 1.5 * em(this);
    };
    m_labelRoom = {roomFor(m_network->columns.front()), roomFor(m_network->columns.back())};
    invalidate();
}

void NetworkView::setGoing(std::vector<bool> going)
{
    m_going = std::move(going);
    invalidate();
}

void NetworkView::setMarkers(std::vector<std::vector<double>> values)
{
    const auto size = [](const auto& column) { return column.size(); };
    const bool fits = m_network && std::ranges::equal(values, m_network->columns, {}, size, size);
    m_markers = fits ? std::move(values) : decltype(m_markers)();
    update();
}

void NetworkView::selectEdge(std::optional<EdgeId> edge)
{
    m_selectedEdge = edge;
    m_selectedNode.reset();
    update();
}

QRectF NetworkView::fittedArea() const
{
    return QRectF(rect()).adjusted(m_labelRoom.first, em(this) / 2.0, -m_labelRoom.second,
                                   -1.5 * em(this));
}

NetworkLayout NetworkView::layout() const
{
    const auto area = fittedArea();
    const QSizeF size(area.width() * widening(m_zoom), area.height() * m_zoom);
    return {*m_network, {area.topLeft() + m_offset, size}};
}

void NetworkView::moveCamera(double zoom, QPointF offset)
{
    m_zoom = std::clamp(zoom, 1.0, mostZoom);
    const auto area = fittedArea();
    m_offset = {std::clamp(offset.x(), std::min(0.0, area.width() * (1 - widening(m_zoom))), 0.0),
                std::clamp(offset.y(), std::min(0.0, area.height() * (1 - m_zoom)), 0.0)};
    invalidate();
}

void NetworkView::zoomAt(QPointF position, double factor)
{
    const double zoom = std::clamp(m_zoom * factor, 1.0, mostZoom);
    const auto anchor = position - fittedArea().topLeft();
    const auto inside = anchor - m_offset;
    moveCamera(zoom, anchor - QPointF(inside.x() * widening(zoom) / widening(m_zoom),
                                      inside.y() * zoom / m_zoom));
}

void NetworkView::invalidate()
{
    m_sceneIsCurrent = false;
    m_cache = {};
    update();
}

const NetworkScene& NetworkView::scene()
{
    if (m_network && !std::exchange(m_sceneIsCurrent, true)) {
        m_scene = NetworkScene(*m_network, layout(), rect(), em(this), m_scene);
    }
    return m_scene;
}

void NetworkView::paintScene(QPainter& painter)
{
    const auto places = layout();
    NetworkPainter(painter, *m_network, places, em(this), m_going).paintScene(scene(), rect());
    auto caption = countText(m_network->liveEdges) + " edges";
    if (scene().edgesInView > std::ssize(scene().lines)) {
        caption += ", the " + countText(std::ssize(scene().lines)) + " strongest in view drawn";
    }
    const auto box = fontMetrics().boundingRect(rect().adjusted(0, 0, -4, -2),
                                                Qt::AlignRight | Qt::AlignBottom, caption);
    painter.fillRect(box.adjusted(-4, 0, 4, 2), theme().base);
    painter.setPen(theme().mutedText);
    painter.drawText(box, Qt::TextDontClip, caption);
}

void NetworkView::paintOn(QPaintDevice& device)
{
    const QScopedValueRollback exporting(m_exporting, true);
    Canvas::paintOn(device);
}

void NetworkView::paint(QPainter& painter)
{
    if (!m_network) {
        paintPlaceholder(painter, "Reading the network…");
        return;
    }
    if (m_exporting) {
        paintScene(painter);
        return;
    }
    if (m_cache.isNull()) {
        m_cache = QPixmap(size() * devicePixelRatio());
        m_cache.setDevicePixelRatio(devicePixelRatio());
        m_cache.fill(theme().base);
        QPainter cachePainter(&m_cache);
        cachePainter.setFont(font());
        paintScene(cachePainter);
    }
    painter.drawPixmap(0, 0, m_cache);

    const auto places = layout();
    NetworkPainter overlay(painter, *m_network, places, em(this), m_going);
    if (const int selected = m_selectedEdge ? m_network->indexOf(*m_selectedEdge) : -1;
        selected >= 0) {
        overlay.highlightEdge(selected, m_scene, theme().seriesColour(1));
    }
    if (m_hoveredEdge >= 0) {
        overlay.highlightEdge(m_hoveredEdge, m_scene, theme().text);
    }
    if (m_selectedNode) {
        overlay.highlightNode(*m_selectedNode);
    }
    if (!m_markers.empty()) {
        overlay.paintMarkers(m_scene, m_markers);
    }
}

int NetworkView::edgeAt(QPointF position)
{
    if (!m_network || nodeAt(position)) {
        return -1;
    }
    for (const auto& [edge, box] : scene().curves) {
        if (box.contains(position)) {
            return edge;
        }
    }
    const auto places = layout();
    int nearest = -1;
    double least = em(this) / 3.0;
    for (const int edge : scene().lines) {
        if (const double d = distanceTo(places.line(m_network->edges[edge]), position); d < least) {
            least = d;
            nearest = edge;
        }
    }
    return nearest;
}

std::optional<NodeId> NetworkView::nodeAt(QPointF position) const
{
    if (!m_network) {
        return std::nullopt;
    }
    const auto places = layout();
    for (int c = 0; c < std::ssize(m_network->columns); ++c) {
        const int n = qRound((position.y() - places.node(c, 0).y()) / places.nodeSpacing(c));
        if (n >= 0 && n < std::ssize(m_network->columns[c]) &&
            QLineF(position, places.node(c, n)).length() <
                NetworkPainter::nodeRadius(places, c, em(this)) + 3) {
            return NodeId{c, n};
        }
    }
    return std::nullopt;
}

QString NetworkView::tooltipAt(QPointF position)
{
    const auto importance = [](double value) {
        return "\nImportance " + QString::number(value, 'g', 3);
    };
    if (const auto node = nodeAt(position)) {
        const auto& picture = m_network->columns[node->layer][node->node];
        return qt(picture.name) + importance(picture.importance);
    }
    if (const int index = edgeAt(position); index >= 0) {
        const auto& edge = m_network->edges[index];
        return qt(m_network->from(edge).name + " → " + m_network->to(edge).name) +
               importance(edge.importance) + "\nClick to inspect it; Delete then removes it.";
    }
    return "Scroll or press + and − to zoom; drag or use the arrow keys to move.\nDouble-click or "
           "press 0 to see everything.";
}

bool NetworkView::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::ToolTip: {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), asTooltip(tooltipAt(help->pos())), this);
        return true;
    }
    case QEvent::Leave:
        m_hoveredEdge = -1;
        update();
        break;
    case QEvent::Resize:
    case QEvent::PaletteChange:
    case QEvent::FontChange:
        if (m_network) {
            measureLabels();
        }
        moveCamera(m_zoom, m_offset);
        break;
    default:
        break;
    }
    return Canvas::event(event);
}

void NetworkView::wheelEvent(QWheelEvent* event)
{
    zoomAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void NetworkView::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->position();
    m_offsetAtPress = m_offset;
}

void NetworkView::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton)) {
        moveCamera(m_zoom, m_offsetAtPress + event->position() - m_pressedAt);
    } else if (const int edge = edgeAt(event->position()); edge != m_hoveredEdge) {
        m_hoveredEdge = edge;
        update();
    }
}

void NetworkView::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton ||
        (event->position() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance()) {
        return;
    }
    if (const auto node = nodeAt(event->position())) {
        selectEdge(std::nullopt);
        m_selectedNode = node;
        emit nodeSelected(*node);
    } else if (const int edge = edgeAt(event->position()); edge >= 0) {
        selectEdge(m_network->edges[edge].id);
        emit edgeSelected(m_network->edges[edge].id);
    }
}

void NetworkView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    moveCamera(1, {});
}

void NetworkView::keyPressEvent(QKeyEvent* event)
{
    const double stride = 4.0 * em(this);
    const std::map<int, QPointF> pans{{Qt::Key_Left, {stride, 0}},
                                      {Qt::Key_Right, {-stride, 0}},
                                      {Qt::Key_Up, {0, stride}},
                                      {Qt::Key_Down, {0, -stride}}};
    const int key = event->key();
    if (pans.contains(key)) {
        moveCamera(m_zoom, m_offset + pans.at(key));
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomAt(rect().center(), key == Qt::Key_Minus ? 1 / 1.5 : 1.5);
    } else if (key == Qt::Key_0) {
        moveCamera(1, {});
    } else if (key == Qt::Key_Delete && m_selectedEdge) {
        emit edgeRemovalRequested(*m_selectedEdge);
    } else if (key == Qt::Key_Delete && m_selectedNode) {
        emit nodeRemovalRequested(*m_selectedNode);
    } else {
        Canvas::keyPressEvent(event);
    }
}

} // namespace vitrine
