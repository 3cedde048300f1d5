#include "core/storage/array.h"

namespace vitrine {

int elementSize(ElementType type)
{
    using enum ElementType;
    switch (type) {
    case F64:
    case I64:
        return 8;
    case F32:
    case I32:
        return 4;
    case F16:
    case BF16:
        return 2;
    case U8:
        break;
    }
    return 1;
}

Array toArray(const Matrix& matrix)
{
    const auto* first = reinterpret_cast<const char*>(matrix.values.data());
    return {ElementType::F64,
            {matrix.rows, matrix.columns},
            {first, first + matrix.values.size() * sizeof(double)}};
}

Matrix toMatrix(const Array& array)
{
    if (array.type != ElementType::F64 || array.shape.size() != 2) {
        throw Error("Expected a float64 matrix, and found a tensor of shape {}.", array.shape);
    }
    Matrix matrix(static_cast<int>(array.shape[0]), static_cast<int>(array.shape[1]));
    array.bytes.copy(reinterpret_cast<char*>(matrix.values.data()), array.bytes.size());
    return matrix;
}

const Array& arrayNamed(const Arrays& arrays, const std::string& name)
{
    const auto found = arrays.find(name);
    if (found == arrays.end()) {
        throw Error(R"(The tensor "{}" is missing.)", name);
    }
    return found->second;
}

} // namespace vitrine
