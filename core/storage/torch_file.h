#pragma once

#include "core/storage/array.h"
#include "core/storage/files.h"

namespace vitrine {

bool isTorchFile(const Path& path);

/// The tensors of a state dict that torch.save wrote, alone or inside a dictionary.
Arrays readTorchFile(const Path& path);

} // namespace vitrine
