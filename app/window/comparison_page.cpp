#include "app/window/comparison_page.h"

#include "app/window/live_query.h"
#include "core/diffusion/generation.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/images/image_grid.h"

namespace vitrine {
namespace {

/// A quick preview during training, and afterwards what the run's own sampler draws.
Images samplesOf(const Run& run, const Progress& progress)
{
    const auto& generator = run.facet<ImageGenerator>();
    if (run.record().step == 0 || run.record().stretch.isUnderWay()) {
        return generator.preview();
    }
    return generator.generate(generator.quickRequest(25))->finish(0, progress).back().noisy;
}

} // namespace

ComparisonPage::ComparisonPage(const QList<RunDocument*>& documents, const QString& explanation)
    : m_documents(documents.begin(), documents.end()), m_view(new ComparisonView(explanation)),
      m_messages(new MessageBar)
{
    setLayout(flush(column({{m_view, 1}, m_messages})));
    m_redraw.setSingleShot(true);
    m_redraw.setInterval(0);
    connect(&m_redraw, &QTimer::timeout, this, &ComparisonPage::refresh);
    connect(m_view, &ComparisonView::runRequested, this,
            [this](int index) { emit runRequested(m_shown.at(index)); });
    for (auto* document : documents) {
        connect(document, &RunDocument::changed, &m_redraw, qOverload<>(&QTimer::start));
        connect(document, &RunDocument::destroyed, &m_redraw, qOverload<>(&QTimer::start));
        connect(document, &RunDocument::failed, m_messages, &MessageBar::showError);
        document->ask(
            this, [](const Run& run) { return run.find<ImageGenerator>() != nullptr; },
            [this, document](bool draws) {
                if (draws) {
                    addSamples(*document);
                }
            });
    }
}

QList<RunDocument*> ComparisonPage::documents() const
{
    QList<RunDocument*> open(m_documents.begin(), m_documents.end());
    open.removeAll(nullptr);
    return open;
}

void ComparisonPage::addSamples(RunDocument& document)
{
    auto* grid = new ImageGrid("Samples of " + document.title(), "Drawing…", 5);
    auto* exhibit = panel(flush(column({headingLabel(document.title()), {grid, 1}})));
    m_view->addExhibit(exhibit);
    connect(&document, &RunDocument::destroyed, exhibit, [exhibit] { delete exhibit; });
    const auto shown = std::make_shared<Images>();
    const auto show = [grid, shown, slider = &m_view->brightness()] {
        grid->setImages(*shown, {}, slider->value());
    };
    connect(&m_view->brightness(), &QSlider::valueChanged, grid, show);
    LiveQuery::watch(grid, document, samplesOf, [shown, show](const Images& images) {
        *shown = images;
        show();
    });
}

void ComparisonPage::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void ComparisonPage::refresh()
{
    if (!isVisible()) {
        return;
    }
    std::vector<NamedRun> runs;
    QStringList activities;
    m_shown.clear();
    for (int i = 0; i < m_documents.size(); ++i) {
        if (const auto& document = m_documents[i]; document && document->snapshot()) {
            runs.push_back({document->title(), document->snapshot(), i});
            activities.append(document->activity());
            m_shown.append(document);
        }
    }
    m_view->setRuns(runs, activities);
}

} // namespace vitrine
