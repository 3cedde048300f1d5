#pragma once

#include "core/storage/files.h"

#include <QImage>

namespace vitrine {

void writePng(const Path& path, const QImage& image);

/// An endless animation that rests on its last frame. The frames are all the same size, and each
/// gets a palette that is fitted to it.
void writeGif(const Path& path, const std::vector<QImage>& frames);

} // namespace vitrine
