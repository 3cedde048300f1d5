#pragma once

#include "core/attention/attention_picture.h"
#include "core/base/compute.h"
#include "core/nn/device.h"
#include "core/sources/images.h"
#include "core/storage/array.h"
#include "core/storage/files.h"

#include <optional>

namespace vitrine {

struct BlockRequest {
    enum class Maps { None, AsTensors, AsPictures };

    Path checkpoint;
    std::string block;
    std::optional<int> heads = {}; ///< if not those of the block's family
    int groups = 32;
    /// A safetensors file with x, [batch, channels, height, width], and cond, [batch, tokens,
    /// width].
    Path inputs = {};
    Maps maps = Maps::None;
    Device device = Device::Cpu;
};

struct BlockResult {
    Arrays tensors; ///< "out", and any maps under their layer's name and ".maps"
    int heads = 0;
    std::string headsNote = {}; ///< for the user: how many were used, and why
    /// With Maps::AsPictures: the first image's attention, and the size of its x at each pixel.
    std::vector<AttentionPicture> pictures = {};
    Images backdrop = {};
};

/// Reads that one block from the checkpoint, and runs it in float32.
BlockResult runBlock(const BlockRequest& request);

/// Throws if writing `output` would replace anything but an earlier output.
void requireApartFrom(const BlockRequest& request, const Path& output);

} // namespace vitrine
