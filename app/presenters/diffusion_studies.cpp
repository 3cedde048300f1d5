#include "app/presenters/diffusion_studies.h"

#include "app/window/live_query.h"
#include "app/window/setting_changes.h"
#include "widgets/diffusion/nearest_view.h"
#include "widgets/diffusion/schedule_view.h"

namespace vitrine {
namespace {

void addSchedule(RunPage& page)
{
    auto* document = &page.document();
    auto* view = new ScheduleView;
    page.addView("Schedule", view,
                 "The forward process, which drowns an image in noise. Try a schedule here before "
                 "you train with it.");
    auto* query = LiveQuery::create(
        view, *document,
        [view] {
            return [draft = view->draft()](const Run& run) {
                return run.facet<ImageGenerator>().forwardProcess(draft, ScheduleView::stages);
            };
        },
        [view](const Images& images) { view->setForwardProcess(images); });
    const auto follow = [view, document] {
        view->setRunSettings(document->snapshot()->spec.settings);
    };
    follow();
    QObject::connect(document, &RunDocument::changed, view, follow);
    QObject::connect(view, &ScheduleView::draftChanged, query, &LiveQuery::restart);
    QObject::connect(view, &ScheduleView::changesRequested, &page,
                     [&page](const SettingValues& changes) { requestSettings(page, changes); });
}

void addLossByNoise(RunPage& page)
{
    auto* plot = new Plot("Loss by noise");
    page.addView("Loss by noise", plot,
                 "The loss on validation images with fixed noise, from nearly clean on the left to "
                 "nearly all noise on the right.");
    auto* query = LiveQuery::watch(
        plot, page.document(),
        [](const Run& run) { return run.facet<ImageGenerator>().lossByNoise(); },
        [plot](const NoiseLosses& found) {
            plot->setContent(
                {.xLabel = "t",
                 .yLabel = "Validation loss",
                 .series = {{{}, found.timesteps, found.losses},
                            {{}, found.timesteps, found.losses, 0, PlotSeries::Style::Points}},
                 .logY = true});
        });
    QObject::connect(query, &LiveQuery::failed, plot, [plot](const QString& problem) {
        plot->setContent({.xLabel = {}, .yLabel = {}, .placeholder = problem});
    });
}

void addNearest(RunPage& page, DenoiseView& samples)
{
    auto* view = new NearestView;
    page.addView("Copying", view,
                 "Each sample's distance from the nearest training image. One near 0 is a copy.");
    auto* query = LiveQuery::create(
        view, page.document(),
        [&samples] {
            const auto& frames = samples.frames();
            return [latest =
                        frames.empty() ? Images() : frames.back().predictedClean](const Run& run) {
                const auto& generator = run.facet<ImageGenerator>();
                const auto images = latest.count() > 0 ? latest : generator.preview();
                return std::pair(images, nearestImages(images, generator.trainingImages()));
            };
        },
        [view](const auto& found) { view->setImages(found.first, found.second); });
    QObject::connect(query, &LiveQuery::failed, view, &NearestView::showProblem);
    QObject::connect(&samples, &DenoiseView::ended, query, &LiveQuery::restart);
}

} // namespace

void addDiffusionStudies(RunPage& page, DenoiseView& samples)
{
    addSchedule(page);
    addLossByNoise(page);
    addNearest(page, samples);
}

} // namespace vitrine
