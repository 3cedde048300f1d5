#pragma once

#include <functional>
#include <vector>

namespace vitrine {

/// Returns f(x), and writes its gradient into a vector of the same size.
using SmoothFunction =
    std::function<double(const std::vector<double>& x, std::vector<double>& gradient)>;

/// Where some iterations of L-BFGS lead from x (Nocedal and Wright 2006, algorithms 7.4 and 7.5).
/// That is x itself if no step lowers f.
std::vector<double> descendByLbfgs(const SmoothFunction& f, std::vector<double> x, int iterations);

} // namespace vitrine
