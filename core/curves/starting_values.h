#pragma once

#include "core/base/random.h"
#include "core/curves/formula.h"

#include <map>

namespace vitrine {

/// Where some values stand out, and how they oscillate: clues to peaks, steps and waves.
class Landmarks {
public:
    /// `values` are the targets, or what a formula leaves of them. `data` must outlive this.
    Landmarks(const Measurements& data, std::span<const double> values);

    /// A row at random, the likelier the more its value stands out.
    int notableRow(Random& random) const;
    /// The strongest first.
    const std::vector<double>& frequenciesAlong(int variable) const
    {
        return m_frequencies.at(variable);
    }

private:
    std::vector<double> m_cumulative;
    std::map<int, std::vector<double>> m_frequencies;
};

/// Random values for the constants that have none, whatever the units of the data. Each is chosen
/// so that its part of the formula matters at some row: the terms of a sum balance there, and a
/// function's argument is of a size at which the function bends. The `linear` ones get 1.
std::vector<double> randomStart(const Formula& formula, const std::vector<int>& linear,
                                const Measurements& data, const Landmarks& landmarks,
                                Random& random);

} // namespace vitrine
