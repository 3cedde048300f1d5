#include "widgets/diffusion/schedule_view.h"

#include "core/base/error.h"
#include "core/numeric/statistics.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/images/to_qimage.h"

namespace vitrine {
namespace {

const SettingSpecs& unfoldedSettings()
{
    static const auto specs = [] {
        auto all = NoiseSchedule::settings();
        std::ranges::for_each(all, [](SettingSpec& spec) { spec.traits = 0; });
        return all;
    }();
    return specs;
}

} // namespace

ScheduleView::ScheduleView()
    : m_draft(unfoldedSettings()), m_schedule(m_draft),
      m_form(named(new SettingsForm(unfoldedSettings(), SettingsForm::Subject::Model),
                   "Draft schedule")),
      m_verdict(named(plainLabel(), "Schedule verdict")),
      m_use(button("Use this schedule",
                   "Start the run afresh with it. The old run stays in the history.")),
      m_beta(new Plot("Beta plot")), m_alphaBar(new Plot("Alpha bar plot")),
      m_ratio(new Plot("Signal to noise plot")),
      m_forward(new ImageGrid("Forward process", {}, stages))
{
    auto* advice = column({m_verdict, Cell::space(), m_use});
    setLayout(flush(column({row({{m_form, 1}, {advice, 1}}),
                            {row({{m_beta, 1}, {m_alphaBar, 1}, {m_ratio, 1}}), 3},
                            {m_forward, 2}})));
    connect(m_form, &SettingsForm::changeRequested, this, &ScheduleView::change);
    connect(m_use, &QPushButton::clicked, this, [this] {
        auto changes = m_draft.values();
        std::erase_if(changes,
                      [&](const auto& entry) { return entry.second == m_inRun[entry.first]; });
        emit changesRequested(changes);
    });
}

void ScheduleView::setRunSettings(const SettingValues& values)
{
    auto own = values;
    std::erase_if(own, [&](const auto& entry) { return !m_draft.values().contains(entry.first); });
    if (own != m_inRun) {
        m_inRun = own;
        m_draft = Settings(unfoldedSettings(), own);
        m_schedule = NoiseSchedule(m_draft);
        showDraft();
    }
}

void ScheduleView::change(const std::string& key, const std::string& value)
{
    auto changed = m_draft;
    changed.set(key, value);
    if (key.starts_with("beta")) {
        changed.set("schedule", key == "betas" ? "custom" : "linear");
    }
    try {
        m_schedule = NoiseSchedule(changed);
        m_draft = changed;
        showDraft();
    } catch (const Error& error) {
        m_verdict->setText(error.what());
        m_verdict->setForegroundRole(QPalette::BrightText);
    }
}

void ScheduleView::showDraft()
{
    const auto steps = evenlySpaced({0, m_schedule.steps() - 1.0}, m_schedule.steps());
    const auto& kept = m_schedule.alphaBars();
    auto ratios = kept;
    std::ranges::transform(kept, ratios.begin(), [](double share) { return share / (1 - share); });
    m_beta->setContent({"t", "Noise added, β", {{{}, steps, m_schedule.betas()}}});
    m_alphaBar->setContent({"t", "Signal kept, ᾱ", {{{}, steps, kept}}});
    m_ratio->setContent({.xLabel = "t",
                         .yLabel = "Signal to noise",
                         .series = {{{}, steps, ratios}},
                         .logY = true});

    const bool sound = m_schedule.endsInNoise();
    m_verdict->setText(QString("ᾱ ends at %1, so the last step is ").arg(kept.back(), 0, 'g', 2) +
                       (sound ? "noise, as sampling expects."
                              : "not noise. Sampling starts from pure noise, which the model will "
                                "never have seen. Raise β or add steps."));
    m_verdict->setForegroundRole(sound ? QPalette::WindowText : QPalette::BrightText);
    m_form->setValues(m_draft.values());
    m_use->setEnabled(m_draft.values() != m_inRun);
    emit draftChanged();
}

void ScheduleView::setForwardProcess(const Images& images)
{
    const auto timesteps = m_schedule.spreadTimesteps(stages);
    std::vector<QImage> pictures(images.count());
    QStringList captions;
    for (int i = 0; i < images.count(); ++i) {
        pictures[i] = toQImage(images, i);
        captions.append(timesteps.at(i) < 0 ? "clean" : QString::number(timesteps[i]));
    }
    m_forward->setImages(std::move(pictures), captions);
}

} // namespace vitrine
