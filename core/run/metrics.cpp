#include "core/run/metrics.h"

#include "core/base/error.h"

#include <cmath>

namespace vitrine {
namespace {

Series::Point merged(const Series::Point& a, const Series::Point& b)
{
    const double share = b.weight / (a.weight + b.weight);
    return {std::lerp(a.step, b.step, share), std::lerp(a.value, b.value, share),
            a.weight + b.weight};
}

} // namespace

void Series::add(std::int64_t step, double value)
{
    const Point point{static_cast<double>(step), value};
    if (!m_points.empty() && m_points.back().weight < m_points.front().weight) {
        m_points.back() = merged(m_points.back(), point);
        return;
    }
    if (m_points.size() == capacity) {
        for (int i = 0; i < capacity / 2; ++i) {
            m_points[i] = merged(m_points[2 * i], m_points[2 * i + 1]);
        }
        m_points.resize(capacity / 2);
    }
    m_points.push_back(point);
}

Matrix Series::toMatrix() const
{
    Matrix matrix(static_cast<int>(m_points.size()), 3);
    for (int r = 0; r < matrix.rows; ++r) {
        matrix(r, 0) = m_points[r].step;
        matrix(r, 1) = m_points[r].value;
        matrix(r, 2) = m_points[r].weight;
    }
    return matrix;
}

Series Series::fromMatrix(const Matrix& matrix)
{
    if (matrix.columns != 3 || matrix.rows > capacity) {
        throw Error("A metric history has the shape [{}, {}].", matrix.rows, matrix.columns);
    }
    Series series;
    for (int r = 0; r < matrix.rows; ++r) {
        series.m_points.push_back({matrix(r, 0), matrix(r, 1), matrix(r, 2)});
    }
    return series;
}

} // namespace vitrine
