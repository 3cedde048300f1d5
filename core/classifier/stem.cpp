#include "core/classifier/stem.h"

#include "core/classifier/image_classifier.h"
#include "core/classifier/pooled_convolution_kernel.h"
#include "core/nn/autograd.h"
#include "core/nn/linear.h"

namespace vitrine {
namespace {

constexpr int kernel = PooledConvolution::kernel;
constexpr int stride = PooledConvolution::stride;
constexpr int firstFilters = 8;
constexpr int secondFilters = 16;

PooledConvolution jobFor(const Tensor& pixels, const Tensor& out)
{
    return {{sizeOf(pixels, 1), sizeOf(pixels, 2), sizeOf(pixels, 3)},
            sizeOf(out, 0),
            sizeOf(out, 1),
            sizeOf(out, 2),
            sizeOf(out, 3),
            pixels.data_ptr<std::uint8_t>()};
}

struct FusedPooledConvolution : torch::autograd::Function<FusedPooledConvolution> {
    static Tensor forward(AutogradContext* context, const Tensor& pixels, const Tensor& weight,
                          const Tensor& bias, int height, int width)
    {
        auto out = at::empty({pixels.size(0), weight.size(0), height, width});
        const auto winners = at::empty(out.sizes(), at::kByte);
        pooledConvolutionForward(jobFor(pixels, out), dataOf(weight), dataOf(bias), dataOf(out),
                                 winners.data_ptr<std::uint8_t>());
        context->save_for_backward({pixels, winners});
        return out;
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        const auto saved = context->get_saved_variables();
        const auto gradOut = grads[0].contiguous();
        const auto job = jobFor(saved[0], gradOut);
        const auto gradWeight = at::empty({job.filters, job.input.channels, kernel, kernel});
        const auto gradBias = at::empty({job.filters});
        pooledConvolutionBackward(job, dataOf(gradOut), saved[1].data_ptr<std::uint8_t>(),
                                  dataOf(gradWeight), dataOf(gradBias));
        return {{}, gradWeight, gradBias, {}, {}};
    }
};

int afterConvolution(int side)
{
    return (side - kernel) / stride + 1;
}

/// How many inputs along a side a convolution with that many outputs reads.
int beforeConvolution(int side)
{
    return (side - 1) * stride + kernel;
}

} // namespace

Tensor pooledConvolution(const Tensor& pixels, const Tensor& weight, const Tensor& bias, int height,
                         int width)
{
    if (!pixels.is_cpu() || weight.size(0) % PooledConvolution::filterGroup != 0) {
        return plainPooledConvolution(pixels, weight, bias, height, width);
    }
    return FusedPooledConvolution::apply(pixels.contiguous(), weight.contiguous(), bias, height,
                                         width);
}

Tensor plainPooledConvolution(const Tensor& pixels, const Tensor& weight, const Tensor& bias,
                              int height, int width)
{
    const auto pooled = at::max_pool2d(at::conv2d(pixels / 255.0, weight, bias, stride), 2);
    return pooled.narrow(2, 0, height).narrow(3, 0, width).relu();
}

Stem::Stem(Weights weights, ImageShape shape, bool convolutions) : m_features(shape)
{
    if (!convolutions) {
        return;
    }
    if (std::min(shape.height, shape.width) < leastSideForConvolutions) {
        throw Error(
            "The convolutions need images of at least {0} × {0} pixels, and these are {1} × "
            "{2}. The presets kan and mlp take any size.",
            leastSideForConvolutions, shape.width, shape.height);
    }
    const auto sideOf = [](int side) { return afterConvolution(afterConvolution(side) / 2); };
    m_features = {secondFilters, sideOf(shape.height), sideOf(shape.width)};
    const auto add = [&](const std::string& name, int inputs, int filters) {
        const double bound = 1 / std::sqrt(inputs * kernel * kernel);
        weights.uniform(name + ".weight", {filters, inputs, kernel, kernel}, bound);
        weights.uniform(name + ".bias", {filters}, bound);
    };
    add("conv1", shape.channels, firstFilters);
    add("conv2", firstFilters, secondFilters);
    m_parameters = weights.parameters();
}

Tensor Stem::forward(const Tensor& pixels) const
{
    if (!isLearned()) {
        return pixels.flatten(1).to(at::kFloat).div_(255);
    }
    const auto pooled = pooledConvolution(
        pixels, m_parameters.at("conv1.weight"), m_parameters.at("conv1.bias"),
        beforeConvolution(m_features.height), beforeConvolution(m_features.width));
    const auto& weight = m_parameters.at("conv2.weight");
    const auto& bias = m_parameters.at("conv2.bias");
    // A convolution with a single output position is a matrix product, which starts far faster.
    return m_features.size() == secondFilters ? dense(pooled.flatten(1), weight.flatten(1), bias)
                                              : at::conv2d(pooled, weight, bias, stride).flatten(1);
}

int Stem::featureCount() const
{
    return m_features.size();
}

std::string Stem::featureName(int feature) const
{
    if (isLearned()) {
        return fmt::format("feature {}", feature + 1);
    }
    const int row = feature / m_features.width;
    const auto place = fmt::format("({}, {})", feature % m_features.width, row % m_features.height);
    constexpr std::array colours{"red ", "green ", "blue "};
    return (m_features.channels == 1 ? "pixel " : colours.at(row / m_features.height)) + place;
}

} // namespace vitrine
