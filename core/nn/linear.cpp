#include "core/nn/linear.h"

#include "core/nn/autograd.h"
#include "core/nn/product_kernel.h"

namespace vitrine {
namespace {

bool suitsKernel(const Tensor& a, std::int64_t depth, std::int64_t columns)
{
    // Of a product's three sizes, the two smaller must make a matrix that stays in the cache.
    constexpr std::int64_t mostElements = 1 << 17;
    return suitsKernels(a) && a.numel() > 0 && columns > 0 &&
           std::min(depth, a.numel() / depth) * columns <= mostElements &&
           depth * columns <= 8 * mostElements;
}

struct FusedDense : torch::autograd::Function<FusedDense> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight,
                          const std::optional<Tensor>& bias)
    {
        context->save_for_backward({x, weight});
        context->saved_data["biased"] = bias.has_value();
        return matrixProduct(x, weight.t(), bias.value_or(Tensor()));
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        const auto saved = context->get_saved_variables();
        const auto grad = grads[0].contiguous();
        return {context->needs_input_grad(0) ? matrixProduct(grad, saved[1]) : Tensor(),
                matrixProduct(grad.t(), saved[0]),
                context->saved_data["biased"].toBool() ? grad.sum(0) : Tensor()};
    }
};

} // namespace

Tensor matrixProduct(const Tensor& a, const Tensor& b, const Tensor& bias)
{
    if (!suitsKernel(a, b.size(0), b.size(1)) || a.size(1) != b.size(0)) {
        return bias.defined() ? at::addmm(bias, a, b) : at::mm(a, b);
    }
    const auto isTransposed = [](const Tensor& m) {
        return m.stride(0) == 1 && m.stride(1) == m.size(0);
    };
    const auto left = isTransposed(a) ? a : a.contiguous();
    const auto right = isTransposed(b) ? b : b.contiguous();
    auto c = at::empty({a.size(0), b.size(1)});
    multiplySmall({a.size(0), a.size(1), b.size(1), dataOf(left), isTransposed(a), dataOf(right),
                   isTransposed(b), dataOf(bias), dataOf(c)});
    return c;
}

Tensor dense(const Tensor& x, const Tensor& weight, const Tensor& bias)
{
    auto shape = x.sizes().vec();
    shape.back() = weight.size(0);
    if (suitsKernel(x, weight.size(1), weight.size(0))) {
        return FusedDense::apply(x.flatten(0, -2), weight, contiguousIfDefined(bias)).view(shape);
    }
    constexpr std::int64_t largeProduct = 50'000'000;
    if (suitsKernels(x) && at::hasMKLDNN() && x.numel() * weight.size(0) >= largeProduct) {
        // As a 1 × 1 convolution it goes to oneDNN, which, unlike MKL, is fast on AMD's CPUs too.
        const auto pixels = x.reshape({1, -1, 1, x.size(-1)}).permute({0, 3, 1, 2});
        return at::mkldnn_convolution(pixels, weight.unsqueeze(2).unsqueeze(3), bias, {0, 0},
                                      {1, 1}, {1, 1}, 1)
            .permute({0, 2, 3, 1})
            .reshape(shape);
    }
    return at::linear(x, weight, bias);
}

Tensor layerWeight(Weights& weights, const std::string& layer, at::IntArrayRef shape, double gain)
{
    const auto fanIn = static_cast<double>(c10::multiply_integers(shape.slice(1)));
    return weights.uniform(layer + ".weight", shape, gain / std::sqrt(fanIn));
}

Linear::Linear(Weights& weights, const std::string& name, int inputs, int outputs, double gain,
               Stored stored)
    : weight(layerWeight(weights, name,
                         stored == Stored::AsMatrix ? Shape{outputs, inputs}
                                                    : Shape{outputs, inputs, 1, 1},
                         gain)),
      bias(weights.uniform(name + ".bias", {outputs}, gain / std::sqrt(inputs)))
{
    if (weights.isFrozen() && stored == Stored::AsMatrix) {
        weight = weight.detach().t().contiguous().t(); // as the product reads it
    }
}

} // namespace vitrine
