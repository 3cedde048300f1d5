#include "app/io/sample_files.h"
#include "app/presenters/diffusion_insides.h"
#include "app/presenters/diffusion_studies.h"
#include "app/presenters/presenters.h"
#include "app/window/file_dialogs.h"
#include "app/window/live_query.h"
#include "widgets/common/labels.h"
#include "widgets/diffusion/denoise_view.h"
#include "widgets/diffusion/preview_view.h"
#include "widgets/diffusion/sampling_panel.h"

namespace vitrine {
namespace {

struct GeneratorFacts {
    QStringList classes;
    SampleRequest quick;
};

struct Slice {
    std::shared_ptr<Generation> generation;
    std::vector<Frame> frames;
    bool finished = false;
};

/// A little of the reverse process, so that frames show while it runs and other work gets its turn.
Slice advanceBriefly(const std::shared_ptr<Generation>& generation, int every)
{
    constexpr double sliceSeconds = 0.04;
    Slice slice{generation, {}};
    const Stopwatch stopwatch;
    do {
        generation->advance();
        if (generation->isFrameDue(every)) {
            slice.frames.push_back(generation->frame());
        }
    } while (!generation->isFinished() && stopwatch.seconds() < sliceSeconds);
    slice.finished = generation->isFinished();
    return slice;
}

std::vector<TrainingPreview> previewsOf(const Run& run)
{
    const auto& generator = run.facet<ImageGenerator>();
    auto previews = generator.earlierPreviews();
    if (previews.empty() || previews.back().step != run.record().step) {
        previews.push_back({run.record().step, generator.preview()});
    }
    return previews;
}

class DiffusionPresenter : public QObject {
public:
    DiffusionPresenter(RunPage& page, const GeneratorFacts& facts)
        : QObject(&page), m_page(page), m_document(page.document()),
          m_classCount(facts.classes.size()), m_denoise(new DenoiseView(captionsFor(facts))),
          m_sampling(new SamplingPanel(facts.classes, facts.quick))
    {
        auto* previews = new PreviewView(captionsFor(facts));
        page.addView(
            "Learning", previews,
            "What the same noise turns into as the model learns. Drag the slider to go back "
            "through its training.");
        page.addView(
            "Generate", m_denoise,
            "Each step takes away a little of the noise that the model sees. Drag the slider "
            "to go back and forth.");
        page.addInspector("Sampling", m_sampling);

        m_attention = addDiffusionInsides(page, *m_denoise, [this] { return m_generation; });
        addDiffusionStudies(page, *m_denoise);
        LiveQuery::watch(previews, m_document, previewsOf,
                         [previews](const auto& all) { previews->setPreviews(all); });

        connect(m_sampling, &SamplingPanel::generateRequested, this, &DiffusionPresenter::generate);
        connect(m_sampling, &SamplingPanel::exportRequested, this,
                &DiffusionPresenter::exportFrames);
        connect(m_sampling, &SamplingPanel::brightnessChanged, m_denoise,
                &DenoiseView::setBrightness);
        connect(m_sampling, &SamplingPanel::brightnessChanged, previews,
                &PreviewView::setBrightness);
        connect(&page.messages(), &MessageBar::cancelRequested, this, &DiffusionPresenter::stop);
        if (m_document.snapshot()->record.step > 0) {
            generate();
            if (m_document.snapshot()->spec.settings.at("attention") == "transformer") {
                page.reveal(m_attention);
            }
        }
    }

private:
    QStringList captionsFor(const GeneratorFacts& facts) const
    {
        const bool conditional = m_document.snapshot()->spec.settings.at("conditional") == "true";
        return conditional && facts.classes.size() > 1 ? facts.classes : QStringList();
    }

    void generate()
    {
        if (!m_attention->isVisible()) {
            m_page.reveal(m_denoise);
        }
        m_page.messages().clear();
        const int every = m_sampling->frameGap();
        m_document.ask(
            this,
            [request = m_sampling->nextRequest()](const Run& run) {
                const std::shared_ptr generation = run.facet<ImageGenerator>().generate(request);
                return std::pair(generation->steps(), Slice{generation, {generation->frame()}});
            },
            [this, every, ticket = ++m_ticket](const std::pair<int, Slice>& start) {
                if (ticket == m_ticket) {
                    m_steps = start.first;

                    m_generation = start.second.generation;
                    m_clock = {};
                    m_denoise->begin(m_steps, every);
                    take(start.second, every, ticket);
                }
            });
    }

    void take(const Slice& slice, int every, int ticket)
    {
        if (ticket != m_ticket) {
            return;
        }
        for (const auto& frame : slice.frames) {
            m_denoise->addFrame(frame);
        }
        if (slice.finished) {
            stop();
            return;
        }
        if (m_clock.seconds() > 1) {
            m_page.messages().showProgress("Sampling",
                                           1.0 * m_denoise->frames().back().step / m_steps);
        }
        m_document.ask(
            this,
            [generation = slice.generation, every](const Run&) {
                return advanceBriefly(generation, every);
            },
            [this, every, ticket](const Slice& next) { take(next, every, ticket); });
    }

    void stop()
    {
        ++m_ticket;
        m_denoise->end();
        m_page.messages().endProgress();
    }

    void exportFrames()
    {
        if (m_denoise->frames().empty()) {
            m_page.messages().showError(
                "There are no samples to export yet. Press Generate first.");
            return;
        }
        exportFile(m_page.messages(), "samples.png",
                   "PNG grid (*.png);;Animation (*.gif);;NumPy array (*.npy);;Numbered PNG frames "
                   "(*.frames)",
                   [frames = m_denoise->frames(), classes = m_classCount](const std::string& path) {
                       if (extensionOf(path) == ".frames") {
                           std::filesystem::create_directory(path);
                           writeNumberedFrames(Path(path) / "step.png", frames, classes);
                       } else {
                           writeSamples(path, frames, classes);
                       }
                   });
    }

    RunPage& m_page;
    RunDocument& m_document;
    int m_classCount;
    DenoiseView* m_denoise;
    SamplingPanel* m_sampling;
    QWidget* m_attention = nullptr;
    std::shared_ptr<const Generation> m_generation; ///< the one that is shown
    int m_ticket = 0; ///< slices of any earlier generation are dropped
    int m_steps = 1;
    Stopwatch m_clock;
};

} // namespace

void presentDiffusion(RunPage& page)
{
    withFacet<ImageGenerator>(
        page,
        [](const ImageGenerator& generator) {
            return GeneratorFacts{qt(generator.imageFacts().classes), generator.quickRequest(1)};
        },
        [&page](const GeneratorFacts& facts) { new DiffusionPresenter(page, facts); });
}

} // namespace vitrine
