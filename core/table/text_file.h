#pragma once

#include "core/storage/files.h"

#include <functional>

namespace vitrine {

/// Passes a text file to `take` as UTF-8, a piece at a time, for as long as that returns true.
/// The file is Unicode: in the form that its byte-order mark names, or else UTF-8.
void readText(const Path& path, const std::function<bool(std::string& piece)>& take);

} // namespace vitrine
