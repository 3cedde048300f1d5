#pragma once

#include "core/alignment/aligned_items.h"
#include "widgets/common/canvas.h"

namespace vitrine {

/// Items as dots on a plane, with a picture or a name on as many as there is room for.
class ItemScatter : public Canvas {
    Q_OBJECT
public:
    explicit ItemScatter(const QString& name);

    /// places: [items, 2]
    void setItems(std::vector<Item> items, Matrix places);
    /// Marks one item and its neighbours.
    void mark(int item, const std::vector<Item>& neighbours);
    QPointF positionOf(int row) const;

    bool hasTable() const override { return true; }
    std::string csv() const override;
    QSize minimumSizeHint() const override;

signals:
    void itemClicked(int item);

protected:
    void paint(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    const Item* itemNear(QPointF position) const;
    /// 0 for the marked item, 1 for its neighbours, 2 for the rest.
    int rankOf(int row) const;
    void paintLabels(QPainter& painter, const std::vector<int>& rows) const;

    std::vector<Item> m_items;
    Matrix m_places;
    QRectF m_extent;
    int m_marked = -1;
    std::vector<int> m_neighbours;
};

} // namespace vitrine
