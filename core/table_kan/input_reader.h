#pragma once

#include "core/features/encoding.h"
#include "core/kan/network.h"

namespace vitrine {

/// Some rows as a network's first layer takes them.
struct NetworkInputs {
    struct One {
        int row = 0;
        int input = 0;
    };

    std::vector<int> evaluated; ///< the inputs whose curves are evaluated, rising
    Matrix x;                   ///< [rows, evaluated]
    std::vector<One> ones = {}; ///< where the other inputs are 1; elsewhere they are 0
};

/// Turns a table's inputs into a network's, without writing out the zeros of its categories.
///
/// An edge from a level's indicator that has no spline part is w · base(x), which is 0 at 0. So a
/// row needs only the weights w of its own level, and those are all there is to train. Such inputs
/// are looked up; the rest are evaluated.
class InputReader {
public:
    /// A few levels learn a little better with splines than without, so training looks up only
    /// those of a category that has more than `fewLevels`.
    enum class Levels { LookedUp, LookedUpIfMany, Evaluated };
    static constexpr int fewLevels = 50;

    /// It serves for as long as the network keeps its inputs, and those looked up gain no splines.
    /// The encoding must outlive this.
    InputReader(const KanNetwork& network, const Encoding& encoding, Levels levels);

    const std::vector<int>& evaluated() const { return m_evaluated; }
    /// values: [rows, inputs], as in Observations
    NetworkInputs read(const Matrix& values) const;

private:
    /// Of one of the table's inputs.
    struct Uses {
        std::vector<std::pair<int, int>> evaluated; ///< each a feature of it, and a column of x
        std::vector<int> lookedUp;                  ///< by feature: the network's input, or -1
    };

    const Encoding* m_encoding;
    std::vector<Uses> m_uses;
    std::vector<int> m_evaluated;
};

} // namespace vitrine
