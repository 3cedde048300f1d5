#pragma once

#include <map>
#include <string>

namespace vitrine {

/// Named figures, such as "test_accuracy".
using Scores = std::map<std::string, double>;

} // namespace vitrine
