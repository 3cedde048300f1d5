#include "core/table_kan/pass.h"

#include "core/kan/network_jacobian.h"
#include "core/kan/reshaping.h"
#include "core/kan/symbolic_training.h"
#include "core/table_kan/penalty.h"

#include <utility>

namespace vitrine {
namespace {

double baseAtOne(const SplineShape& shape)
{
    return shape.base == BaseFunction::Silu ? 1 / (1 + std::exp(-1.0)) : 1;
}

/// Copies each run of rows of `part` to the place that `inputs` gives it in `whole`.
void spread(const Matrix& part, const std::vector<int>& inputs, Matrix& whole)
{
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        const auto size = part.values.size() / inputs.size();
        std::copy_n(&part.values[k * size], size, &whole.values[inputs[k] * size]);
    }
}

} // namespace

Pass::Pass(const KanNetwork& network, NetworkInputs inputs, const Penalties& penalties)
    : m_network(network), m_inputs(std::move(inputs))
{
    if (const auto& first = network.layers.front(); m_inputs.x.columns < first.inputs()) {
        m_part = rearranged(first, m_inputs.evaluated, allIndices(first.sums()), first.arity);
    }
    m_columns.push_back(std::move(m_inputs.x));
    for (int l = 0; l < network.depth(); ++l) {
        forward(l, penalties);
    }
}

const KanLayer& Pass::curvesOf(int layer) const
{
    return layer == 0 && m_part ? *m_part : m_network.layers[layer];
}

void Pass::forward(int index, const Penalties& penalties)
{
    const auto& layer = m_network.layers[index];
    const auto& curves = curvesOf(index);
    const auto& x = m_columns[index];
    const bool penalised = penalties.lambda > 0;
    auto& stage = m_stages.emplace_back();
    stage.byMagnitude = Matrix(penalised ? curves.inputs() : 0, curves.sums());
    stage.sums = curves.sumsAt(x, penalised ? stage.byMagnitude.row(0) : nullptr);
    if (index == 0 && m_part) {
        if (penalised) {
            const auto evaluated =
                std::exchange(stage.byMagnitude, Matrix(layer.inputs(), layer.sums()));
            spread(evaluated, m_inputs.evaluated, stage.byMagnitude);
        }
        const double base = baseAtOne(layer.shape);
        for (const auto& [r, i] : m_inputs.ones) {
            for (int o = 0; o < layer.sums(); ++o) {
                const double value = base * layer.mask(i, o) * layer.baseScale(i, o);
                stage.sums(r, o) += value;
                if (penalised) {
                    stage.byMagnitude(i, o) += std::abs(value) / x.rows;
                }
            }
        }
    }
    if (penalised) {
        stage.byCoef = Matrix(curves.coef.rows, curves.sums());
        m_penalty += penaliseMagnitudes(penalties, layer, stage.byMagnitude) +
                     penaliseCoefficients(penalties, curves, stage.byCoef);
    }
    m_columns.push_back(layer.nodesFrom(stage.sums));
}

void Pass::backward(Matrix byOutput, KanNetwork& gradient) const
{
    auto byNode = std::move(byOutput);
    for (int l = m_network.depth() - 1; l >= 0; --l) {
        const auto bySum = throughProducts(m_network.layers[l], m_stages[l].sums, byNode, 1);
        auto& slopes = gradient.layers[l];
        std::ranges::fill(slopes.bias, 0);
        for (int r = 0; r < bySum.rows; ++r) {
            std::transform(bySum.row(r), bySum.row(r + 1), slopes.bias.begin(), slopes.bias.begin(),
                           std::plus());
        }
        if (l == 0 && m_part) {
            backwardThroughLookUps(bySum, slopes);
        } else {
            byNode = backwardThroughCurves(l, bySum, slopes);
        }
    }
}

