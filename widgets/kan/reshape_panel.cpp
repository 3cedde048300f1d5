#include "widgets/kan/reshape_panel.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {

ReshapePanel::ReshapePanel(bool canRefit)
{
    const auto action = [this](const QString& text, const QString& tooltip, auto emitter) {
        auto* made = button(text, tooltip);
        connect(made, &QPushButton::clicked, this, emitter);
        return Cell(made, 1);
    };
    setLayout(column({
        headingLabel("Make it a formula"),
        row({action("Snap all edges",
                    "Replace every spline with the simplest function that fits it.",
                    &ReshapePanel::snapRequested),
             action("Refit", "Fit every constant and spline together.",
                    &ReshapePanel::refitRequested)}),
        headingLabel("Give it more room"),
        mutedLabel("These leave the predictions as they are; train afterwards."),
        row({action("Refine grids", "Double the pieces of every spline.",
                    &ReshapePanel::refineRequested),
             action("Update grids", "Move the knots to where the inputs now are.",
                    &ReshapePanel::gridUpdateRequested)}),
        row({action("Add node", "Add a sum to the last hidden layer.",
                    [this] { emit nodeRequested(false); }),
             action("Add product", "Add a product of two sums to the last hidden layer.",
                    [this] { emit nodeRequested(true); })}),
        row({action("Add layer", "Add a layer at the end that passes each output through.",
                    &ReshapePanel::layerRequested)}),
    }));
    findChild<QPushButton*>("Refit")->setVisible(canRefit);
}

} // namespace vitrine
