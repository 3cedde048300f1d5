#pragma once

#include "core/numeric/matrix.h"
#include "core/numeric/scores.h"

#include <cstdint>
#include <map>
#include <string>

namespace vitrine {

/// A figure over the steps of a run, in bounded space: when full, neighbours are averaged.
class Series {
public:
    struct Point {
        double step = 0;
        double value = 0;
        double weight = 1; ///< how many values it averages
    };
    static constexpr int capacity = 2048;

    void add(std::int64_t step, double value);
    const std::vector<Point>& points() const { return m_points; }

    Matrix toMatrix() const;
    static Series fromMatrix(const Matrix& matrix);

private:
    std::vector<Point> m_points;
};

using Metrics = std::map<std::string, Series>;

} // namespace vitrine
