#include "widgets/alignment/item_scatter.h"

#include "core/base/random.h"
#include "core/numeric/statistics.h"
#include "core/storage/csv.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/images/to_qimage.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <fmt/format.h>

namespace vitrine {
namespace {

QColor colourOfRank(int rank)
{
    return rank == 2 ? theme().mutedText : theme().seriesColour(rank == 0 ? 4 : 0);
}

} // namespace

ItemScatter::ItemScatter(const QString& name) : Canvas(name)
{
    setMouseTracking(true);
}

void ItemScatter::setItems(std::vector<Item> items, Matrix places)
{
    m_items = std::move(items);
    m_places = std::move(places);
    const auto x = rangeOf(m_places.column(0));
    const auto y = rangeOf(m_places.column(1));
    m_extent = {x.low, y.low, std::max(x.span(), 1e-30), std::max(y.span(), 1e-30)};
    update();
}

void ItemScatter::mark(int item, const std::vector<Item>& neighbours)
{
    m_marked = item;
    m_neighbours.resize(neighbours.size());
    std::ranges::transform(neighbours, m_neighbours.begin(), &Item::index);
    update();
}

QPointF ItemScatter::positionOf(int row) const
{
    const auto area = QRectF(rect()).marginsRemoved(QMarginsF(1, 1, 1, 1) * 1.2 * em(this));
    return {area.left() + area.width() * (m_places(row, 0) - m_extent.left()) / m_extent.width(),
            area.top() + area.height() * (m_places(row, 1) - m_extent.top()) / m_extent.height()};
}

int ItemScatter::rankOf(int row) const
{
    const int item = m_items[row].index;
    return item == m_marked ? 0 : std::ranges::count(m_neighbours, item) != 0 ? 1 : 2;
}

void ItemScatter::paint(QPainter& painter)
{
    if (m_items.empty()) {
        paintPlaceholder(painter, "Placing the items…");
        return;
    }
    auto rows = shuffledIndices(m_places.rows, randomFor(0, Stream::Preview));
    std::ranges::stable_sort(rows, {}, [this](int row) { return rankOf(row); });
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
        const int rank = rankOf(*row);
        const double side = em(this) * (rank == 2 ? 0.17 : 0.4);
        painter.fillRect(QRectF(positionOf(*row) - QPointF(side, side) / 2, QSizeF(side, side)),
                         withAlpha(colourOfRank(rank), rank == 2 ? 0.35 : 1));
    }
    paintLabels(painter, rows);
}

void ItemScatter::paintLabels(QPainter& painter, const std::vector<int>& rows) const
{
    std::vector<QRectF> taken;
    const double unit = em(this);
    for (const int row : std::span(rows).first(std::min<std::size_t>(rows.size(), 600))) {
        const auto& item = m_items[row];
        const bool pictured = item.image.count() > 0;
        const auto text = pictured ? QString() : qt(item.name).left(24);
        QRectF box(0, 0, pictured ? 1.6 * unit : fontMetrics().horizontalAdvance(text) + 4,
                   pictured ? 1.6 * unit : unit);
        box.moveCenter(positionOf(row) - QPointF(0, pictured ? 0 : 0.6 * unit));
        box.moveLeft(std::max(0.0, std::min(box.left(), width() - box.width())));
        const double gap = pictured ? 2 : unit / 2;
        const auto room = box.adjusted(-gap, -gap, gap, gap);
        if (std::ranges::any_of(taken,
                                [&](const QRectF& other) { return other.intersects(room); })) {
            continue;
        }
        taken.push_back(box);
        const int rank = rankOf(row);
        if (pictured) {
            painter.fillRect(room, rank < 2 ? colourOfRank(rank) : Qt::transparent);
            painter.drawImage(box, toQImage(item.image, 0));
        } else {
            painter.fillRect(box, withAlpha(theme().base, 0.7));
            painter.setPen(rank < 2 ? colourOfRank(rank) : theme().text);
            painter.drawText(box, Qt::AlignCenter, text);
        }
    }
}

const Item* ItemScatter::itemNear(QPointF position) const
{
    const Item* nearest = nullptr;
    double least = em(this);
    for (int row = 0; row < m_places.rows; ++row) {
        if (const double distance = QLineF(position, positionOf(row)).length(); distance < least) {
            least = distance;
            nearest = &m_items[row];
        }
    }
    return nearest;
}

void ItemScatter::mousePressEvent(QMouseEvent* event)
{
    if (const auto* item = itemNear(event->position());
        item != nullptr && event->button() == Qt::LeftButton) {
        emit itemClicked(item->index);
    }
}

void ItemScatter::mouseMoveEvent(QMouseEvent* event)
{
    const auto* item = itemNear(event->position());
    QToolTip::showText(event->globalPosition().toPoint(),
                       item != nullptr ? asTooltip(qt(item->name)) : QString(), this);
}

std::string ItemScatter::csv() const
{
    std::string text = "item,name,x,y\n";
    for (int row = 0; row < m_places.rows; ++row) {
        text += fmt::format("{},{},{},{}\n", m_items[row].index, csvCell(m_items[row].name),
                            m_places(row, 0), m_places(row, 1));
    }
    return text;
}

QSize ItemScatter::minimumSizeHint() const
{
    return QSize(8, 6) * em(this);
}

} // namespace vitrine
