#include "core/nn/image_layers.h"

#include "core/nn/autograd.h"
#include "core/nn/linear.h"
#include "core/nn/norm_kernel.h"
#include "core/nn/winograd_kernel.h"

namespace vitrine {
namespace {

struct FusedConvolution : torch::autograd::Function<FusedConvolution> {
    static ConvolutionSize sizeFor(const Tensor& x, const Tensor& weight)
    {
        TORCH_CHECK(x.size(3) == weight.size(2), "wrong number of channels");
        return {sizeOf(x, 0), sizeOf(x, 1), sizeOf(x, 2), sizeOf(x, 3), sizeOf(weight, 3)};
    }

    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight,
                          const std::optional<Tensor>& bias, const std::optional<Tensor>& addend)
    {
        auto y = at::empty({x.size(0), x.size(1), x.size(2), weight.size(3)});
        winogradForward(sizeFor(x, weight), dataOf(x), dataOf(weight),
                        dataOf(bias.value_or(Tensor())), dataOf(addend.value_or(Tensor())),
                        dataOf(y));
        context->save_for_backward({x, weight});
        context->saved_data["biased"] = bias.has_value();
        context->saved_data["added"] = addend.has_value();
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        const auto saved = context->get_saved_variables();
        const auto size = sizeFor(saved[0], saved[1]);
        const auto gradY = grads[0].contiguous();
        Tensor gradX;
        if (context->needs_input_grad(0)) {
            gradX = at::empty_like(saved[0]);
            winogradInputGradient(size, dataOf(gradY), dataOf(saved[1]), dataOf(gradX));
        }
        const auto gradWeight = at::empty_like(saved[1]);
        const auto gradBias = at::empty({size.outputs});
        winogradWeightGradient(size, dataOf(saved[0]), dataOf(gradY), dataOf(gradWeight),
                               dataOf(gradBias));
        return {gradX, gradWeight, context->saved_data["biased"].toBool() ? gradBias : Tensor(),
                context->saved_data["added"].toBool() ? gradY : Tensor()};
    }
};

struct FusedNorm : torch::autograd::Function<FusedNorm> {
    static NormSize sizeFor(const Tensor& x, std::int64_t groups)
    {
        return {sizeOf(x, 0), sizeOf(x, 1) * sizeOf(x, 2), sizeOf(x, 3), static_cast<int>(groups)};
    }

    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& modulation,
                          int groups)
    {
        TORCH_CHECK(x.size(3) % groups == 0 && modulation.numel() == 2 * x.size(0) * x.size(3));
        auto y = at::empty_like(x);
        const auto moments = at::empty_like(modulation);
        modulatedNormForward(sizeFor(x, groups), dataOf(x), dataOf(modulation), dataOf(y),
                             dataOf(moments));
        context->save_for_backward({x, modulation, moments});
        context->saved_data["groups"] = groups;
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        const auto saved = context->get_saved_variables();
        const auto gradY = grads[0].contiguous();
        const auto gradX = at::empty_like(saved[0]);
        const auto gradModulation = at::empty_like(saved[1]);
        modulatedNormBackward(sizeFor(saved[0], context->saved_data["groups"].toInt()),
                              dataOf(saved[0]), dataOf(saved[1]), dataOf(saved[2]), dataOf(gradY),
                              dataOf(gradX), dataOf(gradModulation));
        return {gradX, gradModulation, {}};
    }
};

/// With one output, vectors that run across the outputs would be nearly empty. So each pixel meets
/// all nine taps in one product, and the nine planes are shifted and added.
Tensor convolveToOneChannel(const Tensor& x, const Tensor& weight)
{
    const auto planes = dense(x, weight.view({9, -1})).permute({0, 3, 1, 2});
    const auto sides = x.sizes().slice(1, 2);
    return at::col2im(planes.flip(1).flatten(2), sides, {3, 3}, {1, 1}, {1, 1}, {1, 1})
        .permute({0, 2, 3, 1});
}

} // namespace

Tensor convolve3x3(const Tensor& x, const Tensor& weight, const Tensor& bias, const Tensor& addend)
{
    if (!suitsKernels(x)) {
        return plainConvolve3x3(x, weight, bias, addend);
    }
    if (weight.size(3) == 1 && weight.size(2) >= 32 && !bias.defined() && !addend.defined()) {
        return convolveToOneChannel(x.contiguous(), weight.contiguous());
    }
    return FusedConvolution::apply(x.contiguous(), weight.contiguous(), contiguousIfDefined(bias),
                                   contiguousIfDefined(addend));
}

Tensor plainConvolve3x3(const Tensor& x, const Tensor& weight, const Tensor& bias,
                        const Tensor& addend)
{
    const auto y = at::conv2d(x.permute({0, 3, 1, 2}), weight.permute({3, 2, 0, 1}), bias, 1, 1)
                       .permute({0, 2, 3, 1});
    return addend.defined() ? y + addend : y;
}

Tensor modulatedNorm(const Tensor& x, const Tensor& modulation, int groups)
{
    return suitsKernels(x) ? FusedNorm::apply(x.contiguous(), modulation.contiguous(), groups)
                           : plainModulatedNorm(x, modulation, groups);
}

Tensor plainModulatedNorm(const Tensor& x, const Tensor& modulation, int groups)
{
    const auto normal = at::group_norm(x.permute({0, 3, 1, 2}), groups, {}, {}, groupNormEpsilon)
                            .permute({0, 2, 3, 1});
    const auto parts = modulation.unsqueeze(1).unsqueeze(1).chunk(2, 3);
    return at::silu(normal * (1 + parts[0]) + parts[1]);
}

Tensor foldPixels(const Tensor& x)
{
    const auto [batch, height, width] = std::tuple(x.size(0), x.size(1) / 2, x.size(2) / 2);
    return x.reshape({batch, height, 2, width, -1})
        .transpose(2, 3)
        .reshape({batch, height, width, -1});
}

Tensor unfoldPixels(const Tensor& x)
{
    const auto [batch, height, width] = std::tuple(x.size(0), x.size(1), x.size(2));
    return x.reshape({batch, height, width, 2, -1})
        .transpose(2, 3)
        .reshape({batch, 2 * height, 2 * width, -1});
}

Convolution3x3::Convolution3x3(Weights& weights, const std::string& name, int inputs, int outputs,
                               double gain)
    : weight(weights.uniform(name + ".weight", {3, 3, inputs, outputs},
                             gain / std::sqrt(3.0 * inputs))),
      bias(weights.constant(name + ".bias", {outputs}, 0))
{
}

} // namespace vitrine
