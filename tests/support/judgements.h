#pragma once

#include "core/alignment/triplet_file.h"
#include "core/numeric/matrix.h"

namespace vitrine {

/// 90 items with 8 features, judged by the first three of those alone.
struct JudgedWorld {
    Matrix features;
    Triplets triplets;
};

JudgedWorld makeJudgedWorld();

} // namespace vitrine
