#include "widgets/table/rows_view.h"

#include "core/features/elapsed_time.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/row_points.h"
#include "widgets/common/theme.h"

#include <QHeaderView>
#include <QTableView>

#include <numbers>

namespace vitrine {
namespace {

QString cellText(const Column& column, int row)
{
    const double value = column.values[row];
    return std::isnan(value)                 ? QString()
           : column.hasLabels()              ? qt(column.labels[static_cast<int>(value)])
           : column.kind == ColumnKind::Date ? qt(dateText(value))
                                             : QString::number(value, 'g', 8);
}

/// A column as the places along an axis.
struct AxisValues {
    std::vector<double> values;
    QString label;
    QStringList levels;

    explicit AxisValues(const Column& column)
        : values(column.values), label(axisLabel(column.name, column.unit)),
          levels(column.hasLabels() ? qt(column.labels) : QStringList())
    {
        if (const auto days = column.present(); column.kind == ColumnKind::Date && !days.empty()) {
            const auto elapsed = ElapsedTime::over(rangeOf(days));
            std::ranges::transform(values, values.begin(), [&](double d) { return elapsed.at(d); });
            label = axisLabel(column.name, elapsed.unit());
        }
    }

    /// Rows of one level are spread a little, so that they do not hide each other.
    double at(int row, double stride) const
    {
        return values[row] + (levels.isEmpty() ? 0 : 0.5 * (std::fmod(row * stride, 1) - 0.5));
    }
};

} // namespace

/// The first column has each row's line, and is ticked unless the row is left out.
class RowsView::Model : public QAbstractTableModel {
public:
    explicit Model(RowsView* view) : QAbstractTableModel(view), m_view(view) {}

    std::shared_ptr<const Table> table = std::make_shared<Table>();
    std::set<int> leftOut;

    using QAbstractTableModel::beginResetModel;
    using QAbstractTableModel::endResetModel;

    int rowCount(const QModelIndex& /*parent*/) const override { return table->rows(); }
    int columnCount(const QModelIndex& /*parent*/) const override
    {
        return static_cast<int>(table->columns.size()) + 1;
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole || orientation != Qt::Horizontal) {
            return {};
        }
        return section == 0 ? "Line" : qt(table->columns[section - 1].name);
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const int line = table->lines[index.row()];
        if (role == Qt::DisplayRole) {
            return index.column() == 0 ? QString::number(line)
                                       : cellText(table->columns[index.column() - 1], index.row());
        }
        if (role == Qt::CheckStateRole && index.column() == 0) {
            return leftOut.contains(line) ? Qt::Unchecked : Qt::Checked;
        }
        if (role == Qt::ForegroundRole && (leftOut.contains(line) || index.column() == 0)) {
            return theme().mutedText;
        }
        if (role == Qt::FontRole && leftOut.contains(line)) {
            auto font = m_view->font();
            font.setStrikeOut(true);
            return font;
        }
        return {};
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override
    {
        return Qt::ItemIsEnabled |
               (index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
    }

    bool setData(const QModelIndex& index, const QVariant& /*value*/, int /*role*/) override
    {
        emit m_view->rowClicked(table->lines[index.row()]);
        return true;
    }

private:
    RowsView* m_view;
};

RowsView::RowsView()
    : m_model(new Model(this)),
      m_input(named(new QComboBox, "Plotted column", "The column along the x axis.")),
      m_logX(named(new QCheckBox("Log x"), "Log x")),
      m_logY(named(new QCheckBox("Log y"), "Log y")), m_plot(new Plot("Target plot"))
{
    auto* rows = named(new QTableView, "Rows");
    rows->setModel(m_model);
    rows->setShowGrid(false);
    rows->setAlternatingRowColors(true);
    rows->setWordWrap(false);
    rows->setTabKeyNavigation(false);
    rows->verticalHeader()->hide();
    rows->verticalHeader()->setDefaultSectionSize(3 * em(this) / 2);
    rows->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    rows->horizontalHeader()->setDefaultSectionSize(7 * em(this));
    rows->horizontalHeader()->setStretchLastSection(true);
    m_input->setMaximumWidth(12 * em(this));
    auto* options = row({{mutedLabel("Click a point to leave its row out."), 1},
                         new QLabel("Against"),
                         m_input,
                         m_logX,
                         m_logY});
    setLayout(flush(row({{rows, 2}, {column({options, {m_plot, 1}}), 3}})));

    connect(m_plot, &Plot::rowClicked, this, &RowsView::rowClicked);
    connect(m_logX, &QCheckBox::clicked, this, &RowsView::redraw);
    connect(m_logY, &QCheckBox::clicked, this, &RowsView::redraw);
    connect(m_input, &QComboBox::textActivated, this, [this](const QString& name) {
        m_chosenInput = name;
        chooseScales();
        redraw();
    });
}

void RowsView::setTable(std::shared_ptr<const Table> table, int target, int input, int errors)
{
    const bool isNew = table != m_model->table || target != m_target;
    if (table != m_model->table) {
        m_model->beginResetModel();
        m_model->table = std::move(table);
        m_model->endResetModel();
    }
    m_target = target;
    m_errors = errors;
    const auto before = m_input->currentText();
    m_input->clear();
    for (int c = 0; const auto& column : m_model->table->columns) {
        if (c != target && column.kind != ColumnKind::Text) {
            m_input->addItem(qt(column.name), c);
        }
        ++c;
    }
    const int chosen = m_input->findText(m_chosenInput);
    m_input->setCurrentIndex(chosen >= 0 ? chosen : std::max(0, m_input->findData(input)));
    if (isNew || m_input->currentText() != before) {
        chooseScales();
    }
    redraw();
}

void RowsView::setLeftOut(const std::set<int>& lines)
{
    m_model->leftOut = lines;
    emit m_model->layoutChanged();
    redraw();
}

void RowsView::chooseScales()
{
    for (const auto& [box, index] :
         {std::pair(m_logX, m_input->count() > 0 ? m_input->currentData().toInt() : -1),
          {m_logY, m_target}}) {
        const auto& columns = m_model->table->columns;
        box->setEnabled(index >= 0 && columns[index].kind == ColumnKind::Number);
        box->setChecked(box->isEnabled() && suitsLogAxis(columns[index].values, box == m_logX));
    }
}

void RowsView::redraw()
{
    const auto& table = *m_model->table;
    if (m_target < 0 || m_input->count() == 0) {
        m_plot->setContent({.xLabel = {}, .yLabel = {}, .placeholder = "Tick a target to plot."});
        return;
    }
    const AxisValues x(table.columns[m_input->currentData().toInt()]);
    const AxisValues y(table.columns[m_target]);
    std::vector<RowPoint> points;
    for (const int r : rowsToDraw(table.rows())) {
        points.push_back({x.at(r, std::numbers::phi), y.at(r, std::numbers::sqrt2),
                          m_errors >= 0 ? table.columns[m_errors].values[r] : NAN, table.lines[r],
                          m_model->leftOut.contains(table.lines[r])});
    }
    m_plot->setContent({.xLabel = x.label,
                        .yLabel = y.label,
                        .series = seriesOf(points, {drawnRowsName(table.rows())}),
                        .logX = m_logX->isChecked(),
                        .logY = m_logY->isChecked(),
                        .formal = true,
                        .xLevels = x.levels,
                        .yLevels = y.levels});
}

} // namespace vitrine
