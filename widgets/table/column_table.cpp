#include "widgets/table/column_table.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QComboBox>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace vitrine {
namespace {

using Role = ColumnPreview::Role;

class KindDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& /*index*/) const override
    {
        auto* box = named(new QComboBox(parent), "Kind");
        box->addItems({"number", "category", "date", "text"});
        connect(box, &QComboBox::activated, box, &QComboBox::clearFocus);
        return box;
    }
};

class HistogramDelegate : public QStyledItemDelegate {
public:
    HistogramDelegate(QObject* parent, const std::vector<ColumnPreview>& columns)
        : QStyledItemDelegate(parent), m_columns(columns)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const auto& column = m_columns.at(index.row());
        const auto box = QRectF(option.rect).adjusted(4, 3, -4, -3);
        const auto colour = column.role == Role::Unused
                                ? theme().line
                                : theme().seriesColour(column.role == Role::Target ? 1 : 0);
        const double width = box.width() / static_cast<double>(column.histogram.size());
        for (double left = box.left(); const double count : column.histogram) {
            const double height =
                count > 0 ? std::max(1.0, box.height() * count / std::ranges::max(column.histogram))
                          : 0;
            painter->fillRect(QRectF(left, box.bottom() - height, width - 1, height), colour);
            left += width;
        }
    }

private:
    const std::vector<ColumnPreview>& m_columns;
};

} // namespace

ColumnTable::ColumnTable() : QTableWidget(0, Distribution + 1)
{
    named(this, "Columns of the table");
    setHorizontalHeaderLabels(
        {"Target", "Input", "Name", "Kind", "Missing", "Values", "Distribution"});
    setItemDelegateForColumn(Kind, new KindDelegate(this));
    setItemDelegateForColumn(Distribution, new HistogramDelegate(this, m_columns));
    setShowGrid(false);
    setAlternatingRowColors(true);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionMode(NoSelection);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(2 * em(this));
    auto* header = horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft);
    header->setSectionResizeMode(QHeaderView::Stretch);
    for (const auto& [field, width] :
         {std::pair(Target, 4), {Input, 4}, {Kind, 7}, {Missing, 5}, {Distribution, 10}}) {
        header->setSectionResizeMode(field, QHeaderView::Fixed);
        header->resizeSection(field, width * em(this));
    }
    connect(this, &ColumnTable::itemChanged, this,
            [this](QTableWidgetItem* item) { takeEdit(*item); });
}

void ColumnTable::setColumns(std::vector<ColumnPreview> columns)
{
    const QSignalBlocker quiet(this);
    m_columns = std::move(columns);
    setRowCount(static_cast<int>(m_columns.size()));
    for (int r = 0; r < rowCount(); ++r) {
        const auto& column = m_columns[r];
        const auto cell = [&](Field field, const QString& text, Qt::ItemFlags flags,
                              const QString& tooltip) {
            auto* made = new QTableWidgetItem(text);
            made->setFlags(flags | Qt::ItemIsEnabled);
            made->setToolTip(asTooltip(tooltip));
            setItem(r, field, made);
            return made;
        };
        cell(Target, {}, Qt::ItemIsUserCheckable, "Predict this column.")
            ->setCheckState(column.role == Role::Target ? Qt::Checked : Qt::Unchecked);
        cell(Input, {}, Qt::ItemIsUserCheckable, "Predict from this column.")
            ->setCheckState(column.role == Role::Input ? Qt::Checked : Qt::Unchecked);
        cell(Name, qt(column.name), Qt::ItemIsEditable,
             qt(column.name) + "\nDouble-click to rename it.");
        cell(Kind, qt(std::string(nameOf(column.kind))), Qt::ItemIsEditable,
             "Double-click to change its kind.");
        cell(Missing, column.missing > 0 ? countText(column.missing) : "", {}, {});
        const auto values =
            qt(column.unit.empty()               ? column.summary
               : column.kind == ColumnKind::Date ? column.summary + ", as " + column.unit
                                                 : column.summary + ' ' + column.unit);
        cell(Values, values, {}, values);
        cell(Distribution, {}, {}, {});
    }
}

void ColumnTable::takeEdit(const QTableWidgetItem& edited)
{
    const auto& changed = m_columns.at(edited.row());
    if (edited.column() == Name) {
        emit renameRequested(changed.name, edited.text().trimmed().toStdString());
        return;
    }
    if (edited.column() == Kind) {
        emit kindRequested(changed.name, edited.text().toStdString());
        return;
    }
    // The first target is only a guess, so the user's first choice replaces it.
    const bool replacesGuess = edited.column() == Target && !std::exchange(m_targetChosen, true);

    std::vector<std::string> targets;
    std::vector<std::string> inputs;
    for (int r = 0; r < rowCount(); ++r) {
        // A column has one role, so the box that was just clicked wins.
        const auto has = [&](Field field) {
            return item(r, field)->checkState() == Qt::Checked &&
                   (r == edited.row() ? field == edited.column()
                                      : !(field == Target && replacesGuess));
        };
        if (has(Target) || has(Input)) {
            (has(Target) ? targets : inputs).push_back(m_columns[r].name);
        }
    }
    emit rolesRequested(targets, inputs);
}

} // namespace vitrine
