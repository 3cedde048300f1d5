#pragma once

#include "core/diffusion/generation.h"
#include "core/storage/files.h"

namespace vitrine {

enum class SampleFormat { Png, Gif, Npy };

/// By the extension. Throws if it is none of the three.
SampleFormat sampleFormatOf(const Path& path);

/// A GIF shows every frame; the other formats hold the last. Where it can, a grid has `classes`
/// columns, so that each column shows one class.
void writeSamples(const Path& path, const std::vector<Frame>& frames, int classes);

/// name.png becomes name-0000.png, name-0010.png, …, numbered by sampler step.
void writeNumberedFrames(const Path& path, const std::vector<Frame>& frames, int classes);

} // namespace vitrine
