#pragma once

#include "core/run/run_spec.h"

#include <functional>

namespace vitrine {

/// A run of `kan` on rows made from a formula: see synthesiseTable().
RunSpec formulaRun(const std::string& formula, const SettingValues& settings = {}, int seed = 0);

/// CSV text: the header, then a line from `row` for each index. It gets a source of uniform numbers
/// in 0 .. 1.
using Uniform = std::function<double()>;
std::string csvOf(const std::string& header, int rows,
                  const std::function<std::string(int, const Uniform&)>& row);

/// A file under tests/fixtures.
std::string fixture(const std::string& name);

/// Plants with a number, a category that has awkward names, a column that spans decades, gaps, an
/// identifier, two numeric targets and a class.
std::string plantsCsv(int rows = 240);

} // namespace vitrine
