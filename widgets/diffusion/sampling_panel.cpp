#include "widgets/diffusion/sampling_panel.h"

#include "core/base/name_table.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"
#include "widgets/images/brightness_slider.h"

#include <QAction>
#include <QFormLayout>
#include <QSlider>

namespace vitrine {
namespace {

constexpr int gridImages = 25;
constexpr int ddpmFrameGap = 10;

const NameTable<SamplerKind> samplerTitles{{SamplerKind::Ddpm, "DDPM"},
                                           {SamplerKind::Ddim, "DDIM"},
                                           {SamplerKind::Dpm, "DPM-Solver++ 2M"}};

QSpinBox* spinBox(const QString& name, const QString& tooltip, int low, int high)
{
    auto* box = named(new QSpinBox, name, tooltip);
    box->setRange(low, high);
    return box;
}

} // namespace

SamplingPanel::SamplingPanel(const QStringList& classes, const SampleRequest& quick)
    : m_quick(quick),
      m_classes(named(new QListWidget, "Classes", "The grid cycles through the ticked classes.")),
      m_sampler(
          named(new QComboBox, "Sampler",
                "DDPM adds fresh noise at each step. The others do not, and need fewer steps.")),
      m_steps(spinBox("Sampler steps", "How many steps lead from noise to an image.", 1, 10000)),
      m_every(spinBox("Frame gap", "A frame is drawn every so many steps.", 1, 10000)),
      m_guidance(
          named(new QDoubleSpinBox, "Guidance", "Above 1, samples look more like their class.")),
      m_seed(spinBox("Seed", "The same seed gives the same noise.", 0, INT_MAX)),
      m_keepSeed(named(new QCheckBox("Keep"), "Keep seed", "Use the same noise for each Generate."))
{
    for (const auto& name : classes) {
        (new QListWidgetItem(name, m_classes))->setCheckState(Qt::Checked);
    }
    auto* all = button("All", "Tick every class.");
    auto* none = button("None", "Untick every class.");
    for (auto* setter : {all, none}) {
        connect(setter, &QPushButton::clicked, this, [this, ticked = setter == all] {
            for (int i = 0; i < m_classes->count(); ++i) {
                m_classes->item(i)->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
            }
        });
    }
    m_sampler->addItems(qt(samplerTitles.names()));
    m_guidance->setRange(0, 20);
    m_guidance->setSingleStep(0.25);
    m_guidance->setValue(quick.guidance);
    auto* brightness = brightnessSlider();
    auto* generate = button("Generate", "Draw 25 images from fresh noise (Ctrl+G).");
    generate->setIcon(accentIcon("sparkle"));
    generate->addAction({}, Qt::CTRL | Qt::Key_G, generate, &QPushButton::click);
    generate->setMinimumHeight(2 * em(this));
    auto* save =
        button("Export…", "Save the samples as a PNG grid, numbered frames, a GIF or .npy.");

    auto* form = new QFormLayout;
    form->addRow("Sampler", m_sampler);
    form->addRow("Steps", m_steps);
    form->addRow("Draw every", m_every);
    form->addRow("Guidance", m_guidance);
    form->addRow("Seed", row({{m_seed, 1}, m_keepSeed}));
    form->addRow("Brightness", brightness);
    setLayout(column(
        {generate, row({{headingLabel("Classes"), 1}, all, none}), {m_classes, 1}, form, save}));

    connect(m_sampler, &QComboBox::currentIndexChanged, this, &SamplingPanel::chooseSampler);
    connect(brightness, &QSlider::valueChanged, this, &SamplingPanel::brightnessChanged);
    connect(generate, &QPushButton::clicked, this, &SamplingPanel::generateRequested);
    connect(save, &QPushButton::clicked, this, &SamplingPanel::exportRequested);
    chooseSampler();
}

void SamplingPanel::chooseSampler()
{
    const auto chosen = samplerTitles.at(m_sampler->currentText().toStdString());
    const bool ddpm = chosen == SamplerKind::Ddpm;
    m_steps->setValue(m_quick.stepsFor(chosen));
    m_every->setValue(ddpm ? ddpmFrameGap : std::max(1, m_steps->value() / 8));
}

SampleRequest SamplingPanel::nextRequest()
{
    if (!m_keepSeed->isChecked() && m_seed->value() == m_lastSeed) {
        m_seed->stepUp();
    }
    m_lastSeed = m_seed->value();
    std::vector<int> ticked;
    for (int i = 0; i < m_classes->count(); ++i) {
        if (m_classes->item(i)->checkState() == Qt::Checked) {
            ticked.push_back(i);
        }
    }
    return {ticked.empty() ? ticked : cycledLabels(gridImages, ticked),
            samplerTitles.at(m_sampler->currentText().toStdString()), m_steps->value(),
            m_guidance->value(), static_cast<std::uint64_t>(m_lastSeed)};
}

} // namespace vitrine
