#pragma once

#include "core/data/images.h"
#include "core/storage/files.h"

namespace vitrine {

constexpr int maxImageSide = 64;
constexpr int maxImageCount = 2'000'000;

/// Reads a pair of files in MNIST's IDX format, gzipped or not.
Images readIdx(const Path& imageFile, const Path& labelFile);

} // namespace vitrine
