#include "core/attention/spatial_transformer.h"
#include "core/bench/bench.h"
#include "core/kan_model/spline_layer.h"

namespace vitrine {
namespace {

Weights freshWeights(Device device)
{
    return {nullptr, randomFor(0, Stream::Weights), optionsOn(device)};
}

/// A GPU works in the background until one of its results is read.
void waitFor(const Tensor& result)
{
    if (!result.is_cpu()) {
        result.flatten()[0].item();
    }
}

Trial kanLayerTrial(Device device, int batch, int inputs, int outputs, int grid)
{
    auto weights = freshWeights(device);
    const SplineShape shape{grid};
    const auto x = weights.uniform("x", {batch, inputs}, 1);
    const SplineTensors layer{shape,
                              at::linspace(-1, 1, shape.knots(), x.options()).repeat({inputs, 1}),
                              weights.normal("coef", {inputs, shape.bases(), outputs}, 0.1),
                              weights.normal("base", {inputs, outputs}, 0.1),
                              weights.constant("spline", {inputs, outputs}, 1),
                              at::ones({inputs, outputs}, x.options())};
    const auto gradY = at::ones({batch, outputs}, x.options());
    // The live basis functions and the base function: forward, and for each of two gradients.
    const double operations = 3 * 2.0 * (shape.order + 2) * batch * inputs * outputs;
    return timed(
        [=] {
            for (const auto& [name, leaf] : weights.parameters()) {
                leaf.mutable_grad().reset();
            }
            splineLayer(x, layer, false).y.backward(gradY);
            waitFor(x.grad());
        },
        operations);
}

Trial transformerTrial(Device device, int batch, int channels, int side)
{
    constexpr int tokens = 77;
    constexpr int contextWidth = 768;
    auto weights = freshWeights(device);
    const auto block = std::make_shared<SpatialTransformer>(
        weights, "", TransformerSize{channels, 8, 1, contextWidth});
    const auto x = weights.normal("x", {batch, side, side, channels}, 1);
    const auto context = weights.normal("context", {batch, tokens, contextWidth}, 1);
    const double length = side * side;
    const double products =
        20 * length * channels + 2.0 * tokens * contextWidth + 2 * length * (length + tokens);
    return timed(
        [=] {
            const at::NoGradGuard noGrad;
            waitFor((*block)(x, context));
        },
        2 * products * batch * channels);
}

} // namespace

Trial matrixProductTrial(Device device)
{
    constexpr int side = 2048;
    const auto a = freshWeights(device).normal("a", {side, side}, 1).detach();
    return timed([a, product = at::empty_like(a)]() mutable { waitFor(at::mm_out(product, a, a)); },
                 2 * std::pow(side, 3));
}

BenchJobs layerJobs(const BenchSetup& setup)
{
    BenchJobs jobs;
    for (const auto [batch, inputs, outputs, grid] : {std::array{1000, 2, 5, 5},
                                                      {128, 16, 20, 5},
                                                      {128, 784, 32, 5},
                                                      {128, 784, 320, 5},
                                                      {1024, 256, 256, 5},
                                                      {1024, 256, 256, 3},
                                                      {1024, 256, 256, 20},
                                                      {1024, 256, 256, 100}}) {
        jobs.push_back(
            {fmt::format("kan-layer/{}x{}x{}/grid{}", batch, inputs, outputs, grid),
             std::bind_front(kanLayerTrial, setup.device, batch, inputs, outputs, grid)});
    }
    for (const auto [batch, channels, side] :
         {std::array{1, 320, 64}, {2, 640, 32}, {2, 1280, 16}}) {
        jobs.push_back({fmt::format("transformer/{}x{}x{}", batch, channels, side),
                        std::bind_front(transformerTrial, setup.device, batch, channels, side)});
    }
    return jobs;
}

} // namespace vitrine
