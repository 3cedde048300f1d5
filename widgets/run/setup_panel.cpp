#include "widgets/run/setup_panel.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {
namespace {

QString statusText(const RunRecord& record, const QString& activity)
{
    const auto& stretch = record.stretch;
    auto text = activity + " · step " + countText(record.step);
    if (const double done = stretch.fraction(); stretch.isUnderWay() && stretch.done > 2) {
        return text + " · " + durationText(stretch.seconds * (1 - done) / done) + " left";
    }
    return record.step > 0 ? text + " · " + durationText(record.seconds) : text;
}

} // namespace

SetupPanel::SetupPanel(const SettingSpecs& specs)
    : m_title(headingLabel({}, 1.25)), m_facts(mutedLabel()),
      m_status(named(plainLabel(), "Status")), m_estimate(named(plainLabel(), "Estimate")),
      m_progress(new QProgressBar), m_scores(named(headingLabel({}), "Scores")),
      m_form(new SettingsForm(specs, SettingsForm::Subject::Model)),
      m_history(named(new QListWidget, "History", "Click an entry to go back to it."))
{
    m_progress->setTextVisible(false);
    m_progress->setRange(0, 200);
    m_progress->setFixedHeight(em(this) / 2);
    m_history->setWordWrap(true);
    m_history->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_history->setMinimumHeight(5 * em(this));
    m_history->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* layout = column({m_title, m_facts, m_progress, m_status, m_estimate, m_scores});
    m_estimate->hide();
    layout->addSpacing(em(this) / 2);
    layout->addLayout(column({headingLabel("Settings"), m_form}));
    layout->addSpacing(em(this) / 2);
    layout->addLayout(column({headingLabel("History"), {m_history, 1}}), 1);
    setLayout(flush(row({scrolling(panel(layout))})));

    connect(m_form, &SettingsForm::changeRequested, this, &SetupPanel::settingChangeRequested);
    connect(m_history, &QListWidget::currentRowChanged, this, &SetupPanel::historyPlaceRequested);
}

void SetupPanel::setSnapshot(const Snapshot& snapshot, const QString& activity)
{
    const auto& record = snapshot.record;
    m_title->setText(qt(snapshot.spec.preset));
    m_facts->setText(qt(snapshot.dataTitle) + " · " + countText(snapshot.parameters) +
                     " parameters");
    m_status->setText(statusText(record, activity));
    m_progress->setValue(qRound(m_progress->maximum() * record.stretch.fraction()));
    m_scores->setText(scoresText(record.scores, "\n"));
    m_scores->setVisible(!m_scores->text().isEmpty());
    m_settings = snapshot.spec.settings;
    showSettings();
    showHistory(snapshot);
}

void SetupPanel::replaceSettings(QWidget* controls)
{
    layout()->itemAt(0)->widget()->hide();
    auto* history = column({headingLabel("History"), {m_history, 1}});
    history->setContentsMargins(em(this) / 2, 0, em(this) / 2, em(this) / 2);
    layout()->addWidget(panel(flush(column({{controls, 4}, {history, 1}}))));
}

void SetupPanel::setEditedShape(const SettingValues& values)
{
    if (std::exchange(m_editedShape, values) != values) {
        showSettings();
    }
}

void SetupPanel::showSettings()
{
    auto values = m_editedShape;
    values.insert(m_settings.begin(), m_settings.end());
    m_form->setValues(values);
}

void SetupPanel::setEstimate(double seconds)
{
    m_estimate->setText("Training will take about " + durationText(seconds) + ".");
    m_estimate->setVisible(seconds > 0);
}

void SetupPanel::showHistory(const Snapshot& snapshot)
{
    const QSignalBlocker quiet(m_history);
    const int count = static_cast<int>(snapshot.history.size());
    while (m_history->count() > count) {
        delete m_history->item(m_history->count() - 1);
    }
    for (int i = 0; i < count; ++i) {
        auto* item = i < m_history->count() ? m_history->item(i) : new QListWidgetItem(m_history);
        item->setText(qt(snapshot.history[i]));
        auto font = item->font();
        font.setItalic(i > snapshot.historyPlace);
        item->setFont(font);
    }
    m_history->setCurrentRow(snapshot.historyPlace);
}

} // namespace vitrine
