#include "core/kan_model/spline_layer.h"

#include "core/kan/spline_kernel.h"
#include "core/nn/autograd.h"

namespace vitrine {
namespace {

template <class T>
SplineLayerView<T> viewOf(const SplineTensors& layer)
{
    return {layer.shape,
            sizeOf(layer.coef, 0),
            sizeOf(layer.coef, 2),
            dataOf<T>(layer.knots),
            dataOf<T>(layer.coef),
            dataOf<T>(layer.baseScale),
            dataOf<T>(layer.splineScale),
            dataOf<T>(layer.mask)};
}

template <class Body>
void withScalarOf(const Tensor& tensor, Body body)
{
    tensor.scalar_type() == at::kDouble ? body(0.0) : body(0.0F);
}

struct FusedSplines : torch::autograd::Function<FusedSplines> {
    static variable_list forward(AutogradContext* context, const Tensor& x, const Tensor& coef,
                                 const Tensor& baseScale, const Tensor& splineScale,
                                 const SplineTensors& rest, bool withMagnitude)
    {
        const auto& shape = rest.shape;
        const SplineTensors layer{shape, rest.knots, coef, baseScale, splineScale, rest.mask};
        const auto y = at::empty({x.size(0), coef.size(2)}, x.options());
        const auto magnitude = withMagnitude ? at::empty_like(baseScale) : Tensor();
        withScalarOf(x, [&]<class T>(T) {
            splineForward(
                {viewOf<T>(layer), sizeOf(x, 0), dataOf<T>(x), dataOf<T>(y), dataOf<T>(magnitude)});
        });
        context->save_for_backward({x, layer.knots, coef, baseScale, splineScale, layer.mask});
        context->saved_data["form"] =
            std::vector<std::int64_t>{shape.intervals, shape.order, static_cast<int>(shape.tails),
                                      static_cast<int>(shape.base)};
        return withMagnitude ? variable_list{y, magnitude} : variable_list{y};
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        const auto saved = context->get_saved_variables();
        const auto form = context->saved_data["form"].toIntVector();
        const SplineShape shape{static_cast<int>(form[0]), static_cast<int>(form[1]),
                                static_cast<Tails>(form[2]), static_cast<BaseFunction>(form[3])};
        const SplineTensors layer{shape, saved[1], saved[2], saved[3], saved[4], saved[5]};
        const auto& x = saved[0];
        const auto gradY = grads[0].contiguous();
        const auto gradMagnitude = grads.size() > 1 ? grads[1].contiguous() : Tensor();
        variable_list out{context->needs_input_grad(0) ? at::empty_like(x) : Tensor(),
                          at::empty_like(layer.coef),
                          at::empty_like(layer.baseScale),
                          at::empty_like(layer.splineScale),
                          {},
                          {}};
        withScalarOf(x, [&]<class T>(T) {
            splineBackward({viewOf<T>(layer), sizeOf(x, 0), dataOf<T>(x), dataOf<T>(gradY),
                            dataOf<T>(gradMagnitude), dataOf<T>(out[0]), dataOf<T>(out[1]),
                            dataOf<T>(out[2]), dataOf<T>(out[3])});
        });
        return out;
    }
};

/// Every basis function by the Cox-de Boor recursion. x: [batch, inputs] → [batch, inputs, bases]
Tensor denseBasis(const Tensor& x, const Tensor& knots, const SplineShape& shape)
{
    const int k = shape.order;
    const auto low = knots.narrow(1, 0, 1);
    const auto high = knots.narrow(1, -1, 1);
    const auto steps = at::arange(1, k + 1, knots.options()) * (high - low) / shape.intervals;
    const auto t = at::cat({low - steps.flip(1), knots, high + steps}, 1);

    const bool linearTails = shape.tails == Tails::Linear;
    const auto point = x.unsqueeze(2);
    // The tangent must not move with x, and at the last knot it is that of the last interval.
    const auto at = linearTails ? at::where((point >= low) & (point <= high), point,
                                            point.detach().clamp(low, high))
                                : point;
    auto cell = (at >= t).sum(2, true) - 1;
    if (linearTails) {
        cell = cell.clamp(k, k + shape.intervals - 1);
    }
    auto basis = (cell == at::arange(t.size(1) - 1, cell.options())).to(x.dtype());
    Tensor shares;
    for (int degree = 1; degree <= k; ++degree) {
        const auto left = t.slice(1, 0, -degree);
        const auto right = t.slice(1, degree);
        shares = basis / (right - left);
        basis = ((at - left) * shares).slice(2, 0, -1) + ((right - at) * shares).slice(2, 1);
    }
    return linearTails ? basis - k * shares.diff() * (point - at) : basis;
}

} // namespace

SplineOutput splineLayer(const Tensor& x, const SplineTensors& layer, bool withMagnitude)
{
    if (!x.is_cpu()) {
        return plainSplineLayer(x, layer, withMagnitude);
    }
    TORCH_CHECK(x.dim() == 2 && x.size(1) == layer.coef.size(0), "wrong number of inputs");
    const SplineTensors rest{layer.shape, layer.knots.contiguous(), {}, {},
                             {},          layer.mask.contiguous()};
    const auto out =
        FusedSplines::apply(x.contiguous(), layer.coef.contiguous(), layer.baseScale.contiguous(),
                            layer.splineScale.contiguous(), rest, withMagnitude);
    return {out[0], withMagnitude ? out[1] : Tensor()};
}

SplineOutput plainSplineLayer(const Tensor& x, const SplineTensors& layer, bool withMagnitude)
{
    const auto base = layer.shape.base == BaseFunction::Silu
                          ? at::silu(x)
                          : x * (layer.shape.base == BaseFunction::Identity ? 1 : 0);
    const auto features = at::cat({denseBasis(x, layer.knots, layer.shape), base.unsqueeze(2)}, 2);
    const auto weights =
        at::cat({layer.coef * layer.splineScale.unsqueeze(1), layer.baseScale.unsqueeze(1)}, 1) *
        layer.mask.unsqueeze(1);
    return {features.flatten(1).mm(weights.flatten(0, 1)),
            withMagnitude ? features.transpose(0, 1).bmm(weights).abs().mean(1) : Tensor()};
}

} // namespace vitrine
