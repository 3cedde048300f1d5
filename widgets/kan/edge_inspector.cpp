#include "widgets/kan/edge_inspector.h"

#include "core/base/error.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QLineEdit>

namespace vitrine {
namespace {

enum Page { NothingPage, EdgePage, NodePage };
enum FitColumn { FormulaColumn, ScoreColumn, FixColumn };

} // namespace

EdgeInspector::EdgeInspector()
    : m_title(named(headingLabel({}), "Edge title")),
      m_formula(named(mutedLabel(), "Edge formula")), m_plot(new Plot("Edge curve")),
      m_parts(named(new QCheckBox("Parts"), "Parts",
                    "The base function and the spline that add up to the curve.")),
      m_bases(
          named(new QCheckBox("Basis"), "Basis", "The basis functions that add up to the spline.")),
      m_fits(new ListTable("Fits", {"Best fits", "R²", ""})),
      m_unfix(button("Unfix", "Make this edge a spline again.")),
      m_removeEdge(button("Remove edge", "Take this edge out; its mean moves into the bias.")),
      m_nodeTitle(headingLabel({})), m_nodeFacts(mutedLabel()),
      m_removeNode(button("Remove node", "Take this node out, with all its edges."))
{
    auto* invitation = mutedLabel("Click an edge or a node to look inside it.");
    invitation->setAlignment(Qt::AlignCenter);
    auto* strongest = button("Show the strongest edge", "Select the most important edge.");
    addWidget(panel(column({Cell::space(), invitation,
                            row({Cell::space(), strongest, Cell::space()}), Cell::space()})));
    addWidget(panel(column({m_title,
                            m_formula,
                            {m_plot, 3},
                            row({m_parts, m_bases, Cell::space()}),
                            {m_fits, 2},
                            functionEditor(),
                            row({m_unfix, m_removeEdge})})));
    addWidget(panel(column({m_nodeTitle, m_nodeFacts, m_removeNode, Cell::space()})));

    for (auto* box : {m_parts, m_bases}) {
        box->setChecked(true);
        connect(box, &QCheckBox::toggled, this, &EdgeInspector::redraw);
    }
    const auto fix = [this](const QModelIndex& index) {
        emit fixRequested(m_detail.id, m_detail.fits.at(index.row()).function);
    };
    connect(m_fits, &ListTable::currentRowChanged, this, &EdgeInspector::redraw);
    connect(m_fits, &ListTable::clicked, this, [fix](const QModelIndex& index) {
        if (index.column() == FixColumn) {
            fix(index);
        }
    });
    connect(m_fits, &ListTable::activated, this, [fix](const QModelIndex& index) {
        if (index.column() != FixColumn) {
            fix(index);
        }
    });
    connect(strongest, &QPushButton::clicked, this, &EdgeInspector::strongestEdgeRequested);
    connect(m_unfix, &QPushButton::clicked, this, [this] { emit unfixRequested(m_detail.id); });
    connect(m_removeEdge, &QPushButton::clicked, this,
            [this] { emit edgeRemovalRequested(m_detail.id); });
    connect(m_removeNode, &QPushButton::clicked, this,
            [this] { emit nodeRemovalRequested(m_node); });
}

QLayout* EdgeInspector::functionEditor()
{
    auto* field = named(new QLineEdit, "Own function",
                        "Any formula in x. It joins the fits, and Snap all edges.");
    auto* problem = named(plainLabel({}, QPalette::BrightText), "Own function problem");
    field->setPlaceholderText("Try your own, such as x*exp(-x)");
    problem->hide();
    connect(field, &QLineEdit::returnPressed, this, [this, field, problem] {
        try {
            emit functionAdded(findFunction(field->text().trimmed().toStdString())->name);
            field->clear();
            problem->hide();
        } catch (const Error& error) {
            problem->setText(error.what());
            problem->show();
        }
    });
    return column({field, problem});
}

void EdgeInspector::showNothing()
{
    setCurrentIndex(NothingPage);
}

void EdgeInspector::showEdge(EdgeDetail detail)
{
    const bool another = detail.id != m_detail.id || detail.kind != m_detail.kind;
    m_detail = std::move(detail);
    const auto kind = m_detail.kind;
    m_title->setText(qt(m_detail.from + " → " + m_detail.to));
    m_formula->setText(kind == EdgeKind::Spline ? "A spline. Grey bars show where its inputs fall."
                       : kind == EdgeKind::Symbolic ? "Fixed to " + qt(m_detail.formula)
                                                    : "This edge has been removed.");
    m_unfix->setVisible(kind == EdgeKind::Symbolic);
    m_removeEdge->setEnabled(kind != EdgeKind::Removed);
    m_parts->setEnabled(kind == EdgeKind::Spline);
    m_bases->setEnabled(kind == EdgeKind::Spline);
    showFits();
    if (another) {
        m_fits->setCurrentRow(0);
    }
    redraw();
    setCurrentIndex(EdgePage);
}

void EdgeInspector::showFits()
{
    QList<QStringList> rows;
    for (const auto& fit : m_detail.fits) {
        rows.append({qt(fit.text), QString::number(fit.r2, 'f', 5), "Fix"});
    }
    m_fits->setRows(rows);
    QFont link;
    link.setUnderline(true);
    for (int r = 0; r < rows.size(); ++r) {
        auto* item = m_fits->topLevelItem(r);
        item->setFont(FixColumn, link);
        item->setForeground(FixColumn, theme().accent);
        item->setToolTip(FixColumn, "Replace the edge's curve with this function (Enter).");
    }
}

void EdgeInspector::redraw()
{
    using enum PlotSeries::Style;
    const auto& d = m_detail;
    PlotContent content{
        .xLabel = qt(d.from), .yLabel = "Added to " + qt(d.to), .logX = d.logarithmic};
    if (d.x.empty()) {
        return;
    }
    auto counts = d.binCounts;
    counts.push_back(0);
    content.series.push_back({{}, d.binEdges, counts, PlotSeries::grey, Histogram});
    if (m_bases->isChecked()) {
        for (const auto& basis : d.basisFunctions) {
            content.series.push_back({{}, d.x, basis, 3, Faint});
        }
    }
    if (m_parts->isChecked() && d.kind == EdgeKind::Spline) {
        content.series.push_back({qt(d.baseName) + " part", d.x, d.basePart, 2, Line});
        content.series.push_back({"Spline part", d.x, d.splinePart, 3, Line});
    }
    content.series.push_back({"Curve", d.x, d.curve, 0, Bold});
    if (!d.knots.empty()) {
        content.series.push_back({"Knots", d.knots, d.curveAtKnots, 0, Ticks});
    }
    if (const int row = m_fits->currentRow(); row >= 0 && row < std::ssize(d.fits)) {
        content.series.push_back(
            {"Fit: " + qt(d.fits[row].function), d.x, d.fits[row].y, 1, Dashed});
    }
    // The legend goes above the lower end of the curve.
    content.legend =
        Qt::AlignTop | (d.curve.front() < d.curve.back() ? Qt::AlignLeft : Qt::AlignRight);
    m_plot->setContent(std::move(content));
}

void EdgeInspector::showNode(NodeId id, const NodePicture& node, bool removable)
{
    m_node = id;
    m_nodeTitle->setText(qt(node.name));
    m_nodeFacts->setText(QString("Importance %1\nValues from %2 to %3")
                             .arg(node.importance, 0, 'g', 3)
                             .arg(node.axis.toUser(node.range.low), 0, 'g', 3)
                             .arg(node.axis.toUser(node.range.high), 0, 'g', 3));
    m_removeNode->setVisible(removable);
    setCurrentIndex(NodePage);
}

} // namespace vitrine
