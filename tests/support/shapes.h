#pragma once

#include "core/sources/data_spec.h"
#include "core/sources/images.h"

namespace vitrine {

/// Noisy images that are quick to learn: class 0 is a horizontal bar, 1 a vertical bar, 2 a cross.
Images makeShapes(int count, int seed, int side = 28);

std::string idxOfImages(const Images& images);
std::string idxOfLabels(const Images& images);
std::string gzipped(const std::string& bytes);

/// Writes MNIST's four files, of shapes, to a new folder.
DataSpec writeShapes(const Path& folder, int seed = 1, int side = 28);

} // namespace vitrine
