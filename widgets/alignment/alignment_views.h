#pragma once

#include "widgets/alignment/item_scatter.h"
#include "widgets/common/list_table.h"
#include "widgets/images/image_grid.h"

#include <QComboBox>
#include <QLabel>

namespace vitrine {

/// The items before and after alignment, under the agreement that each gives.
class ItemMapView : public QWidget {
    Q_OBJECT
public:
    ItemMapView();

    void setMap(const ItemMap& map, const AgreementBounds& bounds, double agreement);
    void mark(const Neighbours& neighbours);

signals:
    void itemChosen(int item);

private:
    QLabel* m_beforeTitle;
    QLabel* m_afterTitle;
    QLabel* m_bounds;
    ItemScatter* m_before;
    ItemScatter* m_after;
};

class NeighboursView : public QWidget {
    Q_OBJECT
public:
    NeighboursView();

    /// Those that can be chosen by name.
    void setItems(const std::vector<Item>& items);
    void setNeighbours(const Neighbours& neighbours);
    void choose(int item);
    int chosen() const { return m_chosen; }

signals:
    void itemChosen();
    void exportRequested();

private:
    QComboBox* m_items;
    ImageGrid* m_picture;
    ListTable* m_table;
    int m_chosen = -1;
};

class DisagreementTable : public ListTable {
    Q_OBJECT
public:
    DisagreementTable();

    void setDisagreements(const std::vector<Disagreement>& disagreements);
};

} // namespace vitrine
