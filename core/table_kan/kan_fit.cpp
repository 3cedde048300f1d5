#include "core/table_kan/kan_fit.h"

#include "core/base/compute.h"
#include "core/base/error.h"
#include "core/base/interruption.h"
#include "core/numeric/gram_kernel.h"
#include "core/table_kan/pass.h"

namespace vitrine {
namespace {

int edgesOutOfDomain(const KanNetwork& network, const std::vector<Matrix>& activations)
{
    int count = 0;
    for (int l = 0; l < network.depth(); ++l) {
        for (const auto& [edge, curve] : network.layers[l].symbolic) {
            count += curve.covers(rangeOf(activations[l].column(edge.first))) ? 0 : 1;
        }
    }
    return count;
}

/// Gauss-Newton for a softmax: row k becomes √p_k (J_k - Σ_j p_j J_j), with residual (p_k - y_k) /
/// √p_k.
void applySoftmax(double* rows, int width, int parameters, std::span<const double> probabilities,
                  int label)
{
    std::vector<double> centre(parameters);
    for (std::size_t k = 0; k < probabilities.size(); ++k) {
        for (int p = 0; p < parameters; ++p) {
            centre[p] += probabilities[k] * rows[k * width + p];
        }
    }
    for (int k = 0; k < std::ssize(probabilities); ++k, rows += width) {
        const double root = std::sqrt(probabilities[k] + 1e-12);
        for (int p = 0; p < parameters; ++p) {
            rows[p] = root * (rows[p] - centre[p]);
        }
        rows[parameters] = (probabilities[k] - (k == label ? 1 : 0)) / root;
    }
}

class NetworkProblem : public LeastSquaresProblem {
public:
    NetworkProblem(const KanNetwork& network, const FreeParameters& free,
                   const SmoothnessPrior& prior, const Examples& examples, const Loss& loss,
                   const Penalties& penalties)
        : m_network(network), m_free(free), m_prior(prior), m_examples(examples), m_loss(loss),
          m_penalties(penalties)
    {
        const auto activations = network.activations(examples.features);
        m_weights = loss.weightsAt(activations.back(), examples);
        m_misfit = loss.total(activations.back(), examples.targets, m_weights);
        m_penaltyScale = loss.totalOverMean(m_weights, activations.back().columns);
        m_allowedOutside = edgesOutOfDomain(network, activations);
    }

    double misfit() const { return m_misfit; }
    const Matrix& curvature() const { return m_curvature; }

    double cost(std::span<const double> parameters) override
    {
        stopIfInterrupted();
        m_free.write(parameters, m_network);
        const auto activations = m_network.activations(m_examples.features);
        if (edgesOutOfDomain(m_network, activations) > m_allowedOutside) {
            return INFINITY;
        }
        return m_loss.total(activations.back(), m_examples.targets, m_weights) +
               m_prior.cost(parameters) +
               (m_penalties.lambda > 0 ? m_penaltyScale * penalisedPass().penalty() : 0);
    }

    /// Only at the network that this was made with.
    NormalEquations linearise(std::span<const double> parameters) override
    {
        constexpr int rowsAtOnce = 96;
        const int count = m_free.count();
        std::vector sums(threadCount(), GramSum(count + 1));
        parallelParts(m_examples.features.rows, threadCount(), [&](int part, auto begin, auto end) {
            for (auto first = begin; first < end; first += rowsAtOnce) {
                addRows(sums[part], static_cast<int>(first),
                        std::min<int>(rowsAtOnce, end - first));
            }
        });
        std::for_each(sums.begin() + 1, sums.end(),
                      [&](const GramSum& part) { sums[0].add(part); });
        const auto all = sums[0].result();
        NormalEquations equations(count);
        for (int p = 0; p < count; ++p) {
            std::copy_n(all.row(p), count, equations.curvature.row(p));
            equations.gradient[p] = all(p, count);
        }
        equations.cost = m_misfit;
        m_prior.addTo(equations, parameters);
        if (m_penalties.lambda > 0) {
            addPenalties(equations, parameters);
        }
        m_curvature = equations.curvature;
        return equations;
    }

private:
    Pass penalisedPass() const
    {
        return {m_network,
                {allIndices(m_network.widths().front()),
                 m_examples.features.withColumns(m_network.sources)},
                m_penalties};
    }

