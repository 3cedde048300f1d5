#include "app/presenters/presenters.h"
#include "app/window/file_dialogs.h"
#include "app/window/live_query.h"
#include "widgets/alignment/alignment_views.h"

namespace vitrine {
namespace {

void exportFeatures(RunPage& page)
{
    askWhereToSave(&page, "Export features", "features.npy", "NumPy array (*.npy);;CSV (*.csv)",
                   [&page](const QString& path) {
                       page.document().ask(
                           &page,
                           [file = path.toStdString()](const Run& run) {
                               run.requireApartFromData(file);
                               writeFeatures(file, run.facet<AlignedItems>().features());
                               return true;
                           },
                           [&page, path](bool) { page.messages().showNotice("Saved " + path); });
                   });
}

void addMaps(RunPage& page)
{
    auto* maps = new ItemMapView;
    auto* near = new NeighboursView;
    page.addView("Map", maps,
                 "Items that the model finds alike lie close together. Click one to see how its "
                 "neighbours have changed.");
    page.addInspector("Neighbours", near);
    showFailures(LiveQuery::watch(
                     maps, page.document(),
                     [](const Run& run) {
                         const auto& items = run.facet<AlignedItems>();
                         return std::tuple(items.map(), items.bounds(), items.agreement());
                     },
                     [maps, near](const auto& answer) {
                         const auto& [map, bounds, agreement] = answer;
                         maps->setMap(map, bounds, agreement);
                         near->setItems(map.items);
                     }),
                 page);
    auto* query = LiveQuery::create(
        near, page.document(),
        [near] {
            return [item = near->chosen()](const Run& run) {
                return run.facet<AlignedItems>().neighbours(item);
            };
        },
        [maps, near](const Neighbours& neighbours) {
            maps->mark(neighbours);
            near->setNeighbours(neighbours);
        });
    QObject::connect(maps, &ItemMapView::itemChosen, near, [&page, near](int item) {
        page.reveal(near);
        near->choose(item);
    });
    QObject::connect(near, &NeighboursView::itemChosen, query, &LiveQuery::refresh);
    QObject::connect(near, &NeighboursView::exportRequested, &page,
                     [&page] { exportFeatures(page); });
}

void addDisagreements(RunPage& page)
{
    auto* table = new DisagreementTable;
    page.addView("Disagreements", table,
                 "The test judgements that surprise the model most. Some show what it has missed, "
                 "and some are people's slips.");
    showFailures(LiveQuery::watch(
                     table, page.document(),
                     [](const Run& run) { return run.facet<AlignedItems>().disagreements(); },
                     std::bind_front(&DisagreementTable::setDisagreements, table)),
                 page);
}

} // namespace

void presentAlignment(RunPage& page)
{
    withFacet<AlignedItems>(page, std::mem_fn(&AlignedItems::bounds),
                            [&page](const AgreementBounds&) {
                                addMaps(page);
                                addDisagreements(page);
                                page.showDataNotes();
                            });
}

} // namespace vitrine
