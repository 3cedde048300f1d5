#pragma once

#include "core/storage/array.h"

namespace vitrine {

/// NumPy's .npy format, version 1.0. It has no bfloat16.
std::string encodeNpy(const Array& array);

/// A one- or two-dimensional array of numbers, in either order. `name` is for messages.
Matrix decodeNpy(std::string_view bytes, const std::string& name);

} // namespace vitrine
