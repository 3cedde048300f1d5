#pragma once

#include "core/storage/files.h"

#include <memory>
#include <optional>

struct zip;

namespace vitrine {

/// A file that is not a zip archive has no parts.
class ZipArchive {
public:
    explicit ZipArchive(const Path& path);

    const std::string& fileName() const { return m_name; }
    std::vector<std::string> names() const;
    /// In any letter case. Throws if the part is damaged, or unpacks to more than 500 MB.
    std::optional<std::string> read(const std::string& name) const;

private:
    std::string m_name;
    std::unique_ptr<zip, void (*)(zip*)> m_zip;
};

} // namespace vitrine
