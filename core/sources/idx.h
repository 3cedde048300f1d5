#pragma once

#include "core/sources/images.h"
#include "core/storage/files.h"

namespace vitrine {

constexpr int maxImageSide = 64;
constexpr int maxImageCount = 2'000'000;

/// Reads a pair of files in MNIST's IDX format, gzipped or not.
Images readIdx(const Path& imageFile, const Path& labelFile);

/// By its name, as mirrors spell it.
bool isIdxFile(const Path& path);

} // namespace vitrine
