#include "app/window/examples.h"

#include "app/window/judge_page.h"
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

Example bundled(ExampleCard card, const QString& model)
{
    return {std::move(card),
            [=](Workspace& workspace, const DataSpec&) {
                workspace.openBundled(bundledModels + model + ".vitrine");
            },
            false};
}

Example formulaData(ExampleCard card, const std::string& formula, const std::string& preset)
{
    return {std::move(card),
            [data = dataAt("formula: " + formula), preset](Workspace& workspace, const DataSpec&) {
                startTraining(workspace, data,
                              {QString::fromStdString(sourceTitle(data.source)), preset});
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

/// The compact U-Net under the reference's recipe: a linear schedule, sampled by plain DDPM.
Variant linearSchedule(const QString& title, const char* steps, const char* lastBeta,
                       SettingValues settings = {})
{
    settings.insert({{"schedule", "linear"},
                     {"timesteps", steps},
                     {"beta_end", lastBeta},
                     {"steps", "2000"},
                     {"focus", "false"},
                     {"label_dropout", "0"},
                     {"sampler", "ddpm"},
                     {"sample_steps", steps},
                     {"variance", "large"},
                     {"guidance", "1"},
                     {"clip", "false"}});
    return {title, "diffusion", settings};
}

} // namespace

const std::vector<Example>& examples()
{
    const QString classify = "Classify images with a KAN";
    const QString fit = "Turn a table into a formula";
    const QString diffuse = "Draw with diffusion";

    const QString experiment = "Experiment with diffusion";
    const QString attend = "Attend and align";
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
                    "f = exp(sin(pi*x) + y^2)", "kan"),
        formulaData(
            {fit, "A noisy power law", "The range of a projectile, from measurements with errors.",
             "formula"},
            "range = speed^2 * sin(2*angle) / 9.81; speed = 2..40; angle = 0.1..1.4; noise = 0.01",
            "formula"),
        formulaData({fit, "Find a law in one click",
                     "Relativistic momentum, recovered from a thousand rows.", "search"},
                    "p = m*v/sqrt(1 - v^2/c^2); m = 1..5; v = 0.5..2.5; c = 3..6", "formula"),
        {{fit, "Your own formula",
          "Type a formula, ranges and noise, and see if it can be found again.", "table"},
         [](Workspace& workspace, const DataSpec&) {
             openTable(
                 workspace,
                 dataAt(
                     "formula: z = sqrt(x^2 + y^2); x = -2..2; y = 1..3; rows = 1000; noise = 0"));
         },
         false},
        bundled({diffuse, "Watch digits emerge",
                 "A trained model turns noise into digits, step by step.", "sparkle"},
                "digits"),
        training({diffuse, "Train a diffusion model",
                  "Its samples sharpen from noise in half a minute.", "image"},
                 {"diffusion", "diffusion"}),

        {{diffuse, "The reference U-Net",
          "The published recipe, with an estimate of how long it takes.", "network"},
         [](Workspace& workspace, const DataSpec& images) {
             workspace.newRun({"diffusion-reference", images}, "diffusion-reference");
         }},
        comparison(
            {experiment, "How many steps?",
             "1,000 small steps of noise against 100, and against 10 large ones.", "compare"},
            "All three schedules end in noise. Fewer steps sample faster, and cost some detail.",
            {linearSchedule("1,000 steps", "1000", "0.01"),
             linearSchedule("100 steps", "100", "0.1"), linearSchedule("10 steps", "10", "0.999")}),
        comparison(
            {experiment, "A schedule that fails", "What happens when the last step is not noise.",
             "compare"},
            "With β up to 0.01, 100 steps leave ᾱ at 0.60. That model never sees pure noise, yet "
            "sampling starts from it.",
            {linearSchedule("β to 0.1", "100", "0.1"), linearSchedule("β to 0.01", "100", "0.01")}),
        comparison({experiment, "Does time matter?",
                    "A network that is told the noise level, against one that is not.", "compare"},
                   "Without the time embedding, the network has to guess how much noise to take "
                   "away. Raise the brightness to see what it leaves.",
                   {linearSchedule("With time", "100", "0.1", {{"prediction", "noise"}}),
                    linearSchedule("Without time", "100", "0.1",
                                   {{"prediction", "noise"}, {"time_embedding", "false"}})}),
        bundled({attend, "See where it attends",
                 "Point at a digit to see a transformer block at work.", "attention"},
                "attention"),
        training({attend, "Train with attention",
                  "A diffusion model that learns its class from context tokens.", "network"},
                 {"diffusion with attention",
                  "diffusion",
                  {{"attention", "transformer"}, {"steps", "1500"}}}),
        {{attend, "Judge and align",
          "Pick odd ones out, or bring people's picks, and teach a model.", "odd"},
         openJudging},
        {{attend, "Align a classifier", "A KAN learns a synthetic likeness, and still classifies.",
          "compare"},
         [](Workspace& workspace, const DataSpec& images) {
             startTraining(workspace, dataAt(syntheticJudgements),
                           {"align-classifier", "align-classifier", {{"images", images.source}}});
         }},
    };
    return all;
}

} // namespace vitrine
