#include "tests/support/tensor_checks.h"

#include <hwy/highway.h>

namespace vitrine {
namespace {

std::vector<Tensor> outputsAndGradients(const Operation& operation,
                                        const std::vector<Tensor>& inputs)
{
    auto results = operation();
    const auto generator = torchGenerator(randomFor(0, Stream::Data));
    auto total = at::zeros({}, results.front().options());
    for (const auto& output : results) {
        total = total + (output * at::randn(output.sizes(), generator, output.options())).sum();
    }
    total.backward();
    for (const auto& input : inputs) {
        results.push_back(std::exchange(input.mutable_grad(), Tensor()));
    }
    return results;
}

} // namespace

double relativeError(const Tensor& found, const Tensor& expected)
{
    if (found.sizes() != expected.sizes()) {
        return INFINITY;
    }
    return ((found - expected).abs().max() / (expected.abs().max() + 1e-30)).item<double>();
}

void onEverySimdTarget(const std::function<void()>& body)
{
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        body();
    }
    hwy::SetSupportedTargetsForTest(0);
}

double worstDisagreement(const Operation& fused, const Operation& plain,
                         const std::vector<Tensor>& inputs)
{
    const auto expected = outputsAndGradients(plain, inputs);
    double worst = 0;
    onEverySimdTarget([&] {
        const auto found = outputsAndGradients(fused, inputs);
        for (std::size_t i = 0; i < expected.size(); ++i) {
            const double error = relativeError(found[i], expected[i]);
            worst = std::isnan(error) ? INFINITY : std::max(worst, error);
        }
    });
    return worst;
}

Tensor randomLeaf(at::IntArrayRef shape, at::ScalarType type)
{
    static const auto generator = torchGenerator(randomFor(1, Stream::Data));
    return at::randn(shape, generator, type).requires_grad_(true);
}

} // namespace vitrine