/// Returns the slopes by the layer's inputs.
Matrix Pass::backwardThroughCurves(int index, const Matrix& bySum, KanLayer& gradient) const
{
    const auto& curves = curvesOf(index);
    const auto& stage = m_stages[index];
    const auto& x = m_columns[index];
    const bool penalised = stage.byMagnitude.rows > 0;
    const auto byMagnitude = index == 0 && penalised
                                 ? stage.byMagnitude.withRows(m_inputs.evaluated)
                                 : stage.byMagnitude;
    Matrix byInput(x.rows, x.columns);
    splineBackward({curves.view(), x.rows, x.row(0), bySum.row(0),
                    penalised ? byMagnitude.row(0) : nullptr, index > 0 ? byInput.row(0) : nullptr,
                    gradient.coef.row(0), gradient.baseScale.row(0), gradient.splineScale.row(0)});
    std::ranges::transform(stage.byCoef.values, gradient.coef.values, gradient.coef.values.begin(),
                           std::plus());
    for (const auto& [edge, curve] : curves.symbolic) {
        // One row beside a pole would swamp Adam's memory of the gradient's size.
        constexpr double steepest = 1e6;
        SymbolicCurve slopes{curve.function, 0, 0, 0, 0};
        for (int r = 0; r < x.rows; ++r) {
            const double upstream = bySum(r, edge.second);
            const auto [value, slope] = (*curve.function)(curve.a * x(r, edge.first) + curve.b);
            const double byArgument = upstream * curve.c * std::clamp(slope, -steepest, steepest);
            slopes.a += byArgument * x(r, edge.first);
            slopes.b += byArgument;
            slopes.c += upstream * value;
            slopes.d += upstream;
            byInput(r, edge.first) += byArgument * curve.a;
        }
        gradient.symbolic.at(edge) = slopes;
    }
    return byInput;
}

void Pass::backwardThroughLookUps(const Matrix& bySum, KanLayer& gradient) const
{
    auto part = curvesOf(0);
    backwardThroughCurves(0, bySum, part);
    std::ranges::fill(gradient.baseScale.values, 0);
    for (const auto numbers : {&KanLayer::coef, &KanLayer::baseScale, &KanLayer::splineScale}) {
        spread(part.*numbers, m_inputs.evaluated, gradient.*numbers);
    }
    for (const auto& [edge, slopes] : part.symbolic) {
        gradient.symbolic.at({m_inputs.evaluated[edge.first], edge.second}) = slopes;
    }
    const auto& layer = m_network.layers.front();
    const auto& byMagnitude = m_stages.front().byMagnitude;
    const double base = baseAtOne(layer.shape);
    for (const auto& [r, i] : m_inputs.ones) {
        for (int o = 0; o < layer.sums(); ++o) {
            const double pull = byMagnitude.rows > 0
                                    ? byMagnitude(i, o) * signOf(layer.baseScale(i, o)) / bySum.rows
                                    : 0;
            gradient.baseScale(i, o) += base * layer.mask(i, o) * (bySum(r, o) + pull);
        }
    }
}

std::vector<double> Pass::paces() const
{
    std::vector<double> all;
    for (int l = 0; l < m_network.depth(); ++l) {
        for (const auto& [edge, curve] : curvesOf(l).symbolic) {
            std::ranges::copy(paceOfConstants(curve, m_columns[l].column(edge.first)),
                              std::back_inserter(all));
        }
    }
    return all;
}

KanNetwork zeroedLike(KanNetwork network)
{
    for (const auto numbers : trainedNumbers(network, {}, allIndices(network.widths().front()))) {
        std::ranges::fill(numbers, 0);
    }
    return network;
}

std::vector<std::span<double>> trainedNumbers(KanNetwork& network, const KanTraining& training,
                                              const std::vector<int>& evaluated)
{
    std::vector<std::span<double>> runs;
    for (int l = 0; l < network.depth(); ++l) {
        auto& layer = network.layers[l];
        const int bases = layer.shape.bases();
        for (const int i : l == 0 ? evaluated : allIndices(layer.inputs())) {
            runs.emplace_back(layer.coef.row(i * bases), bases * layer.sums());
            if (training.trainsSplineScales) {
                runs.emplace_back(layer.splineScale.row(i), layer.sums());
            }
        }
        if (training.trainsBaseScales) {
            runs.emplace_back(layer.baseScale.values);
        }
        if (training.trainsBiases) {
            runs.emplace_back(layer.bias);
        }
    }
    for (auto& layer : network.layers) {
        for (auto& [edge, curve] : layer.symbolic) {
            for (double* constant : {&curve.a, &curve.b, &curve.c, &curve.d}) {
                runs.emplace_back(constant, 1);
            }
        }
    }
    return runs;
}

} // namespace vitrine
