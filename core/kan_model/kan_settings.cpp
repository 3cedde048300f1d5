#include "core/kan_model/kan_settings.h"

#include "core/base/error.h"

namespace vitrine {

SettingSpecs kanSettings()
{
    using enum SettingSpec::Type;
    constexpr unsigned live = SettingSpec::Live;
    constexpr unsigned rare = SettingSpec::Rare;
    return {
        {"lambda", "Sparsity λ",
         "The weight of all the penalties. More of it silences more edges, which makes the network "
         "easier to prune and to read.",
         Number, "0", 0, 1000, live},
        {"grid", "Grid intervals", "How many polynomial pieces each spline has.", Integer, "5", 1,
         maxSplineIntervals},
        {"order", "Spline order", "The degree of each piece: 1 is linear, 3 is cubic.", Integer,
         "3", 1, maxSplineOrder, rare},
        {"products", "Product nodes",
         "How many nodes of each hidden layer multiply two sums instead of holding one.", Integer,
         "0", 0, 4096, rare},
        {"grid_update_every", "Grid update steps",
         "Every so many steps, the knots move to where the inputs now are. 0 leaves them in place.",
         Integer, "10", 0, 1e9, live | rare},
        {"grid_evenness", "Grid evenness",
         "1 spaces the knots evenly over the inputs; 0 puts them at the inputs' quantiles.", Number,
         "1", 0, 1, live | rare},
        {"grid_range", "Grid range", "Where the knots start out: the lowest, then the highest.",
         NumberList, "-1,1", -1e6, 1e6, rare},
        {"base", "Base function", "The fixed curve that each spline is added to.", Choice, "silu",
         0, 0, rare, baseFunctionNames.names()},
        {"tails", "Spline tails",
         "Beyond its grid, a spline fades to zero as in pykan, or goes on in a straight line.",
         Choice, "zero", 0, 0, rare, tailsNames.names()},
        {"lambda_l1", "L1 penalty", "Within λ, the weight of the edges' total magnitude.", Number,
         "1", 0, 1000, live | rare},
        {"lambda_entropy", "Entropy penalty",
         "Within λ, the weight of the entropy of the magnitudes: it favours a few strong edges.",
         Number, "2", 0, 1000, live | rare},
        {"lambda_coef", "Coefficient penalty",
         "Within λ, the weight of the spline coefficients' size.", Number, "0", 0, 1000,
         live | rare},
        {"lambda_coefdiff", "Roughness penalty",
         "Within λ, the weight of the differences between neighbouring coefficients.", Number, "0",
         0, 1000, live | rare},
        {"small_magnitude", "Small magnitude", "Edges weaker than this count as small.", Number,
         "1e-16", 0, 1000, live | rare},
        {"small_factor", "Small-edge factor", "How many times harder L1 presses on small edges.",
         Number, "1", 0, 1000, live | rare},
        {"train_base_scale", "Train base scales", "Off freezes the weight of the base function.",
         Flag, "true", 0, 0, live | rare},
        {"train_spline_scale", "Train spline scales", "Off freezes the weight of each spline.",
         Flag, "true", 0, 0, live | rare},
        {"train_bias", "Train biases", "Off freezes the constant that each sum adds.", Flag, "true",
         0, 0, live | rare},
    };
}

KanForm kanFormFrom(const Settings& settings)
{
    const auto range = settings.numbers("grid_range");
    if (range.size() != 2 || range[1] - range[0] < 1e-3) {
        throw Error(R"(The setting grid_range takes a low and a high end, like "-1,1", not "{}".)",
                    settings.text("grid_range"));
    }
    return {{settings.isAuto("grid") ? SplineShape().intervals : settings.integer("grid"),
             settings.integer("order"), tailsNames.at(settings.text("tails")),
             baseFunctionNames.at(settings.text("base"))},
            settings.integer("products"),
            {range[0], range[1]}};
}

KanTraining kanTrainingFrom(const Settings& settings)
{
    return {.penalties = {.lambda = settings.number("lambda"),
                          .l1 = settings.number("lambda_l1"),
                          .entropy = settings.number("lambda_entropy"),
                          .coef = settings.number("lambda_coef"),
                          .coefDiff = settings.number("lambda_coefdiff"),
                          .smallMagnitude = settings.number("small_magnitude"),
                          .smallFactor = settings.number("small_factor")},
            .gridUpdateEvery = settings.integer("grid_update_every"),
            .gridEvenness = settings.number("grid_evenness"),
            .trainsBaseScales = settings.flag("train_base_scale"),
            .trainsSplineScales = settings.flag("train_spline_scale"),
            .trainsBiases = settings.flag("train_bias")};
}

} // namespace vitrine
