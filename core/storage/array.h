#pragma once

#include "core/base/error.h"
#include "core/numeric/matrix.h"

#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace vitrine {

enum class ElementType { F64, F32, F16, BF16, I64, I32, U8 };
using Shape = std::vector<std::int64_t>;

int elementSize(ElementType type);

/// A tensor at rest: contiguous, little-endian, and free of LibTorch.
struct Array {
    ElementType type = ElementType::F64;
    Shape shape;
    std::string bytes;

    bool operator==(const Array&) const = default;
};

using Arrays = std::map<std::string, Array>;

Array toArray(const Matrix& matrix);
/// Throws unless `array` is two-dimensional float64.
Matrix toMatrix(const Array& array);

/// Throws if there is no array of that name.
const Array& arrayNamed(const Arrays& arrays, const std::string& name);

} // namespace vitrine
