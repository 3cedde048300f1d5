#include "app/presenters/diffusion_insides.h"

#include "app/window/live_query.h"
#include "widgets/attention/attention_view.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/diffusion/unet_view.h"
#include "widgets/images/to_qimage.h"

namespace vitrine {
namespace {

using GenerationSource = std::function<std::shared_ptr<const Generation>()>;

/// While `view` shows, tells `answer` what look(generation, frame, sample) makes of the current
/// frame, or gives it an empty value if there is none.
template <class Look, class Answer>
void followFrames(QWidget* view, RunPage& page, DenoiseView& samples,
                  const GenerationSource& source, Look look, Answer answer)
{
    using Found = std::invoke_result_t<Look, const Generation&, const Frame&, int>;
    auto* query = LiveQuery::create(
        view, page.document(),
        [&samples, source, look] {
            const auto& frames = samples.frames();
            const auto frame = samples.position() < std::ssize(frames)
                                   ? std::optional(frames[samples.position()])
                                   : std::nullopt;
            return [look, frame, generation = source(),
                    sample = samples.selectedSample()](const Run&) {
                return frame ? std::invoke(look, *generation, *frame, sample) : Found();
            };
        },
        answer);
    QObject::connect(&samples, &DenoiseView::currentChanged, query, &LiveQuery::refresh);
}

struct Sight {
    std::vector<AttentionPicture> pictures;
    Images samples;
    int sample = 0;
};

Sight attentionSight(const Generation& generation, const Frame& frame, int sample)
{
    return {generation.attentionIn(frame, sample), frame.predictedClean, sample};
}

QWidget* addAttention(RunPage& page, DenoiseView& samples, const GenerationSource& source)
{
    auto* view = new AttentionView;
    auto* strip = new ImageGrid("Attention samples", {});
    strip->setFixedHeight(2 * em(view));
    page.addView(
        "Attention",
        panel(flush(column({samples.makeTwinScrubber("Attention step"), {view, 1}, strip}))),
        "Point at the image to see where that pixel looks. A cross layer shows which pixels "
        "read each of the class's tokens.");
    followFrames(view, page, samples, source, attentionSight, [=](const Sight& sight) {
        strip->setImages(sight.samples, {});
        strip->setSelected(sight.sample);
        if (!sight.pictures.empty()) {
            view->setPictures(sight.pictures, toQImage(sight.samples, sight.sample));
        } else {
            view->setAbsent(sight.samples.count() == 0
                                ? "Press Generate to see where the model attends."
                                : "This model has no attention. The setting Attention adds some.");
        }
    });
    QObject::connect(strip, &ImageGrid::imageClicked, &samples, &DenoiseView::selectSample);
    QObject::connect(view, &AttentionView::costsRequested, view, [view, &page] {
        page.document().ask(
            view, [](const Run&) { return measureAttentionCosts(); },
            std::bind_front(&AttentionView::setCosts, view));
    });
    return view;
}

} // namespace

QWidget* addDiffusionInsides(RunPage& page, DenoiseView& samples,
                             const GenerationSource& generation)
{
    auto* unet = new UnetView;
    page.addInspector("U-Net", unet);
    followFrames(unet, page, samples, generation, &Generation::lookInside,
                 [unet](const std::vector<BlockOutput>& blocks) { unet->setBlocks(blocks); });
    return addAttention(page, samples, generation);
}

} // namespace vitrine
