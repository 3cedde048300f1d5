#pragma once

#include "core/base/error.h"
#include "core/storage/files.h"

#include <functional>

namespace vitrine {

/// A file's bytes are not text in the encoding that it was read with.
class InvalidText : public Error {
public:
    using Error::Error;
};

/// Passes a text file to `take` as UTF-8, a piece at a time, for as long as that returns true.
/// The file is in the Unicode form that its byte-order mark names, or else in `encoding`. That is
/// empty for files that have no such setting, and are UTF-8.
void readText(const Path& path, const std::string& encoding,
              const std::function<bool(std::string& piece)>& take);

} // namespace vitrine
