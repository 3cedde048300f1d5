#pragma once

#include "core/storage/tensor_file.h"

namespace vitrine {

/// A transformer block in a Stable Diffusion checkpoint, as its header describes it.
struct CheckpointBlock {
    std::string prefix; ///< with its last dot
    int layers = 0;
    /// 0 where the tensor that gives it is missing.
    int channels = 0;
    int contextWidth = 0;
    /// A checkpoint does not record these, so they are those of the family that the block has the
    /// form of.
    int heads = 0;
    std::string family = {};
};

/// Whether the file is one to look for blocks in: safetensors, or PyTorch's with a block in it.
bool isBlockCheckpoint(const Path& path);

/// In the order of their numbers, under CompVis's prefixes or diffusers'. Throws if there is none.
std::vector<CheckpointBlock> transformerBlocksIn(const Path& checkpoint);

/// The block whose prefix is `typed`, or ends in it, with or without the last dot.
CheckpointBlock findBlock(const Path& checkpoint, std::string typed);

} // namespace vitrine
