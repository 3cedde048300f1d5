#pragma once

#include "core/base/random.h"
#include "core/curves/measurements.h"
#include "core/formula/parser.h"
#include "core/numeric/statistics.h"

namespace vitrine {

/// A law in x, or in x and z, on evenly spaced x and random z. `noise` is a share of its deviation.
inline Measurements measured(const std::string& law, Interval x, int rows, double noise = 0,
                             std::optional<Interval> z = {}, int seed = 0)
{
    Vocabulary vocabulary{z ? std::vector<std::string>{"x", "z"} : std::vector<std::string>{"x"}};
    Measurements data{vocabulary.names, "y", Matrix(rows, z ? 2 : 1), {}};
    auto random = randomFor(seed, Stream::Data);
    data.x.setColumn(0, evenlySpaced(x, rows));
    for (int r = 0; r < rows && z; ++r) {
        data.x(r, 1) = z->at(randomUniform(random));
    }
    data.y = evaluate(parseFormula(law, vocabulary), data.x);
    const double spread = noise * (rangeOf(data.y).span() > 0 ? deviation(data.y) : 1);
    for (double& y : data.y) {
        y += spread * randomNormal(random);
    }
    return data;
}

/// Adds a category whose levels take turns, and multiplies the target by a factor for each.
inline Measurements withLevels(Measurements data, const std::vector<double>& factors)
{
    const int numeric = data.x.columns;
    const int levels = static_cast<int>(factors.size());
    Matrix x(data.rows(), numeric + levels);
    for (int r = 0; r < data.rows(); ++r) {
        std::copy_n(data.x.row(r), numeric, x.row(r));
        x(r, numeric + r % levels) = 1;
        data.y[r] *= factors[r % levels];
    }
    data.x = x;
    auto& category = data.categories.emplace_back(Category{"kind", {}, {}});
    for (int level = 0; level < levels; ++level) {
        category.levels.emplace_back(1, static_cast<char>('A' + level));
        category.indicators.push_back(variable(numeric + level));
        data.variables.push_back("kind is " + category.levels.back());
    }
    return data;
}

} // namespace vitrine
