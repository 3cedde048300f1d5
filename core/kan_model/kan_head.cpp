#include "core/kan_model/kan_head.h"

#include "core/kan/grid.h"
#include "core/kan/symbolic_training.h"
#include "core/kan_model/network_state.h"
#include "core/nn/autograd.h"

namespace vitrine {
namespace {

/// Applies functions[e] to column e. The functions are plain C++, so this runs on the CPU.
struct ApplyFunctions : torch::autograd::Function<ApplyFunctions> {
    static Tensor forward(AutogradContext* context, const Tensor& u, const Functions* functions)
    {
        auto values = toMatrix(u);
        auto slopes = values;
        for (int r = 0; r < values.rows; ++r) {
            for (int e = 0; e < values.columns; ++e) {
                const auto tangent = (*(*functions)[e])(values(r, e));
                values(r, e) = tangent.value;
                // One row beside a pole would swamp Adam's memory of the gradient's size.
                constexpr double steepest = 1e6;
                slopes(r, e) = std::clamp(tangent.slope, -steepest, steepest);
            }
        }
        context->saved_data["slopes"] = toTensor(slopes).to(u.options());
        return toTensor(values).to(u.options());
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        return {grads[0] * context->saved_data["slopes"].toTensor(), {}};
    }
};

Tensor multiplyFactors(const Tensor& sums, const std::vector<int>& arity)
{
    if (sums.size(1) == std::ssize(arity)) {
        return sums;
    }
    auto nodes = sums.split_with_sizes(std::vector<std::int64_t>(arity.begin(), arity.end()), 1);
    for (auto& node : nodes) {
        node = node.size(1) == 1 ? node : node.prod(1, true);
    }
    return at::cat(nodes, 1);
}

/// All but the factor λ.
Tensor layerPenalty(const SplineTensors& layer, const Tensor& magnitude, const Penalties& penalties)
{
    const auto span = layer.knots.narrow(1, -1, 1) - layer.knots.narrow(1, 0, 1);
    const auto size = magnitude / (span + Penalties::leastSpan);
    const auto total = size.sum();
    const auto share = size / (total + Penalties::leastTotal);
    auto l1 = total;
    if (penalties.smallFactor != 1) {
        l1 = l1 + (penalties.smallFactor - 1) * size.clamp_max(penalties.smallMagnitude).sum();
    }
    auto penalty =
        at::sub(penalties.l1 * l1, (share * (share + Penalties::leastShare).log2()).sum(),
                penalties.entropy);
    if (penalties.coef > 0) {
        penalty = penalty + penalties.coef * (layer.coef.abs().mean(1) * layer.mask).sum();
    }
    if (penalties.coefDiff > 0) {
        penalty =
            penalty + penalties.coefDiff * (layer.coef.diff(1, 1).abs().mean(1) * layer.mask).sum();
    }
    return penalty;
}

} // namespace

KanHead::KanHead(KanNetwork network, at::TensorOptions options, Features features,
                 const KanTraining& training)
    : m_structure(std::move(network)), m_features(features), m_training(training),
      m_sources(toIndices(m_structure.sources).to(options.device()))
{
    const auto trainable = [&](at::IntArrayRef shape) {
        return at::empty(shape, options).requires_grad_(true);
    };
    for (const auto& plain : m_structure.layers) {
        const int inputs = plain.inputs();
        const int sums = plain.sums();
        auto& layer = m_layers.emplace_back();
        layer.splines = {plain.shape,
                         at::empty({inputs, plain.shape.knots()}, options),
                         trainable({inputs, plain.shape.bases(), sums}),
                         trainable({inputs, sums}),
                         trainable({inputs, sums}),
                         toTensor(plain.mask).to(options)};
        layer.bias = trainable({sums});
        layer.constants = trainable({std::ssize(plain.symbolic), 4});
        std::vector<int> from;
        std::vector<int> to;
        for (const auto& [edge, curve] : plain.symbolic) {
            from.push_back(edge.first);
            to.push_back(edge.second);
            layer.functions.push_back(curve.function);
        }
        layer.symbolicInputs = toIndices(from).to(options.device());
        layer.symbolicSums = toIndices(to).to(options.device());
        assignLayer(static_cast<int>(m_layers.size()) - 1, plain);
    }
}

KanLayer KanHead::plainLayer(int index) const
{
    const auto& layer = m_layers[index];
    auto plain = m_structure.layers[index];
    plain.knots.values = toValues(layer.splines.knots);
    plain.coef.values = toValues(layer.splines.coef);
    plain.baseScale.values = toValues(layer.splines.baseScale);
    plain.splineScale.values = toValues(layer.splines.splineScale);
    plain.bias = toValues(layer.bias);
    const auto constants = toValues(layer.constants);
    const double* p = constants.data();
    for (auto& [edge, curve] : plain.symbolic) {
        curve = {curve.function, p[0], p[1], p[2], p[3]};
        p += 4;
    }
    return plain;
}

void KanHead::assignLayer(int index, const KanLayer& plain)
{
    const at::NoGradGuard noGrad;
    const auto copy = [](const Tensor& target, const std::vector<double>& values) {
        target.copy_(toTensor(values, target.sizes()));
    };
    const auto& layer = m_layers[index];
    copy(layer.splines.knots, plain.knots.values);
    copy(layer.splines.coef, plain.coef.values);
    copy(layer.splines.baseScale, plain.baseScale.values);
    copy(layer.splines.splineScale, plain.splineScale.values);
    copy(layer.bias, plain.bias);
    std::vector<double> constants;
    for (const auto& [edge, curve] : plain.symbolic) {
        constants.insert(constants.end(), {curve.a, curve.b, curve.c, curve.d});
    }
    copy(layer.constants, constants);
}

KanNetwork KanHead::network() const
{
    KanNetwork network{m_structure.sources, {}};
    for (int l = 0; l < m_structure.depth(); ++l) {
        network.layers.push_back(plainLayer(l));
    }
    return network;
}

Tensor KanHead::inputsFrom(const Tensor& features) const
{
    return features.size(1) == m_sources.size(0) ? features : features.index_select(1, m_sources);
}

SplineOutput KanHead::forwardLayer(int index, const Tensor& x, const KanTraining& training) const
{
    const auto& layer = m_layers[index];
    const auto unlessFrozen = [](const Tensor& part, bool isTrained) {
        return isTrained ? part : part.detach();
    };
    auto splines = layer.splines;
    splines.baseScale = unlessFrozen(splines.baseScale, training.trainsBaseScales);
    splines.splineScale = unlessFrozen(splines.splineScale, training.trainsSplineScales);
    auto out = splineLayer(x, splines, training.penalties.lambda > 0);
    out.y = out.y + unlessFrozen(layer.bias, training.trainsBiases);
    if (!layer.functions.empty()) {
        const auto p = layer.constants.unbind(1);
        const auto u = at::addcmul(p[1], p[0], x.index_select(1, layer.symbolicInputs));
        const auto phi = at::addcmul(p[3], p[2], ApplyFunctions::apply(u, &layer.functions));
        out.y = out.y.index_add(1, layer.symbolicSums, phi);
    }
    out.y = multiplyFactors(out.y, m_structure.layers[index].arity);
    return out;
}

Tensor KanHead::forward(const Tensor& features) const
{
    return forwardLayer(m_structure.depth() - 1, lastHidden(features), {}).y;
}

Tensor KanHead::lastHidden(const Tensor& features) const
{
    auto x = inputsFrom(features);
    for (int l = 0; l + 1 < m_structure.depth(); ++l) {
        x = forwardLayer(l, x, {}).y;
    }
    return x;
}

void KanHead::updateGrid(int index, const Tensor& x, double evenness)
{
    auto plain = plainLayer(index);
    placeGrid(plain, toMatrix(x), {0, evenness});
    assignLayer(index, plain);
}

void KanHead::prepareCurves(int index, const Tensor& x)
{
    const at::NoGradGuard noGrad;
    auto& layer = m_layers[index];
    const auto inputs = toMatrix(x.index_select(1, layer.symbolicInputs).t());
    auto constants = toMatrix(layer.constants);
    auto pace = constants;
    parallelFor(constants.rows, 64, [&](std::int64_t begin, std::int64_t end) {
        for (int e = static_cast<int>(begin); e < end; ++e) {
            const std::span batch(inputs.row(e), inputs.columns);
            double* p = constants.row(e);
            const auto curve = calmed({layer.functions[e], p[0], p[1], p[2], p[3]}, batch);
            std::ranges::copy(std::array{curve.a, curve.b, curve.c, curve.d}, p);
            std::ranges::copy(paceOfConstants(curve, batch), pace.row(e));
        }
    });
    layer.constantsBefore = toTensor(constants).to(x.options());
    layer.constants.copy_(layer.constantsBefore);
    layer.pace = toTensor(pace).to(x.options());
}

void KanHead::afterStep()
{
    const at::NoGradGuard noGrad;
    for (const auto& layer : m_layers) {
        if (layer.pace.defined()) {
            layer.constants.copy_(layer.constantsBefore.lerp(layer.constants, layer.pace));
        }
    }
}

Head::Result KanHead::forwardToTrain(const Tensor& features, std::int64_t step)
{
    Result result{inputsFrom(features), {}};
    for (int l = 0; l < m_structure.depth(); ++l) {
        if (m_training.updatesGridsAt(step) && (l > 0 || m_features == Features::Learned)) {
            updateGrid(l, result.outputs, m_training.gridEvenness);
        }
        if (!m_layers[l].functions.empty()) {
            prepareCurves(l, result.outputs);
        }
        const auto [y, magnitude] = forwardLayer(l, result.outputs, m_training);
        result.outputs = y;
        if (magnitude.defined()) {
            const auto penalty = layerPenalty(m_layers[l].splines, magnitude, m_training.penalties);
            result.penalty = l == 0 ? penalty : result.penalty + penalty;
        }
    }
    if (result.penalty.defined()) {
        result.penalty = result.penalty * m_training.penalties.lambda;
    }
    return result;
}

NamedTensors KanHead::parameters() const
{
    NamedTensors all;
    for (int l = 0; l < m_structure.depth(); ++l) {
        const auto& layer = m_layers[l];
        const auto prefix = fmt::format("kan.{}.", l);
        all[prefix + "coef"] = layer.splines.coef;
        all[prefix + "base_scale"] = layer.splines.baseScale;
        all[prefix + "spline_scale"] = layer.splines.splineScale;
        all[prefix + "bias"] = layer.bias;
        all[prefix + "constants"] = layer.constants;
    }
    return all;
}

void KanHead::save(ModelState& state) const
{
    storeNetwork(network(), state);
}

} // namespace vitrine
