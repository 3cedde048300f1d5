#include "widgets/kan/prune_panel.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr int notchesPerDecade = 20;

} // namespace

PrunePanel::PrunePanel()
    : m_parts(named(new QComboBox, "Pruned parts",
                    "Judge single edges, or whole hidden nodes or inputs.")),
      m_slider(named(new QSlider(Qt::Horizontal), "Prune threshold",
                     "Edges less important than this go. The diagram shows them in red.")),
      m_threshold(plainLabel()), m_preview(named(plainLabel(), "Prune preview")),
      m_apply(button("Prune", "Remove the red edges. Undo brings them back."))
{
    auto* automatic =
        button("Prune automatically", "Remove as much as the validation score allows.");
    for (const auto& name : prunedPartsNames.names()) {
        m_parts->addItem(qt(name));
    }
    m_slider->setRange(-4 * notchesPerDecade, notchesPerDecade / 2);
    m_slider->setValue(-3 * notchesPerDecade / 2);
    m_slider->setPageStep(notchesPerDecade / 2);
    setLayout(column({row({{headingLabel("Prune weak"), 1}, m_parts}), m_threshold, m_slider,
                      m_preview, row({m_apply, automatic})}));
    showThreshold();
    connect(m_slider, &QSlider::valueChanged, this, [this] {
        showThreshold();
        emit thresholdChanged();
    });
    connect(m_parts, &QComboBox::activated, this, &PrunePanel::thresholdChanged);
    connect(m_apply, &QPushButton::clicked, this,
            [this] { emit pruneRequested(threshold(), parts()); });
    connect(automatic, &QPushButton::clicked, this, [this] { emit pruneRequested(-1, parts()); });
}

double PrunePanel::threshold() const
{
    return std::pow(10, 1.0 * m_slider->value() / notchesPerDecade);
}

void PrunePanel::showThreshold()
{
    m_threshold->setText("Importance below " + QString::number(threshold(), 'g', 2));
}

void PrunePanel::setPreview(const PrunePreview& preview)
{
    m_preview->setText(QString("%1 of %2 edges go, leaving widths %3.\nValidation %4 → %5")
                           .arg(countText(preview.edgesBefore - preview.edgesAfter),
                                countText(preview.edgesBefore),
                                qt(fmt::format("{}", preview.widthsAfter)),
                                qt(preview.before.text()), qt(preview.after.number())));
    m_apply->setEnabled(preview.edgesAfter < preview.edgesBefore);
    m_apply->setToolTip(m_apply->isEnabled() ? "Remove the red edges. Undo brings them back."
                                             : "No edge is below this threshold.");
}

} // namespace vitrine
