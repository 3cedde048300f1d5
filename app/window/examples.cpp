#include "app/window/examples.h"

#include "app/window/discovery_page.h"
#include "app/window/table_page.h"

namespace vitrine {
namespace {

struct Variant {
    QString title;
    std::string preset;
    SettingValues settings = {};
};

RunDocument& startTraining(Workspace& workspace, const DataSpec& data, const Variant& variant)
{
    auto& document =
        workspace.newRun({variant.preset, data, variant.settings}, variant.title).document();
    document.toggleTraining();
    return document;
}

Example training(ExampleCard card, const Variant& variant)
{
    return {std::move(card), [variant](Workspace& workspace, const DataSpec& images) {
                startTraining(workspace, images, variant);
            }};
}

Example formulaData(ExampleCard card, const std::string& formula)
{
    return {std::move(card),
            [data = dataAt("formula: " + formula)](Workspace& workspace, const DataSpec&) {
                startTraining(workspace, data,
                              {QString::fromStdString(sourceTitle(data.source)), "kan"});
            },
            false};
}

Example comparison(const ExampleCard& card, const QString& explanation,
                   const std::vector<Variant>& variants)
{
    return {card, [=](Workspace& workspace, const DataSpec& images) {
                QList<RunDocument*> documents;
                for (const auto& variant : variants) {
                    documents.append(&startTraining(workspace, images, variant));
                }
                workspace.compare(documents, card.title, explanation);
            }};
}

} // namespace

const std::vector<Example>& examples()
{
    const QString classify = "Classify images with a KAN";
    const QString fit = "Turn a table into a formula";
    const QString diffuse = "Draw with diffusion";
    static const std::vector<Example> all{
        training({classify, "Train a KAN live", "Watch every spline take shape while it learns.",
                  "network"},
                 {"conv-kan", "conv-kan"}),
        comparison({classify, "Four classifiers",
                    "An ordinary network against three KANs, on one plot.", "compare"},
                   "The same two convolutions feed an ordinary network, a KAN, a KAN whose grids "
                   "never move, and a KAN with a sparsity penalty.",
                   {{"conv-mlp", "conv-mlp"},
                    {"conv-kan", "conv-kan"},
                    {"conv-kan-fixed-grid", "conv-kan-fixed-grid"},
                    {"conv-kan-sparse", "conv-kan-sparse"}}),
        training({classify, "Prune a sparse KAN",
                  "Train with a penalty, then see how few edges it needs.", "prune"},
                 {"conv-kan-sparse", "conv-kan-sparse"}),
        training({classify, "A KAN on raw pixels",
                  "No convolutions: 25,000 splines, trained in seconds.", "pixels"},
                 {"kan", "kan"}),
        formulaData({fit, "exp(sin πx + y²)",
                     "Train, then prune and snap to get the exact formula back.", "formula"},
                    "f = exp(sin(pi*x) + y^2)"),
        formulaData(
            {fit, "A noisy power law", "The range of a projectile, from measurements with errors.",
             "formula"},
            "range = speed^2 * sin(2*angle) / 9.81; speed = 2..40; angle = 0.1..1.4; noise = 0.01"),
        {{fit, "Find a law in one click", "Relativistic momentum, recovered from a thousand rows.",
          "search"},
         [](Workspace& workspace, const DataSpec&) {
             findFormula(
                 workspace,
                 {"kan",
                  dataAt("formula: p = m*v/sqrt(1 - v^2/c^2); m = 1..5; v = 0.5..2.5; c = 3..6")});
         },
         false},
        {{fit, "Your own formula",
          "Type a formula, ranges and noise, and see if it can be found again.", "table"},
         [](Workspace& workspace, const DataSpec&) {
             openTable(
                 workspace,
                 dataAt(
                     "formula: z = sqrt(x^2 + y^2); x = -2..2; y = 1..3; rows = 1000; noise = 0"));
         },
         false},
        {{diffuse, "Watch digits emerge", "A trained model turns noise into digits, step by step.",
          "sparkle"},
         [](Workspace& workspace, const DataSpec&) {
             workspace.openBundled(":/models/digits.vitrine", "Digits");
         },
         false},
        training({diffuse, "Train a diffusion model",
                  "Its samples sharpen from noise in half a minute.", "image"},
                 {"diffusion", "diffusion"}),
    };
    return all;
}

} // namespace vitrine
