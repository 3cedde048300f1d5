#pragma once

#include "core/storage/files.h"

#include <optional>
#include <vector>

namespace vitrine {

struct RemoteFile {
    std::string name;
    std::string md5;
};

/// An image set that is known by name.
struct BuiltInSet {
    std::string name;
    std::string title;
    Path folder;
    std::vector<std::string> classes;
    std::string advice; ///< how to get it when the folder lacks it
    std::string url = {};
    std::vector<RemoteFile> downloads = {};

    std::vector<RemoteFile> missingDownloads() const;
};

/// The first is on disk from the first launch.
std::vector<BuiltInSet> builtInSets();
std::optional<BuiltInSet> findBuiltInSet(std::string_view name);

} // namespace vitrine
