#include "core/kan_model/network_state.h"

#include "core/base/error.h"
#include "core/kan_model/kan_settings.h"
#include "core/storage/json_by_name.h"

namespace vitrine {

VITRINE_JSON_BY_NAME(Tails, tailsNames)
VITRINE_JSON_BY_NAME(BaseFunction, baseFunctionNames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SplineShape, intervals, order, tails, base)

namespace {

std::string nameOf(int layer, const char* part)
{
    return fmt::format("kan.{}.{}", layer, part);
}

void check(bool condition, const char* part)
{
    if (!condition) {
        throw Error("The network's {} are inconsistent.", part);
    }
}

KanLayer loadLayer(const Json& json, const Arrays& arrays, int index, int inputs)
{
    KanLayer layer;
    layer.shape = json.at("shape");
    layer.arity = json.at("arity").get<std::vector<int>>();
    const auto& shape = layer.shape;
    check(shape.order >= 1 && shape.order <= maxSplineOrder && shape.intervals >= 1 &&
              shape.intervals <= maxSplineIntervals,
          "spline sizes");
    check(!layer.arity.empty() && std::ranges::min(layer.arity) >= 1 &&
              std::ranges::max(layer.arity) <= 64,
          "nodes");
    const int sums = layer.firstSum(layer.nodes());
    const auto load = [&](const char* part, std::int64_t rows, int columns) {
        auto matrix = toMatrix(arrayNamed(arrays, nameOf(index, part)));
        check(matrix.rows == rows && matrix.columns == columns, "tensor shapes");
        return matrix;
    };
    layer.knots = load("knots", inputs, shape.knots());
    layer.coef = load("coef", std::int64_t(inputs) * shape.bases(), sums);
    layer.baseScale = load("base_scale", inputs, sums);
    layer.splineScale = load("spline_scale", inputs, sums);
    layer.mask = load("mask", inputs, sums);
    layer.bias = load("bias", 1, sums).values;
    const auto& edges = json.at("symbolic");
    const auto constants = load("constants", std::ssize(edges), 4);
    for (int e = 0; e < constants.rows; ++e) {
        const int input = edges.at(e).at("input");
        const int sum = edges.at(e).at("output");
        check(input >= 0 && input < inputs && sum >= 0 && sum < sums, "symbolic edges");
        const double* p = constants.row(e);
        layer.fix(input, sum, {findFunction(edges.at(e).at("function")), p[0], p[1], p[2], p[3]});
    }
    return layer;
}

/// The shape is left unchecked, since a moment may have that of a tensor or of a Matrix.
void fill(std::vector<double>& values, const Array& array)
{
    check(array.type == ElementType::F64 && array.bytes.size() == values.size() * sizeof(double),
          "tensor shapes");
    array.bytes.copy(reinterpret_cast<char*>(values.data()), array.bytes.size());
}

} // namespace

void storeTrainedNumbers(const KanNetwork& network, Arrays& arrays, const std::string& prefix)
{
    for (int l = 0; l < network.depth(); ++l) {
        const auto& layer = network.layers[l];
        Matrix constants(static_cast<int>(layer.symbolic.size()), 4);
        for (int e = 0; const auto& [edge, curve] : layer.symbolic) {
            std::ranges::copy(std::array{curve.a, curve.b, curve.c, curve.d}, constants.row(e++));
        }
        Matrix bias(1, layer.sums());
        bias.values = layer.bias;
        arrays[prefix + nameOf(l, "coef")] = toArray(layer.coef);
        arrays[prefix + nameOf(l, "base_scale")] = toArray(layer.baseScale);
        arrays[prefix + nameOf(l, "spline_scale")] = toArray(layer.splineScale);
        arrays[prefix + nameOf(l, "bias")] = toArray(bias);
        arrays[prefix + nameOf(l, "constants")] = toArray(constants);
    }
}

KanNetwork withTrainedNumbers(KanNetwork network, const Arrays& arrays, const std::string& prefix)
{
    for (int l = 0; l < network.depth(); ++l) {
        auto& layer = network.layers[l];
        Matrix constants(static_cast<int>(layer.symbolic.size()), 4);
        for (const auto& [part, values] : {std::pair("coef", &layer.coef.values),
                                           {"base_scale", &layer.baseScale.values},
                                           {"spline_scale", &layer.splineScale.values},
                                           {"bias", &layer.bias},
                                           {"constants", &constants.values}}) {
            fill(*values, arrayNamed(arrays, prefix + nameOf(l, part)));
        }
        for (int e = 0; auto& [edge, curve] : layer.symbolic) {
            const double* p = constants.row(e++);
            curve = {curve.function, p[0], p[1], p[2], p[3]};
        }
    }
    return network;
}

void storeNetwork(const KanNetwork& network, ModelState& state)
{
    auto layers = Json::array();
    for (int l = 0; l < network.depth(); ++l) {
        const auto& layer = network.layers[l];
        auto edges = Json::array();
        for (const auto& [edge, curve] : layer.symbolic) {
            edges.push_back({{"input", edge.first},
                             {"output", edge.second},
                             {"function", curve.function->name}});
        }
        layers.push_back({{"shape", layer.shape}, {"arity", layer.arity}, {"symbolic", edges}});
        state.arrays[nameOf(l, "knots")] = toArray(layer.knots);
        state.arrays[nameOf(l, "mask")] = toArray(layer.mask);
    }
    storeTrainedNumbers(network, state.arrays, "");
    state.structure["kan"] = {{"sources", network.sources}, {"layers", layers}};
}

KanNetwork loadNetwork(const ModelState& state, int features, int outputs)
{
    const auto& json = state.structure.at("kan");
    KanNetwork network{json.at("sources").get<std::vector<int>>(), {}};
    check(!network.sources.empty() && std::ranges::min(network.sources) >= 0 &&
              std::ranges::max(network.sources) < features,
          "inputs");
    int width = static_cast<int>(network.sources.size());
    for (const auto& layer : json.at("layers")) {
        network.layers.push_back(loadLayer(layer, state.arrays, network.depth(), width));
        width = network.layers.back().nodes();
    }
    check(network.depth() > 0 && width == outputs, "outputs");
    return network;
}

} // namespace vitrine
