#pragma once

#include "core/nn/linear.h"
#include "core/storage/model_state.h"

namespace vitrine {

/// A stack of layers from a row of features to a row of outputs: a KAN, or an ordinary network.
class Head {
public:
    struct Result {
        Tensor outputs; ///< [batch, outputs]
        Tensor penalty; ///< a scalar to add to the loss; undefined if there is none
    };

    virtual ~Head() = default;

    /// features: [batch, inputs]
    virtual Tensor forward(const Tensor& features) const = 0;
    /// What its last layer reads.
    virtual Tensor lastHidden(const Tensor& features) const = 0;
    virtual Result forwardToTrain(const Tensor& features, std::int64_t /*step*/)
    {
        return {forward(features), {}};
    }

    /// Called when Adam has stepped on the gradients of the last forwardToTrain().
    virtual void afterStep() {}

    virtual NamedTensors parameters() const = 0;
    virtual std::int64_t parameterCount() const { return elementCount(parameters()); }
    virtual void save(ModelState& state) const { store(state.arrays, parameters()); }
};

/// Linear layers with an activation between them.
class MlpHead : public Head {
public:
    enum class Activation { Relu, Silu };

    /// `widths` runs from the inputs to the outputs.
    MlpHead(Weights weights, const std::vector<int>& widths, Activation activation);

    Tensor forward(const Tensor& features) const override;
    Tensor lastHidden(const Tensor& features) const override;
    NamedTensors parameters() const override { return m_parameters; }

private:
    Activation m_activation;
    std::vector<Linear> m_layers;
    NamedTensors m_parameters;
};

} // namespace vitrine
