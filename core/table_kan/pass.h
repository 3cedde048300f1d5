#pragma once

#include "core/kan/options.h"
#include "core/table_kan/input_reader.h"

namespace vitrine {

/// A network's forward pass over some rows, with all that backpropagation needs of it.
class Pass {
public:
    /// The network must outlive this, and stay as it is.
    Pass(const KanNetwork& network, NetworkInputs inputs, const Penalties& penalties = {});

    const Matrix& outputs() const { return m_columns.back(); }
    /// [rows, inputs]; for the first layer, of those that are evaluated.
    const Matrix& inputsOf(int layer) const { return m_columns[layer]; }
    double penalty() const { return m_penalty; }

    /// Given a loss's slopes by the outputs, writes those of loss + penalty by each of the
    /// network's numbers into the same places of `gradient`, which has its shape.
    void backward(Matrix byOutput, KanNetwork& gradient) const;
    /// paceOfConstants() for the a, b, c and d of each symbolic edge in turn.
    std::vector<double> paces() const;

private:
    struct Stage {
        Matrix sums;
        /// The penalty's slopes, if there is one; by the magnitudes of all of the layer's edges.
        Matrix byMagnitude;
        Matrix byCoef;
    };

    /// The part of a layer whose curves are evaluated.
    const KanLayer& curvesOf(int layer) const;
    void forward(int index, const Penalties& penalties);
    Matrix backwardThroughCurves(int index, const Matrix& bySum, KanLayer& gradient) const;
    void backwardThroughLookUps(const Matrix& bySum, KanLayer& gradient) const;

    const KanNetwork& m_network;
    NetworkInputs m_inputs;
    std::optional<KanLayer> m_part; ///< of the first layer, if some of its inputs are looked up
    std::vector<Matrix> m_columns;
    std::vector<Stage> m_stages;
    double m_penalty = 0;
};

/// The network's shape, with 0 for every number that training can move.
KanNetwork zeroedLike(KanNetwork network);

/// The numbers that training moves, in runs. The last are the constants of Pass::paces(), singly.
std::vector<std::span<double>> trainedNumbers(KanNetwork& network, const KanTraining& training,
                                              const std::vector<int>& evaluated);

} // namespace vitrine
