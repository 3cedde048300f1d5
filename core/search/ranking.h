#pragma once

#include "core/curves/fit.h"
#include "core/search/form.h"
#include "core/search/sample.h"

namespace vitrine {

/// What a local search is shown of the data: the inputs as they are, the target's antilogarithm, or
/// some inputs' differences in their place.
enum class View { Plain, Logarithm, Differences };

/// A formula in the running, whichever part of the search it came from.
struct Finalist {
    Formula formula;
    double structureLength = 0; ///< the nats that it takes to write, without its free constants
    /// It is a named curve, or the user's own, or was built from one.
    bool isFromCurves = false;
    int typed = -1; ///< its place among the user's own formulas, if it is one
    /// It is one of the common curves, alone, and worth extending however poorly it fits.
    bool isBuildingBlock = false;
    View view = View::Plain; ///< in which it was found, if it is a form

    int size = 0;             ///< the numbers, variables and operations in it
    double loss = INFINITY;   ///< the share of the variation that it leaves, on the scale of errors
    double length = INFINITY; ///< of its description together with its errors, in nats
};

/// Ranks formulas by minimum description length, on the rows that steer the search.
class Ranking {
public:
    explicit Ranking(Measurements data);

    const Measurements& data() const { return m_data; }
    /// One for each row: 1 / error², over its median.
    const std::vector<double>& weights() const { return m_weights; }

    const ErrorScale& scale() const { return m_sample.scale; }
    void setScale(const ErrorScale& scale);
    /// The scale on which a formula's errors are likeliest.
    ErrorScale scaleFor(const Formula& formula) const;
    /// The same scale, for least squares.
    Weighting weighting() const;
    ErrorScale scaleOf(const Weighting& weighting) const;

    /// Fills in its size, loss and length. The last is infinite if it is undefined on a row.
    Finalist ranked(Finalist finalist) const;

    /// Its length if the rows counted for only a few, as they do where neighbours err alike.
    static double lengthAsApproximation(const Finalist& finalist, int rows);

    /// On the scale of errors, and in units of the rows' own spread there.
    std::vector<double> residuals(const Measurements& rows,
                                  std::span<const double> predicted) const;

private:
    double wildness(const Expression& expression) const;

    Measurements m_data;
    std::vector<double> m_weights;
    ColumnScales m_scales;
    Sample m_sample;
    Matrix m_between; ///< inputs between the rows
    Matrix m_beyond;  ///< and a little beyond them
};

/// Rows of inputs that reach `share` of each one's span beyond the data, and keep their signs.
Matrix rowsAround(const Measurements& data, double share, int count);

} // namespace vitrine
