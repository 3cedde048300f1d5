#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

using Path = std::filesystem::path;

/// These throw an Error that names the file and the cause.
std::ifstream openFile(const Path& path);
std::string readFile(const Path& path);

/// Writes beside `path` and renames over it, so that a crash leaves the old file or the new one.
void writeFile(const Path& path, std::string_view bytes);

/// Throws now if writeFile() would fail for want of a folder or of permission.
void requireWritable(const Path& path);

/// The extension with its dot, in lower case.
std::string extensionOf(const Path& path);

/// Changes whenever the file is rewritten; a key for caches.
std::string fileStamp(const Path& path);

/// CRC-32, continued from `previous`.
std::uint32_t checksum(std::string_view bytes, std::uint32_t previous = 0);

template <class T>
std::string_view bytesOf(const std::vector<T>& values)
{
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

} // namespace vitrine