    /// Their value and gradient g are exact. They have no curvature to speak of, but a kink where
    /// an edge's parameters θ are all 0. So each edge gets the curvature θ·g / θ·θ, of the bowl
    /// that has its slope and is lowest there, as in iteratively reweighted least squares.
    void addPenalties(NormalEquations& equations, std::span<const double> parameters) const
    {
        const auto pass = penalisedPass();
        auto gradient = zeroedLike(m_network);
        pass.backward(Matrix(pass.outputs().rows, pass.outputs().columns), gradient);
        const auto slopes = m_free.read(std::move(gradient));
        const double half = m_penaltyScale / 2;
        equations.cost += m_penaltyScale * pass.penalty();
        std::ranges::transform(equations.gradient, slopes, equations.gradient.begin(),
                               [=](double own, double added) { return own + half * added; });
        for (int l = 0; l < m_network.depth(); ++l) {
            const int count = m_network.layers[l].shape.bases() + (m_free.hasBaseScales() ? 1 : 0);
            for (const auto& edge : m_free.edgesIn(l)) {
                if (edge.symbolic) {
                    continue;
                }
                const auto own = parameters.subspan(edge.offset, count);
                const double pull =
                    std::inner_product(own.begin(), own.end(), &slopes[edge.offset], 0.0);
                const double square =
                    std::inner_product(own.begin(), own.end(), own.begin(), 1e-12);
                for (int p = edge.offset; p < edge.offset + count; ++p) {
                    equations.curvature(p, p) += half * std::max(pull, 0.0) / square;
                }
            }
        }
    }

    /// Each row of the block is a row of the Jacobian followed by its residual.
    void addRows(GramSum& sum, int first, int rows) const
    {
        stopIfInterrupted();
        const int count = m_free.count();
        const int outputs = m_network.layers.back().nodes();
        Matrix block(rows * outputs, sum.blockWidth());
        auto values = m_free.linearise(
            m_network, m_examples.features.withRows(allIndices(rows, first)), block);
        if (m_loss.classifies) {
            values = softmaxRows(std::move(values));
        }
        for (int r = 0; r < rows; ++r) {
            const double* target = m_examples.targets.row(first + r);
            if (m_loss.classifies) {
                applySoftmax(block.row(r * outputs), block.columns, count,
                             {values.row(r), values.row(r + 1)}, static_cast<int>(*target));
            }
            for (int k = 0; k < outputs && !m_loss.classifies; ++k) {
                block(r * outputs + k, count) = values(r, k) - target[k];
            }
            if (const double root = std::sqrt(m_weights[first + r]); root != 1) {
                std::for_each(block.row(r * outputs), block.row((r + 1) * outputs),
                              [=](double& v) { v *= root; });
            }
        }
        sum.add(block);
    }

    KanNetwork m_network;
    const FreeParameters& m_free;
    const SmoothnessPrior& m_prior;
    const Examples& m_examples;
    const Loss& m_loss;
    Penalties m_penalties;
    double m_penaltyScale = 1; ///< they are weighed against the mean loss, and the cost is a total
    std::vector<double> m_weights;
    double m_misfit = 0;
    int m_allowedOutside = 0;
    Matrix m_curvature;
};

} // namespace

double improveByLeastSquares(KanNetwork& network, FitMemory& memory, const Examples& examples,
                             const Loss& loss, const KanTraining& training)
{
    constexpr int stepsBetweenEstimates = 3;
    const bool hasBase = network.layers.front().shape.base != BaseFunction::Zero;
    const FreeParameters free(network, hasBase && training.trainsBaseScales, training.trainsBiases);
    if (free.count() > maxLeastSquaresParameters) {
        throw Error(
            "Least squares takes up to {} parameters, and this network has {}. Prune it, or "
            "choose another optimiser.",
            maxLeastSquaresParameters, free.count());
    }
    network = foldSplineScales(std::move(network));
    LevenbergMarquardt method{free.read(network), memory.damping, /*evenDamping=*/0.1};
    SmoothnessPrior prior(network, free, memory.strengths);
    NetworkProblem problem(network, free, prior, examples, loss, training.penalties);
    const auto before = method.parameters;
    const double gain = method.step(problem);
    memory.strengths = prior.strengths();
    if (++memory.steps % stepsBetweenEstimates == 0) {
        const int observations = static_cast<int>(examples.targets.values.size());
        memory.strengths = prior.reestimated(
            problem.curvature(), before,
            loss.classifies ? std::nullopt : std::optional(problem.misfit()), observations);
    }
    memory.damping = method.damping;
    memory.stalls = gain < 3e-4 ? memory.stalls + 1 : 0;
    free.write(method.parameters, network);
    return loss.mean(network.predict(examples.features), examples);
}

} // namespace vitrine
