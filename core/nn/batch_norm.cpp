#include "core/nn/batch_norm.h"

#include "core/nn/autograd.h"
#include "core/nn/batch_norm_kernel.h"

namespace vitrine {
namespace {

constexpr double momentum = 0.1;
constexpr double epsilon = 1e-5;

ChannelJob jobFor(const Tensor& x, const Tensor& mean = {}, const Tensor& scale = {},
                  const Tensor& bias = {})
{
    return {sizeOf(x, 0), sizeOf(x, 1) * sizeOf(x, 2),
            sizeOf(x, 3), dataOf(x),
            dataOf(mean), dataOf(scale),
            dataOf(bias)};
}

double pixelsIn(const Tensor& x)
{
    return static_cast<double>(x.size(0) * x.size(1) * x.size(2));
}

/// The mean and the variance of each channel over the batch. Moves the running ones towards them.
std::pair<Tensor, Tensor> batchMoments(const Tensor& x, const BatchNorm& norm)
{
    const auto means = at::empty({x.size(0), x.size(3)});
    const auto variances = at::empty_like(means);
    imageMoments(jobFor(x), dataOf(means), dataOf(variances));
    const auto mean = means.mean(0);
    const auto variance = (variances + (means - mean).square()).mean(0);
    norm.mean.lerp_(mean, momentum);
    norm.variance.lerp_(variance * (pixelsIn(x) / std::max(1.0, pixelsIn(x) - 1)), momentum);
    return {mean, variance};
}

struct FusedBatchNorm : torch::autograd::Function<FusedBatchNorm> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& gain,
                          const Tensor& bias, const std::optional<Tensor>& addend,
                          const std::optional<Tensor>& shift, const BatchNorm* norm, bool training)
    {
        const auto [mean, variance] =
            training ? batchMoments(x, *norm) : std::pair(norm->mean, norm->variance);
        const auto inverse = (variance + epsilon).rsqrt_();
        const auto scale = gain * inverse;
        auto y = at::empty_like(x);
        leakyNormForward(jobFor(x, mean, scale, bias), dataOf(addend.value_or(Tensor())),
                         dataOf(shift.value_or(Tensor())), dataOf(y));
        context->save_for_backward({x, mean, scale, bias, inverse});
        context->saved_data["added"] = addend.has_value();
        context->saved_data["shifted"] = shift.has_value();
        context->saved_data["training"] = training;
        return y;
    }

    /// With g the gradient before the ReLU and c = x - mean, over the batch:
    /// ∂L/∂x = scale · (g - mean(g) - c · mean(g c) / variance)
    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        const auto saved = context->get_saved_variables();
        const auto& x = saved[0];
        const auto& inverse = saved[4];
        const auto job = jobFor(x, saved[1], saved[2], saved[3]);
        const auto gradY = grads[0].contiguous();
        const auto sums = at::empty({3, x.size(0), x.size(3)});
        leakyNormSums(job, dataOf(gradY), dataOf(sums));
        const auto gradBias = sums[0].sum(0);
        const auto gradGain = sums[1].sum(0) * inverse;

        const double share = context->saved_data["training"].toBool() ? 1 / pixelsIn(x) : 0;
        const auto level = gradBias * share;
        const auto tilt = gradGain * inverse * share;
        const auto gradX = at::empty_like(x);
        leakyNormBackward(job, dataOf(gradY), dataOf(level), dataOf(tilt), dataOf(gradX));
        return {gradX,
                gradGain,
                gradBias,
                context->saved_data["added"].toBool() ? gradY : Tensor(),
                context->saved_data["shifted"].toBool() ? sums[2] : Tensor(),
                {},
                {}};
    }
};

} // namespace

BatchNorm::BatchNorm(Weights& weights, const std::string& name, int channels)
    : gain(weights.constant(name + ".weight", {channels}, 1)),
      bias(weights.constant(name + ".bias", {channels}, 0)),
      mean(weights.statistic(name + ".running_mean", {channels}, 0)),
      variance(weights.statistic(name + ".running_var", {channels}, 1))
{
}

Tensor leakyBatchNorm(const Tensor& x, const BatchNorm& norm, bool training, const Tensor& addend,
                      const Tensor& shift)
{
    if (!suitsKernels(x)) {
        return plainLeakyBatchNorm(x, norm, training, addend, shift);
    }
    return FusedBatchNorm::apply(x.contiguous(), norm.gain, norm.bias, contiguousIfDefined(addend),
                                 contiguousIfDefined(shift), &norm, training);
}

Tensor plainLeakyBatchNorm(const Tensor& x, const BatchNorm& norm, bool training,
                           const Tensor& addend, const Tensor& shift)
{
    const auto normal = at::batch_norm(x.permute({0, 3, 1, 2}), norm.gain, norm.bias, norm.mean,
                                       norm.variance, training, momentum, epsilon,
                                       /*cudnn_enabled=*/true);
    auto y = at::leaky_relu(normal, leakySlope).permute({0, 2, 3, 1});
    y = addend.defined() ? y + addend : y;
    return shift.defined() ? y + shift.unsqueeze(1).unsqueeze(1) : y;
}

} // namespace vitrine
