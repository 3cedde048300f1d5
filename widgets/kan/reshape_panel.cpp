#include "widgets/kan/reshape_panel.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {

ReshapePanel::ReshapePanel(bool canRefit)
{
    const auto action = [this](const QString& text, const QString& tooltip, auto emitter) {
        auto* made = button(text, tooltip);
        made->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // equal shares of a row
        connect(made, &QPushButton::clicked, this, emitter);
        return made;
    };
    auto* refit =
        action("Refit", "Fit every constant and spline together.", &ReshapePanel::refitRequested);
    setLayout(column({
        headingLabel("Make it a formula"),
        row({action("Snap all edges",
                    "Replace every spline with the simplest function that fits it.",
                    &ReshapePanel::snapRequested),
             refit}),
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
    refit->setVisible(canRefit);
}

} // namespace vitrine
