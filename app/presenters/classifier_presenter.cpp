#include "app/presenters/presenters.h"
#include "app/window/live_query.h"
#include "widgets/images/confusion_view.h"
#include "widgets/images/drawing_view.h"

namespace vitrine {
namespace {

void addConfusion(RunPage& page)
{
    auto* view = new ConfusionView;
    page.addView("Mistakes", view,
                 "Test images by their true class and by what the model read. Click a cell to see "
                 "the images behind it.");
    const auto* query = LiveQuery::watch(
        view, page.document(),
        [](const Run& run) { return run.facet<ImageClassifier>().confusion(); },
        [view](const Confusion& confusion) { view->setConfusion(confusion); });
    showFailures(query, page);
}

void addPad(RunPage& page, const ImageFacts& facts)
{
    auto* view = new DrawingView(facts);
    page.addInspector("Draw", view);
    auto* query = LiveQuery::create(
        view, page.document(),
        [view] {
            return [drawing = view->drawing()](const Run& run) {
                return drawing.count() == 0 ? Matrix()
                                            : run.facet<ImageClassifier>().probabilities(drawing);
            };
        },
        [view](const Matrix& probabilities) { view->setProbabilities(probabilities.values); });
    QObject::connect(view, &DrawingView::drawingChanged, query, &LiveQuery::refresh);
}

} // namespace

void presentClassifier(RunPage& page)
{
    withFacet<ImageClassifier>(page, std::mem_fn(&ImageClassifier::imageFacts),
                               [&page](const ImageFacts& facts) {
                                   addConfusion(page);
                                   addPad(page, facts);
                               });
}

} // namespace vitrine
