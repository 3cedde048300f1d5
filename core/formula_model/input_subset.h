#pragma once

#include "core/curves/fit.h"
#include "core/features/known_groups.h"

namespace vitrine {

/// Some of an encoding's inputs. A run's formulas are written in the features of all its columns,
/// and are fitted, searched for and evaluated in those of a few.
class InputSubset {
public:
    InputSubset(const Encoding& whole, std::vector<int> inputs);
    /// The inputs that a formula uses, and the first `leading` whether it does or not.
    InputSubset(const Encoding& whole, const Formula& formula, int leading = 0);

    const Encoding& encoding() const { return m_encoding; }
    /// The place of each of its features among the whole encoding's.
    const std::vector<int>& features() const { return m_features; }

    bool covers(const Formula& formula) const;
    /// From the whole encoding's features to its own, and back.
    Formula narrowed(Formula formula) const;
    Fit narrowed(Fit fit) const;
    Formula widened(Formula formula) const;

private:
    Encoding m_encoding;
    std::vector<int> m_features;
};

/// The inputs whose features these variables are.
std::vector<int> inputsOf(const std::vector<int>& variables, const Encoding& encoding);

/// Each category among the inputs, with its indicators as formulas of the features.
std::vector<Category> categoriesOf(const Encoding& encoding);

KnownGroups allLevelsOf(int category, const Encoding& encoding);

/// For each input whose groups a fit tells apart, those for which its rows gave it constants.
std::vector<KnownGroups> knownGroupsOf(const Fit& fit, const Encoding& encoding);

} // namespace vitrine
