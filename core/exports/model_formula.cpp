#include "core/exports/model_formula.h"

#include "core/base/error.h"
#include "core/exports/feature_names.h"
#include "core/formula/tidy.h"

namespace vitrine {
namespace {

constexpr int mostNodes = 6000;

std::vector<Expression> throughLayer(const KanLayer& layer, const std::vector<Expression>& inputs,
                                     int& splines)
{
    std::vector<std::vector<Expression>> terms(layer.sums());
    int size = 0;
    forLiveEdges(layer, [&](int i, int o) {
        size += 4 + inputs[i].nodeCount();
        if (size > mostNodes) {
            throw Error(
                "The formula is too long to read. Prune the network first, or export it as code.");
        }
        if (layer.kind(i, o) == EdgeKind::Spline) {
            // A spline can absorb the scaling of a lone variable, which so stays out of sight.
            const auto used = inputs[i].variables();
            terms[o].push_back({Expression::Kind::Spline,
                                0,
                                ++splines,
                                {used.size() == 1 ? variable(used[0]) : inputs[i]}});
            return;
        }
        terms[o].push_back(layer.symbolic.at({i, o}).of(inputs[i]));
    });
    std::vector<std::vector<Expression>> factors(layer.nodes());
    for (int o = 0; const int node : layer.nodeOfEachSum()) {
        terms[o].push_back(number(layer.bias[o]));
        factors[node].push_back(sum(std::move(terms[o++])));
    }
    std::vector<Expression> nodes(layer.nodes());
    std::ranges::transform(factors, nodes.begin(), [](const auto& some) { return product(some); });
    return nodes;
}

/// Rows spread over the training range, which stand in for the data.
Matrix typicalFeatures(const Encoding& encoding)
{
    constexpr int rows = 64;
    auto random = randomFor(0, Stream::Preview);
    Matrix values(rows, static_cast<int>(encoding.inputs.size()));
    for (std::size_t i = 0; i < values.values.size(); ++i) {
        const auto& input = encoding.inputs[i % values.columns];
        const Interval scaled{input.axis.toModel(input.range.low),
                              input.axis.toModel(input.range.high)};
        const double value = input.axis.toUser(scaled.at(randomUniform(random)));
        values.values[i] = input.isCategory() ? std::round(value) : value;
    }
    return encoding.features(values);
}

} // namespace

Matrix variablesFrom(Matrix features, const Encoding& encoding)
{
    const auto axes = encoding.featureAxes();
    for (std::size_t i = 0; i < features.values.size(); ++i) {
        features.values[i] = axes[i % axes.size()].toUser(features.values[i]);
    }
    return features;
}

ModelFormula formulaOf(const KanNetwork& network, const Encoding& encoding)
{
    ModelFormula formula{featureNames(encoding), {}, {}};
    const auto features = encoding.featureAxes();
    std::vector<Expression> nodes;
    for (const int f : network.sources) {
        const auto& axis = features[f];
        nodes.push_back(affine(1 / axis.scale,
                               axis.logarithmic ? call(Builtin::Log, variable(f)) : variable(f),
                               -axis.offset / axis.scale));
    }
    for (const auto& layer : network.layers) {
        nodes = throughLayer(layer, nodes, formula.splines);
    }
    const auto rows = variablesFrom(typicalFeatures(encoding), encoding);
    for (int k = 0; const auto& axis : encoding.outputAxes()) {
        auto output = affine(axis.scale, nodes[k++], axis.offset);
        output = axis.logarithmic ? call(Builtin::Exp, std::move(output)) : output;
        formula.outputs.push_back(encoding.classifies() ? "score of " + axis.name : axis.name);
        formula.expressions.push_back(formula.splines == 0 ? tidied(output, rows) : output);
    }
    return formula;
}

std::optional<ModelFormula> closedFormOf(const KanNetwork& network, const Encoding& encoding)
{
    ModelFormula formula;
    const bool isShort = succeeds([&] { formula = formulaOf(network, encoding); });
    return isShort && formula.splines == 0 ? std::optional(formula) : std::nullopt;
}

std::string ModelFormula::printed(Language language, int digits) const
{
    const bool latex = language == Language::Latex;
    const auto names = latex ? variables : quotedNames(variables);
    std::vector<std::string> lines;

    lines.reserve(outputs.size());
    for (std::size_t k = 0; k < outputs.size(); ++k) {
        lines.push_back((latex ? latexName(outputs[k]) : quotedNames({outputs[k]}).front()) +
                        " = " +
                        vitrine::printed(rounded(expressions[k], digits), language, names, digits));
    }
    return fmt::to_string(fmt::join(lines, latex ? " \\\\\n" : "\n"));
}

Scores roundedScores(const ModelFormula& formula, int digits, const Encoding& encoding,
                     const Examples& test)
{
    if (formula.splines > 0) {
        return {};
    }
    const auto variables = variablesFrom(test.features, encoding);
    Matrix values(variables.rows, static_cast<int>(formula.expressions.size()));
    for (int k = 0; k < values.columns; ++k) {
        values.setColumn(k, evaluate(rounded(formula.expressions[k], digits), variables));
    }
    return scoresOf("test", encoding, encoding.classifies() ? encoding.predictions(values) : values,
                    test.actual);
}

} // namespace vitrine
