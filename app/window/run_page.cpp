#include "app/window/run_page.h"

#include "app/window/live_query.h"
#include "app/window/setting_changes.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QSettings>

namespace vitrine {
namespace {

QString layoutKey(const QSplitter* splitter)
{
    return "layout/" + splitter->objectName();
}

QTabWidget* tabs(const QString& name)
{
    auto* made = named(new QTabWidget, name);
    made->setDocumentMode(true);
    return made;
}

} // namespace

RunPage::RunPage(std::unique_ptr<RunDocument> document)
    : m_document(std::move(document)), m_messages(new MessageBar),
      m_placeholder(mutedLabel("Opening…"))
{
    m_placeholder->setAlignment(Qt::AlignCenter);
    setLayout(flush(column({{m_placeholder, 1}, m_messages})));
    layout()->setSpacing(0);

    auto* source = m_document.get();
    connect(source, &RunDocument::opened, this, &RunPage::assemble);
    connect(source, &RunDocument::changed, this, &RunPage::refresh);
    connect(source, &RunDocument::failed, this, [this](const QString& message) {
        m_messages->showError(message);
        m_placeholder->setText(message);
        refresh();
    });
    connect(source, &RunDocument::edited, m_messages, &MessageBar::showNotice);
    connect(source, &RunDocument::progressed, m_messages, &MessageBar::showProgress);
    connect(source, &RunDocument::progressEnded, m_messages, &MessageBar::endProgress);
    connect(m_messages, &MessageBar::cancelRequested, source, &RunDocument::cancel);
}

RunPage::~RunPage()
{
    // The views refer to the document, so they go first.
    delete m_columns;
}

void RunPage::assemble()
{
    m_setup = new SetupPanel(*m_document->snapshot()->settingSpecs);
    m_plots = new MetricPlots;
    m_views = tabs("Views");
    m_inspectors = tabs("Inspectors");
    m_centre = named(new QSplitter(Qt::Vertical), "Views and plots");
    m_centre->addWidget(m_views);
    m_centre->addWidget(m_plots);
    m_columns = named(new QSplitter, "Columns");
    for (auto* part : std::initializer_list<QWidget*>{m_setup, m_centre, m_inspectors}) {
        m_columns->addWidget(part);
    }
    m_columns->setStretchFactor(1, 1);
    m_centre->setStretchFactor(0, 1);
    m_placeholder->hide();
    static_cast<QBoxLayout*>(layout())->insertWidget(0, m_columns, 1);
    restoreLayout();
    rememberLayout(m_columns);
    rememberLayout(m_centre);

    if (m_document->snapshot()->spec.data.kind == DataKind::Images) {
        showWhatLiesAhead();
    }

    connect(m_setup, &SetupPanel::historyPlaceRequested, m_document.get(), &RunDocument::goTo);
    connect(m_setup, &SetupPanel::settingChangeRequested, this,
            [this](const std::string& key, const std::string& value) {
                requestSettings(*this, {{key, value}});
                const auto& run = *m_document->snapshot();
                if (const auto spec = std::ranges::find(*run.settingSpecs, key, &SettingSpec::key);
                    run.record.step > 0 && !spec->has(SettingSpec::Live)) {
                    emit questionAhead();
                }
            });
    LiveQuery::watch(m_setup, *m_document, editedShape,
                     std::bind_front(&SetupPanel::setEditedShape, m_setup));
}

void RunPage::showDataNotes()
{
    m_document->ask(
        this, [](const Run& run) { return run.model().dataNotes(); },
        [this](const std::vector<std::string>& notes) {
            if (!notes.empty()) {
                m_messages->showNotice(qt(notes).join(' '));
            }
        });
}

void RunPage::showWhatLiesAhead()
{
    showDataNotes();
    LiveQuery::watch(
        m_setup, *m_document,
        [](const Run& run) { return run.record().step == 0 ? run.estimateSeconds() : 0; },
        [this](double seconds) { m_setup->setEstimate(seconds); });
}

void RunPage::rememberLayout(QSplitter* splitter)
{
    connect(splitter, &QSplitter::splitterMoved, this,
            [splitter] { QSettings().setValue(layoutKey(splitter), splitter->saveState()); });
}

void RunPage::restoreLayout()
{
    resetLayout();
    for (auto* splitter : {m_columns, m_centre}) {
        splitter->restoreState(QSettings().value(layoutKey(splitter)).toByteArray());
    }
}

void RunPage::resetLayout()
{
    if (m_columns != nullptr) {
        const int unit = em(this);
        const bool plotted = m_plots != nullptr;
        m_columns->setSizes({(plotted ? 17 : 19) * unit, 30 * unit, (plotted ? 22 : 28) * unit});
        m_centre->setSizes({20 * unit, (plotted ? 12 : 9) * unit});
    }
}

void RunPage::addView(const QString& title, QWidget* view, const QString& hint)
{
    m_views->addTab(panel(column({mutedLabel(hint), {view, 1}})), title);
    m_views->widget(m_views->count() - 1)->layout()->setContentsMargins(0, em(this) / 3, 0, 0);
}

void RunPage::addInspector(const QString& title, QWidget* inspector)
{
    m_inspectors->addTab(inspector, title);
}

void RunPage::replacePanels(QWidget* controls, QWidget* below)
{
    m_setup->replaceSettings(controls);
    delete std::exchange(m_plots, nullptr);
    m_centre->addWidget(below);
    // Its layout is remembered apart from that of other runs.
    for (auto* splitter : {m_columns, m_centre}) {
        splitter->setObjectName(splitter->objectName() + " with controls");
    }
    restoreLayout();
}

void RunPage::reveal(QWidget* widget)
{
    for (auto* group : {m_views, m_inspectors}) {
        for (int i = 0; i < group->count(); ++i) {
            if (group->widget(i)->isAncestorOf(widget)) {
                group->setCurrentIndex(i);
            }
        }
    }
}

void RunPage::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void RunPage::refresh()
{
    if (m_setup != nullptr && isVisible()) {
        m_setup->setSnapshot(*m_document->snapshot(), m_document->activity());
        if (m_plots != nullptr) {
            m_plots->showRun(*m_document->snapshot());
        }
    }
}

} // namespace vitrine
