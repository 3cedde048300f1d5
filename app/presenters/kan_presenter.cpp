#include "app/presenters/presenters.h"
#include "app/presenters/training_film.h"
#include "app/window/file_dialogs.h"
#include "app/window/live_query.h"
#include "core/kan_model/commands.h"
#include "core/kan_model/curves_csv.h"
#include "widgets/common/layouts.h"
#include "widgets/kan/edge_inspector.h"
#include "widgets/kan/edge_table.h"
#include "widgets/kan/network_view.h"
#include "widgets/kan/prune_panel.h"
#include "widgets/kan/reshape_panel.h"

namespace vitrine {
namespace {

using SharedPicture = std::shared_ptr<const NetworkPicture>;

SharedPicture sharedPicture(const Run& run)
{
    return std::make_shared<const NetworkPicture>(pictureOf(run.facet<KanModel>()));
}

/// The network that each view shows, and so the one that an edit made there is meant for.
struct Seen {
    Edition diagram;
    Edition table;
    Edition edge;
    std::optional<Edition> node; ///< while one is selected
    Edition prune;
    Edition depth;
};

class KanPresenter : public QObject {
public:
    explicit KanPresenter(RunPage& page) : QObject(&page), m_page(page), m_document(page.document())
    {
        page.addView("Network", m_diagram,
                     "Each edge is a learned curve, darker the more it matters. Scroll to zoom in, "
                     "and click an edge to inspect it.");
        page.addView("Edges", m_table,
                     "Every edge of the diagram. Click a heading to sort, or a row to inspect it.");
        page.addInspector("Edge", m_inspector);
        page.addInspector("Prune", panel(flush(column({m_prune, Cell::space()}))));
        page.addInspector("Reshape", panel(flush(column({m_reshape, Cell::space()}))));
        watchNetwork();
        connectSelection();
        connectEdits();
        connect(&page, &RunPage::nodeValuesChanged, m_diagram, &NetworkView::setMarkers);
        m_diagram->addAction("Save training as GIF…", this, [&page] { saveTrainingFilm(page); });
        m_diagram->addAction("Save curves…", this, [this] {
            exportFile(m_page.messages(), "curves.csv", "CSV table (*.csv)",
                       [this](const std::string& path) { writeFile(path, curvesCsv(*m_picture)); });
        });
    }

private:
    void watchNetwork()
    {
        LiveQuery::watch(m_diagram, m_document, sharedPicture,
                         [this](const SharedPicture& picture) {
                             adopt(picture);
                             m_diagram->setNetwork(picture);
                             m_seen.diagram = m_document.edition();
                         });
        LiveQuery::watch(m_table, m_document, sharedPicture, [this](const SharedPicture& picture) {
            adopt(picture);
            m_table->setNetwork(picture);
            m_seen.table = m_document.edition();
        });
        LiveQuery::watch(
            m_reshape, m_document,
            [](const Run& run) { return run.facet<KanModel>().network().depth(); },
            [this](int depth) {
                m_depth = depth;
                m_seen.depth = m_document.edition();
            });
        m_detail = LiveQuery::create(
            m_inspector, m_document,
            [this] {
                return [edge = m_edge, typed = m_typedFunctions,
                        shape = shapeOf(*m_picture)](const Run& run) {
                    // After a prune the same numbers may name another edge.
                    const auto& model = run.facet<KanModel>();
                    return edge && model.network().widths() == shape
                               ? std::optional(detailOf(model, *edge, typed))
                               : std::nullopt;
                };
            },
            [this](const std::optional<EdgeDetail>& detail) {
                if (detail) {
                    m_inspector->showEdge(*detail);
                    m_seen.edge = m_document.edition();
                } else if (m_edge) {
                    select(std::nullopt);
                }
            });
        auto* preview = LiveQuery::create(
            m_prune, m_document,
            [this] {
                return
                    [threshold = m_prune->threshold(), parts = m_prune->parts()](const Run& run) {
                        return previewPrune(run.facet<KanModel>(), threshold, parts);
                    };
            },
            [this](const PrunePreview& result) {
                m_prune->setPreview(result);
                m_seen.prune = m_document.edition();
                m_diagram->setGoing(result.going);
            });
        connect(m_prune, &PrunePanel::thresholdChanged, preview, &LiveQuery::refresh);
        showFailures(preview, m_page);
        connect(preview, &LiveQuery::failed, this, [this] { m_seen.prune = m_document.edition(); });
        connect(preview, &LiveQuery::hidden, m_diagram,
                [diagram = m_diagram] { diagram->setGoing({}); });
    }

