#pragma once

#include "core/kan/network.h"
#include "core/kan/options.h"
#include "core/kan_model/spline_layer.h"
#include "core/nn/head.h"

namespace vitrine {

/// A KanNetwork as tensors, to train behind other layers and on any device.
class KanHead : public Head {
public:
    /// Raw data never moves, so the grids that it feeds need no updates.
    enum class Features { Learned, Fixed };

    KanHead(KanNetwork network, at::TensorOptions options, Features features,
            const KanTraining& training);

    KanNetwork network() const;
    void setTraining(const KanTraining& training) { m_training = training; }

    Tensor forward(const Tensor& features) const override;
    Tensor lastHidden(const Tensor& features) const override;
    /// Updates the grids when that is due, and adds the sparsity penalties.
    Result forwardToTrain(const Tensor& features, std::int64_t step) override;
    void afterStep() override;

    NamedTensors parameters() const override;
    std::int64_t parameterCount() const override { return m_structure.parameterCount(); }
    void save(ModelState& state) const override;

private:
    struct Layer {
        SplineTensors splines;
        Tensor bias;
        Tensor constants; ///< [symbolic edges, 4]: a, b, c and d
        Tensor symbolicInputs;
        Tensor symbolicSums;
        Functions functions;
        /// The constants before the step, and the share of Adam's step that each takes.
        Tensor constantsBefore;
        Tensor pace;
    };

    Tensor inputsFrom(const Tensor& features) const;
    SplineOutput forwardLayer(int index, const Tensor& x, const KanTraining& training) const;
    void updateGrid(int index, const Tensor& x, double evenness);
    void prepareCurves(int index, const Tensor& x);
    KanLayer plainLayer(int index) const;
    void assignLayer(int index, const KanLayer& plain);

    KanNetwork m_structure; ///< its numbers are stale: the tensors hold the current ones
    Features m_features;
    KanTraining m_training;
    Tensor m_sources;
    std::vector<Layer> m_layers;
};

} // namespace vitrine
