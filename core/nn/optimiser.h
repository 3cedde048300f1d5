#pragma once

#include "core/nn/weights.h"

namespace vitrine {

/// Adam (Kingma and Ba 2015), as one fused step over all parameters.
class Adam {
public:
    struct Decay {
        double first = 0.9;
        double second = 0.999;
    };

    /// Takes up the state in `saved`, if it holds one.
    Adam(NamedTensors parameters, const Arrays* saved, Decay decay);

    /// Uses the parameters' gradients and clears them. A parameter without one stays as it is.
    void step(double rate);
    void save(Arrays& arrays) const;

private:
    NamedTensors m_parameters;
    Decay m_decay;
    NamedTensors m_first;
    NamedTensors m_second;
    Tensor m_steps;
};

/// Muon (Jordan et al. 2024): momentum whose singular values are all brought near 1.
/// Each parameter is taken as a matrix with one column for each entry of its last dimension.
class Muon {
public:
    Muon(NamedTensors parameters, const Arrays* saved);

    void step(double rate);
    void save(Arrays& arrays) const;

private:
    NamedTensors m_parameters;
    NamedTensors m_momentum;
};

} // namespace vitrine
