#include "tests/support/tensor_checks.h"

#include "core/kan_model/spline_layer.h"
#include "core/storage/safetensors.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

SplineTensors randomLayer(const SplineShape& shape, int inputs, int outputs, bool even,
                          at::ScalarType type)
{
    const auto gaps = even ? at::ones({inputs, shape.knots()}, type)
                           : randomLeaf({inputs, shape.knots()}, type).detach().abs() + 0.2;
    return {shape,
            gaps.cumsum(1) * (2.0 / shape.intervals) - 1.25,
            randomLeaf({inputs, shape.bases(), outputs}, type),
            randomLeaf({inputs, outputs}, type),
            randomLeaf({inputs, outputs}, type),
            (randomLeaf({inputs, outputs}) > -1.3).to(type)};
}

double disagreement(const Tensor& x, const SplineTensors& layer, bool withMagnitude)
{
    const auto through = [&](auto implementation) {
        return [&, implementation] {
            const auto [y, magnitude] = implementation(x, layer, withMagnitude);
            return withMagnitude ? std::vector{y, magnitude} : std::vector{y};
        };
    };
    std::vector inputs{layer.coef, layer.baseScale, layer.splineScale};
    if (x.requires_grad()) {
        inputs.push_back(x);
    }
    return worstDisagreement(through(splineLayer), through(plainSplineLayer), inputs);
}

} // namespace

class SplineLayerTest : public Suite {
    Q_OBJECT
private slots:
    void matchesPykanInOutputsAndGradients_data()
    {
        QTest::addColumn<QString>("knots");
        QTest::addColumn<bool>("fused");
        QTest::addColumn<bool>("precise");
        for (const char* knots : {"uniform.", "quantile."}) {
            for (const bool fused : {true, false}) {
                for (const bool precise : {true, false}) {
                    QTest::addRow("%s%s.%s", knots, fused ? "fused" : "plain",
                                  precise ? "64" : "32")
                        << knots << fused << precise;
                }
            }
        }
    }

    void matchesPykanInOutputsAndGradients()
    {
        QFETCH(QString, knots);
        QFETCH(bool, fused);
        QFETCH(bool, precise);
        SafetensorsFile golden(fixture("goldens/kan_layer.safetensors"));
        const auto get = [&](const char* name) {
            return toTensor(golden.read(knots.toStdString() + name))
                .to(precise ? at::kDouble : at::kFloat);
        };
        const auto leaf = [](const Tensor& tensor) {
            return tensor.contiguous().requires_grad_(true);
        };
        const double tolerance = precise ? 1e-12 : 2e-5;
        onEverySimdTarget([&] {
            const auto x = leaf(get("x"));
            const SplineTensors layer{{},
                                      get("grid"),
                                      leaf(get("coef").mT()),
                                      leaf(get("scale_base")),
                                      leaf(get("scale_sp")),
                                      at::ones_like(get("scale_sp"))};
            const auto [y, magnitude] = (fused ? splineLayer : plainSplineLayer)(x, layer, true);
            (y * get("grad_y")).sum().backward();
            VERIFY_AT_MOST(relativeError(y, get("y")), tolerance);
            VERIFY_AT_MOST(relativeError(magnitude, get("edges").abs().mean(0).t()), tolerance);
            VERIFY_AT_MOST(relativeError(x.grad(), get("grad_x")), tolerance);
            VERIFY_AT_MOST(relativeError(layer.coef.grad().mT(), get("grad_coef")), tolerance);
            VERIFY_AT_MOST(relativeError(layer.baseScale.grad(), get("grad_scale_base")),
                           tolerance);
            VERIFY_AT_MOST(relativeError(layer.splineScale.grad(), get("grad_scale_sp")),
                           tolerance);
        });
    }

    void kernelMatchesItsTwinAtAwkwardSizes()
    {
        auto random = randomFor(3, Stream::Data);
        const auto pick = [&](std::vector<int> choices) {
            return choices[random() % choices.size()];
        };
        for (int trial = 0; trial < 80; ++trial) {
            const bool precise = trial % 2 == 0;
            const auto type = precise ? at::kDouble : at::kFloat;
            const SplineShape shape{pick({1, 2, 5, 11, 27, 60}), pick({1, 2, 3, 3, 3, 4, 7}),
                                    static_cast<Tails>(pick({0, 1})),
                                    static_cast<BaseFunction>(pick({0, 0, 1, 2}))};
            const int inputs = pick({1, 3, 17, 40});
            const auto layer =
                randomLayer(shape, inputs, pick({1, 7, 16, 33}), trial % 3 == 0, type);
            const auto x = (1.5 * randomLeaf({pick({1, 15, 257, 600}), inputs}, type).detach())
                               .requires_grad_(trial % 5 != 0);
            // In float, rounding can turn the sign of a tiny φ, and with it the slope of |φ|.
            VERIFY_AT_MOST(disagreement(x, layer, precise && trial % 4 == 0),
                           precise ? 1e-10 : 2e-4);
        }
    }

    void coarseKernelMatchesItsTwin()
    {
        for (const auto [intervals, rows, inputs, outputs] :
             {std::array{1, 1, 1, 1}, {5, 300, 23, 37}, {10, 128, 9, 16}, {3, 1000, 2, 5}}) {
            for (const auto tails : {Tails::Zero, Tails::Linear}) {
                const auto layer =
                    randomLayer({intervals, 3, tails}, inputs, outputs, false, at::kFloat);
                const auto x = (1.5 * randomLeaf({rows, inputs}).detach())
                                   .requires_grad_(tails == Tails::Zero);
                VERIFY_AT_MOST(disagreement(x, layer, false), 2e-4);
            }
        }
    }

    void kernelMatchesItsTwinOnKnotsAndFarOffTheGrid()
    {
        for (const auto tails : {Tails::Zero, Tails::Linear}) {
            for (const int order : {1, 2, 3}) {
                const auto layer = randomLayer({5, order, tails}, 4, 5, false, at::kDouble);
                const auto far =
                    at::tensor({-1e3, -40.0, 40.0, 1e3}, at::kDouble).view({4, 1}).expand({4, 4});
                VERIFY_AT_MOST(
                    disagreement(layer.knots.t().clone().requires_grad_(true), layer, true), 1e-10);
                VERIFY_AT_MOST(disagreement(far.clone().requires_grad_(true), layer, true), 1e-10);
            }
        }
    }

    void basisSumsToOneInsideTheGrid()
    {
        auto layer = randomLayer({7, 3, Tails::Zero, BaseFunction::Zero}, 1, 1, false, at::kDouble);
        layer.coef = at::ones_like(layer.coef);
        layer.splineScale = layer.mask = at::ones_like(layer.mask);
        const auto x =
            at::linspace(layer.knots.min().item(), layer.knots.max().item(), 101, at::kDouble)
                .view({-1, 1});
        VERIFY_AT_MOST(relativeError(splineLayer(x, layer, false).y, at::ones_like(x)), 1e-13);
    }

    void notANumberPassesThrough()
    {
        const auto layer = randomLayer({}, 2, 3, true, at::kFloat);
        onEverySimdTarget([&] {
            const auto y =
                splineLayer(at::tensor({NAN, 0.0F, 0.1F, 0.2F}).view({2, 2}), layer, false).y;
            QVERIFY(y[0].isnan().all().item<bool>());
            QVERIFY(y[1].isfinite().all().item<bool>());
        });
    }
};

VITRINE_TEST_MAIN(SplineLayerTest)
#include "spline_layer_test.moc"
