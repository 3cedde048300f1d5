#include "widgets/kan/edge_table.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QHeaderView>
#include <QKeyEvent>

#include <QScopedValueRollback>
#include <numeric>

namespace vitrine {
namespace {

std::string_view curveName(const EdgePicture& edge)
{
    if (edge.function) {
        return edge.function->name;
    }
    return edge.kind == EdgeKind::Removed ? "removed" : "spline";
}

} // namespace

class EdgeTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setNetwork(std::shared_ptr<const NetworkPicture> network)
    {
        if (network->edges.size() == m_order.size()) {
            m_network = std::move(network);
            sort(m_sortColumn, m_sortOrder);
            return;
        }
        beginResetModel();
        m_network = std::move(network);
        arrange();
        endResetModel();
    }

    const EdgePicture& edgeIn(int row) const { return m_network->edges[m_order[row]]; }

    QModelIndex indexOf(EdgeId edge) const
    {
        const auto found = std::ranges::find(m_order, m_network ? m_network->indexOf(edge) : -1);
        return index(static_cast<int>(found - m_order.begin()), 0);
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_order.size());
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return ColumnCount; }

    QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override
    {
        const QStringList titles{"Layer", "From", "To", "Curve", "Importance"};
        return role == Qt::DisplayRole ? titles.value(section) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role != Qt::DisplayRole) {
            return {};
        }
        const auto& edge = edgeIn(index.row());
        switch (index.column()) {
        case Layer:
            return edge.id.layer;
        case From:
            return qt(m_network->from(edge).name);
        case To:
            return qt(m_network->to(edge).name);
        case Curve:
            return qt(std::string(curveName(edge)));
        default:
            return QString::number(edge.importance, 'g', 3);
        }
    }

    void sort(int column, Qt::SortOrder order) override
    {
        m_sortColumn = column;
        m_sortOrder = order;
        if (m_network) {
            emit layoutAboutToBeChanged();
            arrange();
            emit layoutChanged();
        }
    }

private:
    void arrange()
    {
        const auto& edges = m_network->edges;
        m_order.resize(edges.size());
        std::iota(m_order.begin(), m_order.end(), 0);
        const auto sortBy = [&](auto key) {
            std::ranges::stable_sort(m_order, {}, [&](int e) { return key(edges[e]); });
        };
        if (m_sortColumn == To) {
            sortBy([](const EdgePicture& e) { return std::pair(e.id.layer, e.id.output); });
        } else if (m_sortColumn == Curve) {
            sortBy(curveName);
        } else if (m_sortColumn == Importance) {
            sortBy([](const EdgePicture& e) { return e.importance; });
        }
        if (m_sortOrder == Qt::DescendingOrder) {
            std::ranges::reverse(m_order);
        }
    }

    std::shared_ptr<const NetworkPicture> m_network;
    std::vector<int> m_order;
    int m_sortColumn = Layer;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

EdgeTable::EdgeTable() : m_model(new Model(this))
{
    named(this, "Edge table");
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setAlternatingRowColors(true);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(em(this) * 3 / 2);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setHighlightSections(false);
    setSortingEnabled(true);
    sortByColumn(Importance, Qt::DescendingOrder);
    connect(m_model, &Model::layoutChanged, this, &EdgeTable::restoreSelection);
}

void EdgeTable::setNetwork(std::shared_ptr<const NetworkPicture> network)
{
    m_model->setNetwork(std::move(network));
}

void EdgeTable::selectEdge(std::optional<EdgeId> edge)
{
    m_selected = edge;
    restoreSelection();
    scrollTo(currentIndex());
}

void EdgeTable::restoreSelection()
{
    const QScopedValueRollback restoring(m_restoring, true);
    setAutoScroll(false);
    setCurrentIndex(m_selected ? m_model->indexOf(*m_selected) : QModelIndex());
    setAutoScroll(true);
}

void EdgeTable::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTableView::currentChanged(current, previous);
    if (current.isValid() && !m_restoring) {
        m_selected = m_model->edgeIn(current.row()).id;
        emit edgeSelected(*m_selected);
    }
}

void EdgeTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Delete && m_selected) {
        emit edgeRemovalRequested(*m_selected);
    } else {
        QTableView::keyPressEvent(event);
    }
}

} // namespace vitrine
