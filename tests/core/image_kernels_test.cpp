#include "tests/support/tensor_checks.h"

#include "core/classifier/stem.h"
#include "core/nn/batch_norm.h"
#include "core/nn/cross_entropy.h"
#include "core/nn/image_layers.h"
#include "core/nn/linear.h"
#include "core/nn/optimiser.h"
#include "core/nn/tensor_pool.h"

using namespace vitrine;

namespace {

template <class Fused, class Plain, class... Arguments>
double disagreement(Fused fused, Plain plain, const std::vector<Tensor>& leaves,
                    const Arguments&... arguments)
{
    return worstDisagreement([&] { return std::vector{fused(arguments...)}; },
                             [&] { return std::vector{plain(arguments...)}; }, leaves);
}

} // namespace

class ImageKernelsTest : public Suite {
    Q_OBJECT
private slots:
    void crossEntropyMatchesItsTwin()
    {
        const auto logits = randomLeaf({4, 7});
        const std::vector labels{6, 0, 3, 3};
        VERIFY_AT_MOST(
            worstDisagreement(
                [&] { return std::vector{crossEntropy(40 * logits, labels)}; },
                [&] { return std::vector{at::cross_entropy_loss(40 * logits, toIndices(labels))}; },
                {logits}),
            1e-5);
    }

    void largeTensorsAreReusedOnlyOnceFreed()
    {
        emptyTensorPool();
        auto first = at::ones({10'000'000});
        const auto* place = first.data_ptr();
        const auto second = at::zeros({10'000'000});
        QCOMPARE(first.min().item<float>(), 1.0F);
        first.reset();
        QCOMPARE(at::empty({9'990'000}).data_ptr(), place);
    }

