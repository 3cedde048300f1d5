#pragma once

#include "core/sources/images.h"

namespace vitrine {

struct NearestImages {
    Images images;
    std::vector<double> distances; ///< root mean square, where black to white is 1
};

/// For each of `wanted`, the closest of `pool`, which has the same shape.
NearestImages nearestImages(const Images& wanted, const Images& pool);

} // namespace vitrine