    void connectSelection()
    {
        connect(m_diagram, &NetworkView::edgeSelected, this, &KanPresenter::select);
        connect(m_table, &EdgeTable::edgeSelected, this, &KanPresenter::select);
        connect(m_inspector, &EdgeInspector::strongestEdgeRequested, this, [this] {
            if (!m_picture->edges.empty()) {
                select(std::ranges::max(m_picture->edges, {}, &EdgePicture::importance).id);
            }
        });
        connect(m_diagram, &NetworkView::nodeSelected, this, [this](NodeId node) {
            m_edge.reset();
            m_detail->restart();
            m_table->selectEdge(std::nullopt);
            m_inspector->showNode(node, m_picture->columns.at(node.layer).at(node.node),
                                  node.layer + 1 < std::ssize(m_picture->columns));
            m_seen.node = m_seen.diagram;
            m_page.reveal(m_inspector);
        });
        // Unlike an edge's, a node's description does not follow the run.
        connect(&m_document, &RunDocument::changed, this, [this] {
            if (m_seen.node && m_seen.node != m_document.edition()) {
                select(std::nullopt);
            }
        });
    }

    void connectEdits()
    {
        connect(m_diagram, &NetworkView::edgeRemovalRequested, this,
                [this](EdgeId edge) { m_document.edit({RemoveEdge{edge}}, m_seen.diagram); });
        connect(m_table, &EdgeTable::edgeRemovalRequested, this,
                [this](EdgeId edge) { m_document.edit({RemoveEdge{edge}}, m_seen.table); });
        connect(m_inspector, &EdgeInspector::edgeRemovalRequested, this,
                [this](EdgeId edge) { m_document.edit({RemoveEdge{edge}}, m_seen.edge); });
        connect(m_diagram, &NetworkView::nodeRemovalRequested, this,
                [this](NodeId node) { m_document.edit({RemoveNode{node}}, m_seen.diagram); });
        connect(m_inspector, &EdgeInspector::nodeRemovalRequested, this, [this](NodeId node) {
            m_document.edit({RemoveNode{node}}, m_seen.node.value_or(m_seen.diagram));
        });
        connect(m_inspector, &EdgeInspector::fixRequested, this,
                [this](EdgeId edge, const std::string& function) {
                    m_document.edit({FixEdge{edge, function}}, m_seen.edge);
                });
        connect(m_inspector, &EdgeInspector::unfixRequested, this,
                [this](EdgeId edge) { m_document.edit({UnfixEdge{edge}}, m_seen.edge); });
        connect(m_prune, &PrunePanel::pruneRequested, this,
                [this](double threshold, PrunedParts parts) {
                    const bool automatic = threshold < 0;
                    m_document.edit({Prune{threshold, parts}},
                                    automatic ? m_document.edition() : m_seen.prune);
                });
        connect(m_reshape, &ReshapePanel::snapRequested, this,
                [this] { m_document.apply(SnapAll{m_typedFunctions, true}); });
        connect(m_reshape, &ReshapePanel::refitRequested, this,
                [this] { m_document.apply(Refit()); });
        connect(m_inspector, &EdgeInspector::functionAdded, this, [this](const std::string& text) {
            m_typedFunctions.push_back(text);
            m_detail->restart();
        });
        connect(m_reshape, &ReshapePanel::refineRequested, this,
                [this] { m_document.apply(Refine()); });
        connect(m_reshape, &ReshapePanel::gridUpdateRequested, this,
                [this] { m_document.apply(UpdateGrids()); });
        connect(m_reshape, &ReshapePanel::layerRequested, this,
                [this] { m_document.apply(AddLayer()); });
        connect(m_reshape, &ReshapePanel::nodeRequested, this, [this](bool product) {
            m_document.edit({AddNode{m_depth - 1, product}}, m_seen.depth);
        });
    }

    static std::vector<int> shapeOf(const NetworkPicture& picture)
    {
        std::vector<int> widths(picture.columns.size());
        std::ranges::transform(picture.columns, widths.begin(), std::ranges::ssize);
        return widths;
    }

    void adopt(const SharedPicture& picture)
    {
        const bool reshaped = shapeOf(*picture) != shapeOf(*m_picture);
        m_picture = picture;
        if (reshaped) {
            select(std::nullopt);
        }
    }

    void select(std::optional<EdgeId> edge)
    {
        m_edge = edge;
        m_seen.node.reset();
        m_diagram->selectEdge(edge);
        m_table->selectEdge(edge);
        m_detail->restart();
        edge ? m_page.reveal(m_inspector) : m_inspector->showNothing();
    }

    RunPage& m_page;
    RunDocument& m_document;
    NetworkView* m_diagram = new NetworkView;
    EdgeTable* m_table = new EdgeTable;
    EdgeInspector* m_inspector = new EdgeInspector;
    PrunePanel* m_prune = new PrunePanel;
    ReshapePanel* m_reshape =
        new ReshapePanel(m_document.snapshot()->spec.data.kind == DataKind::Table);
    LiveQuery* m_detail = nullptr;
    SharedPicture m_picture = std::make_shared<const NetworkPicture>();
    std::optional<EdgeId> m_edge;
    int m_depth = 0;
    Seen m_seen;
    std::vector<std::string> m_typedFunctions;
};

} // namespace

void presentKan(RunPage& page)
{
    withFacet<KanModel>(
        page, [](const KanModel&) { return true; }, [&page](bool) { new KanPresenter(page); });
}

} // namespace vitrine
