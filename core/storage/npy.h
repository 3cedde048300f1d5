#pragma once

#include "core/storage/array.h"

namespace vitrine {

/// NumPy's .npy format, version 1.0. It has no bfloat16.
std::string encodeNpy(const Array& array);

} // namespace vitrine
