#pragma once

#include "core/curves/formula.h"

namespace vitrine {

/// A textbook curve of one input. docs/curves.md lists them.
struct NamedCurve {
    /// What the search may do with it, beside fit it alone.
    enum Trait : unsigned {
        /// It means the same from any origin, so it counts x from a round number near the data if
        /// 0 is far off.
        Shifts = 1,
        /// It often stands on a baseline.
        OnBaseline = 2,
        /// It may be added to another formula.
        Term = 4,
        /// Without its first constant, it may multiply a part of another formula.
        Factor = 8,
    };

    std::string key;      ///< what the user types, such as "hill"
    std::string name;     ///< "Hill curve"
    std::string formula;  ///< in x
    std::string positive; ///< the constants that cannot be negative, between spaces
    /// How surprised a scientist would be to meet it, in nats.
    double rarity = 0;
    unsigned traits = 0;

    bool has(Trait trait) const { return (traits & trait) != 0; }
    /// As a formula of one of the data's variables, whose constants have no values yet.
    Formula of(int variable, const Measurements& data) const;
};

const std::vector<NamedCurve>& namedCurves();
/// By its key or its name, in any letter case; null if there is none.
const NamedCurve* findCurve(std::string_view text);

/// 0, or a round number near the least value if the values lie far from 0, as years do.
double originFor(Interval range);

/// A named curve of `variable`, or failing that the formula that `text` spells.
Formula formulaFrom(const std::string& text, int variable, const Measurements& data);

} // namespace vitrine
