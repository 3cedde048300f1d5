#include "widgets/alignment/alignment_views.h"

#include "core/alignment/triplets.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/images/to_qimage.h"

#include <QCompleter>
#include <QHeaderView>

namespace vitrine {
namespace {

QPixmap pictureOf(const Item& item, int side)
{
    return item.image.count() == 0
               ? QPixmap()
               : QPixmap::fromImage(
                     toQImage(item.image, 0).scaled(side, side, Qt::KeepAspectRatio));
}

void showIn(ListTable& table, int row, int column, const Item& item)
{
    auto* cells = table.topLevelItem(row);
    cells->setText(column, qt(item.name));
    cells->setToolTip(column, asTooltip(qt(item.name)));
    cells->setIcon(column, pictureOf(item, 2 * table.iconSize().width()));
    cells->setData(column, Qt::UserRole, item.index);
}

void spreadColumns(ListTable& table)
{
    table.setIconSize(QSize(2, 2) * em(&table));
    table.setUniformRowHeights(false);
    table.header()->setSectionResizeMode(QHeaderView::Stretch);
}

} // namespace

ItemMapView::ItemMapView()
    : m_beforeTitle(named(headingLabel("Before"), "Agreement before")),
      m_afterTitle(named(headingLabel("Now"), "Agreement now")),
      m_bounds(named(mutedLabel(), "Agreement bounds")), m_before(new ItemScatter("Map before")),
      m_after(new ItemScatter("Map now"))
{
    setLayout(flush(column({{row({{column({m_beforeTitle, {m_before, 1}}), 1},
                                  {column({m_afterTitle, {m_after, 1}}), 1}}),
                             1},
                            m_bounds})));
    for (const auto* scatter : {m_before, m_after}) {
        connect(scatter, &ItemScatter::itemClicked, this, &ItemMapView::itemChosen);
    }
}

void ItemMapView::setMap(const ItemMap& map, const AgreementBounds& bounds, double agreement)
{
    m_before->setItems(map.items, map.before);
    m_after->setItems(map.items, map.after);
    m_beforeTitle->setText("Before: " + percentText(bounds.before) + " agreement");
    m_afterTitle->setText("Now: " + percentText(agreement) + " agreement");
    m_bounds->setText(
        "On " + countText(bounds.judgements) + " test judgements. Chance is " +
        percentText(chanceAgreement) +
        (bounds.ceiling ? ", and the majority's ceiling is " + percentText(*bounds.ceiling) : "") +
        '.');
}

void ItemMapView::mark(const Neighbours& neighbours)
{
    m_before->mark(neighbours.item.index, neighbours.before);
    m_after->mark(neighbours.item.index, neighbours.after);
}

NeighboursView::NeighboursView()
    : m_items(named(new QComboBox, "Item", "Type part of a name, or click on a map.")),
      m_picture(new ImageGrid("Chosen item", {})),
      m_table(new ListTable("Neighbours", {"Nearest before", "Nearest now"}))
{
    m_items->setEditable(true);
    m_items->setInsertPolicy(QComboBox::NoInsert);
    m_items->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_items->completer()->setFilterMode(Qt::MatchContains);
    m_items->completer()->setCompletionMode(QCompleter::PopupCompletion);
    m_picture->setFixedSize(m_picture->minimumSizeHint());
    m_picture->hide();
    spreadColumns(*m_table);
    auto* save = button("Export features…", "Save a row of aligned features for each item.");
    setLayout(column({row({m_picture, {m_items, 1}}), {m_table, 1}, save}));

    connect(save, &QPushButton::clicked, this, &NeighboursView::exportRequested);
    connect(m_items, &QComboBox::activated, this,
            [this] { choose(m_items->currentData().toInt()); });
    connect(m_table, &ListTable::itemActivated, this, [this](QTreeWidgetItem* cells, int column) {
        choose(cells->data(column, Qt::UserRole).toInt());
    });
}

void NeighboursView::setItems(const std::vector<Item>& items)
{
    if (m_items->count() != std::ssize(items)) {
        m_items->clear();
        for (const auto& item : items) {
            m_items->addItem(qt(item.name), item.index);
        }
    }
}

void NeighboursView::choose(int item)
{
    m_chosen = item;
    emit itemChosen();
}

void NeighboursView::setNeighbours(const Neighbours& neighbours)
{
    if (!m_items->hasFocus()) {
        m_items->setCurrentIndex(m_items->findData(neighbours.item.index));
        m_items->setEditText(qt(neighbours.item.name));
    }
    m_picture->setImages(neighbours.item.image, {});
    m_picture->setVisible(neighbours.item.image.count() > 0);
    m_table->setRows(QList<QStringList>(std::ssize(neighbours.after)));
    for (int r = 0; r < std::ssize(neighbours.after); ++r) {
        showIn(*m_table, r, 0, neighbours.before[r]);
        showIn(*m_table, r, 1, neighbours.after[r]);
    }
}

DisagreementTable::DisagreementTable()
    : ListTable("Disagreements", {"People's odd one", "Model's odd one", "The third", "Likelihood"})
{
    spreadColumns(*this);
    header()->setSectionResizeMode(3, QHeaderView::ResizeToContents);
    headerItem()->setToolTip(3, "The probability that the model gives to people's choice.");
}

void DisagreementTable::setDisagreements(const std::vector<Disagreement>& disagreements)
{
    setRows(QList<QStringList>(std::ssize(disagreements)));
    for (int r = 0; r < std::ssize(disagreements); ++r) {
        const auto& [items, modelsOdd, probability] = disagreements[r];
        showIn(*this, r, 0, items[2]);
        showIn(*this, r, 1, items.at(modelsOdd));
        showIn(*this, r, 2, items.at(1 - modelsOdd));
        topLevelItem(r)->setText(3, percentText(probability));
    }
}

} // namespace vitrine
