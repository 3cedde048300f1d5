#include "widgets/table/what_if_panel.h"

#include "core/base/text.h"
#include "core/table_models/predictions.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>

namespace vitrine {
namespace {

constexpr int mostEditors = 60;
/// A slider's notches from 0 to 100 span the training rows, and it reaches a little beyond them.
constexpr int notches = 100;
constexpr int beyond = 15;

} // namespace

WhatIfPanel::WhatIfPanel(const std::vector<ColumnCoding>& inputs)
    : m_prediction(named(headingLabel({}, 1.25), "Prediction")),
      m_warning(named(plainLabel({}, QPalette::BrightText), "Extrapolation"))
{
    auto* editors = column({});
    for (const auto& input : inputs) {
        const int index = static_cast<int>(m_values.size());
        m_values.push_back(input.usual);
        if (index < mostEditors) {
            editors->addLayout(input.isCategory() ? categoryEditor(input, index)
                                                  : numberEditor(input, index));
        }
    }
    if (inputs.size() > mostEditors) {
        editors->addWidget(mutedLabel("The other inputs stay at their usual values."));
    }
    editors->addStretch();
    m_warning->setMinimumHeight(2 * em(this));
    m_warning->setAlignment(Qt::AlignTop);
    setLayout(column({m_prediction, m_warning, {scrolling(panel(flush(editors))), 1}}));
}

QLayout* WhatIfPanel::numberEditor(const ColumnCoding& input, int index)
{
    const auto name = qt(input.name());
    const Interval scaled{input.axis.toModel(input.range.low),
                          input.axis.toModel(input.range.high)};
    auto* slider = named(new QSlider(Qt::Horizontal), name + " slider");
    auto* field = named(new QLineEdit, name + " value");
    slider->setRange(-beyond, notches + beyond);
    field->setFixedWidth(6 * em(this));
    const auto show = [=](double value) {
        const QSignalBlocker quiet(slider);
        const double share = (input.axis.toModel(value) - scaled.low) / scaled.span();
        slider->setValue(std::isfinite(share) ? qRound(notches * std::clamp(share, -1.0, 2.0))
                                              : -beyond);
        field->setText(QString::number(value, 'g', 6));
    };
    const auto change = [this, show, index](double value) {
        show(m_values[index] = value);
        emit valuesChanged();
    };
    show(input.usual);
    connect(slider, &QSlider::valueChanged, this, [=](int notch) {
        const double value = input.axis.toUser(scaled.at(1.0 * notch / notches));
        change(notch >= 0 && notch <= notches ? std::clamp(value, input.range.low, input.range.high)
                                              : value);
    });
    connect(field, &QLineEdit::editingFinished, this, [this, field, change, index] {
        change(parseNumber(trimmed(field->text().toStdString())).value_or(m_values[index]));
    });
    return column(
        {row({{plainLabel(input.unit.empty() ? name : name + " (" + qt(input.unit) + ')'), 1},
              field}),
         slider});
}

QLayout* WhatIfPanel::categoryEditor(const ColumnCoding& input, int index)
{
    auto* box = named(new QComboBox, qt(input.name()) + " value");
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->addItems(qt(input.levels));
    box->setCurrentIndex(static_cast<int>(input.usual));
    connect(box, &QComboBox::currentIndexChanged, this, [this, index](int level) {
        m_values[index] = level;
        emit valuesChanged();
    });
    return row({{plainLabel(qt(input.name())), 1}, {box, 1}});
}

void WhatIfPanel::setPrediction(const WhatIf& prediction)
{
    m_prediction->setText(qt(prediction.lines).join('\n'));
    m_warning->setText(prediction.outside.empty()
                           ? ""
                           : "A guess: no training row had such a value of " +
                                 qt(prediction.outside).join(", ") + ".");
}

} // namespace vitrine