    void adamMatchesItsTwin()
    {
        const auto start = randomLeaf({20'011}).detach();
        const auto descend = [&](at::ScalarType type) {
            const auto x = start.to(type).clone().requires_grad_();
            Adam adam({{"x", x}}, nullptr, {});
            for (int step = 0; step < 5; ++step) {
                (3 * x).exp().sum().backward();
                adam.step(0.1);
            }
            return x.detach().to(at::kFloat);
        };
        onEverySimdTarget([&] {
            VERIFY_AT_MOST(relativeError(descend(at::kFloat), descend(at::kDouble)), 1e-5);
        });
    }

    void convolutionMatchesItsTwin()
    {
        for (const auto [batch, height, width, inputs, outputs] : {std::array{1, 1, 1, 1, 1},
                                                                   {3, 7, 7, 64, 64},
                                                                   {5, 14, 14, 4, 32},
                                                                   {2, 9, 4, 19, 5},
                                                                   {40, 2, 3, 33, 113}}) {
            const auto x = randomLeaf({batch, height, width, inputs});
            const auto weight = randomLeaf({3, 3, inputs, outputs});
            const auto bias = randomLeaf({outputs});
            const auto addend = randomLeaf({batch, height, width, outputs});
            VERIFY_AT_MOST(disagreement(convolve3x3, plainConvolve3x3, {x, weight, bias}, x, weight,
                                        bias, Tensor()),
                           1e-5);
            VERIFY_AT_MOST(disagreement(convolve3x3, plainConvolve3x3, {x, weight, bias, addend}, x,
                                        weight, bias, addend),
                           1e-5);
        }
    }

    void wideConvolutionMatchesItsTwin()
    {
        const auto x = randomLeaf({7, 15, 14, 67});
        const auto weight = randomLeaf({3, 3, 67, 65});
        const auto bias = randomLeaf({65});
        const auto addend = randomLeaf({7, 15, 14, 65});
        VERIFY_AT_MOST(disagreement(convolve3x3, plainConvolve3x3, {x, weight, bias, addend}, x,
                                    weight, bias, addend),
                       5e-5);
    }

    void convolutionToOneChannelMatchesItsTwin()
    {
        const auto x = randomLeaf({2, 5, 7, 40});
        const auto weight = randomLeaf({3, 3, 40, 1});
        VERIFY_AT_MOST(
            disagreement(convolve3x3, plainConvolve3x3, {x, weight}, x, weight, Tensor(), Tensor()),
            2e-5);
    }

    void modulatedNormMatchesItsTwin()
    {
        for (const auto [batch, side, channels, groups] :
             {std::array{1, 2, 3, 1}, {4, 7, 64, 8}, {3, 5, 24, 8}, {2, 14, 35, 7}}) {
            const auto x =
                (3 + randomLeaf({batch, side, side, channels}).detach()).requires_grad_(true);
            const auto modulation = randomLeaf({batch, 2 * channels});
            VERIFY_AT_MOST(disagreement(modulatedNorm, plainModulatedNorm, {x, modulation}, x,
                                        modulation, groups),
                           5e-5);
        }
    }

    void batchNormMatchesItsTwin()
    {
        for (const auto [batch, side, channels] : {std::array{2, 3, 1}, {5, 7, 64}, {3, 4, 35}}) {
            const auto x =
                (3 + randomLeaf({batch, side, side, channels}).detach()).requires_grad_(true);
            const auto addend = randomLeaf(x.sizes());
            const auto shift = randomLeaf({batch, channels});
            Weights weights(
                [](const auto&, at::IntArrayRef shape) { return randomLeaf(shape).detach().exp(); },
                at::kFloat);
            const BatchNorm norm(weights, "norm", channels);
            for (const bool training : {true, false}) {
                const auto through = [&](auto layer) {
                    return [&, layer] {
                        auto own = norm;
                        own.mean = norm.mean.clone();
                        own.variance = norm.variance.clone();
                        const auto y = layer(x, own, training, addend, shift);
                        return std::vector{y + own.mean + own.variance};
                    };
                };
                VERIFY_AT_MOST(worstDisagreement(through(leakyBatchNorm),
                                                 through(plainLeakyBatchNorm),
                                                 {x, norm.gain, norm.bias, addend, shift}),
                               5e-5);
            }
        }
    }

    void pooledConvolutionMatchesItsTwin()
    {
        for (const auto [batch, channels, side, outputSide] :
             {std::array{1, 1, 28, 5}, {37, 1, 28, 6}, {18, 3, 23, 5}, {2, 3, 64, 13}}) {
            const auto pixels =
                (randomLeaf({batch, channels, side, side + 1}).detach().sigmoid() * 255)
                    .to(at::kByte);
            const auto weight = randomLeaf({8, channels, 5, 5});
            const auto bias = randomLeaf({8});
            VERIFY_AT_MOST(disagreement(pooledConvolution, plainPooledConvolution, {weight, bias},
                                        pixels, weight, bias, outputSide, outputSide - 1),
                           2e-5);
        }
    }

    void denseLayerMatchesItsTwin()
    {
        const auto plain = [](const Tensor& x, const Tensor& w, const Tensor& b) {
            return at::linear(x, w, b);
        };
        for (const auto [rows, inputs, outputs] :
             {std::array{1, 1, 16}, {7, 200, 16}, {301, 48, 112}, {50, 130, 5}, {16, 16, 16}}) {
            const auto x = randomLeaf({2, rows, inputs});
            const auto weight = randomLeaf({outputs, inputs});
            const auto bias = randomLeaf({outputs});
            VERIFY_AT_MOST(disagreement(dense, plain, {x, weight, bias}, x, weight, bias), 1e-5);
            VERIFY_AT_MOST(disagreement(dense, plain, {x, weight}, x, weight, Tensor()), 1e-5);
        }
    }

    void unfoldingPixelsUndoesFolding()
    {
        const auto x = randomLeaf({2, 4, 6, 3});
        QCOMPARE(foldPixels(x).sizes().vec(), (Shape{2, 2, 3, 12}));
        QVERIFY(foldPixels(x)[1][1][2].equal(x[1].slice(0, 2, 4).slice(1, 4, 6).flatten()));
        QVERIFY(unfoldPixels(foldPixels(x)).equal(x));
    }

    void muonStepsAlongANearlyOrthogonalMatrix()
    {
        const auto weight = at::zeros({3, 3, 16, 32}).requires_grad_(true);
        weight.mutable_grad() = randomLeaf(weight.sizes()).detach() * at::logspace(0, 1, 32);
        Muon({{"weight", weight}}, nullptr).step(1);
        const auto singularValues = at::linalg_svdvals(weight.detach().view({-1, 32}));
        VERIFY_AT_MOST(0.6, singularValues.min().item<double>());
        VERIFY_AT_MOST(singularValues.max().item<double>(), 1.25);
    }
};

VITRINE_TEST_MAIN(ImageKernelsTest)
#include "image_kernels_test.moc"
