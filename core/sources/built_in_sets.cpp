#include "core/sources/built_in_sets.h"

#include "core/base/text.h"

#include <cstdlib>

namespace vitrine {
namespace {

std::string environment(const char* name, const std::string& otherwise)
{
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

Path cacheFolder()
{
    return Path(environment("XDG_CACHE_HOME", environment("HOME", ".") + "/.cache")) / "vitrine";
}

} // namespace

std::vector<RemoteFile> BuiltInSet::missingDownloads() const
{
    auto missing = downloads;
    std::erase_if(missing, [&](const auto& file) { return exists(folder / file.name); });
    return missing;
}

std::vector<BuiltInSet> builtInSets()
{
    return {
        {"fashion-mnist",
         "Fashion-MNIST",
         "/usr/share/datasets/fashion-mnist",
         {"T-shirt", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag",
          "Boot"},
         "Install Debian's dataset-fashion-mnist package."},
        {"mnist",
         "MNIST",
         cacheFolder() / "mnist",
         {},
         "Choose MNIST on the start page, or pass --data mnist, to download it.",
         environment("VITRINE_MNIST_URL", "https://ossci-datasets.s3.amazonaws.com/mnist"),
         {{"train-images-idx3-ubyte.gz", "f68b3c2dcbeaaa9fbdd348bbdeb94873"},
          {"train-labels-idx1-ubyte.gz", "d53e105ee54ea40749a09fcbcd1e9432"},
          {"t10k-images-idx3-ubyte.gz", "9fb629c4189551a2d022fa330f9573f3"},
          {"t10k-labels-idx1-ubyte.gz", "ec29112dd5afa0611ce80d1b7f02629c"}}},
    };
}

std::optional<BuiltInSet> findBuiltInSet(std::string_view name)
{
    for (auto& set : builtInSets()) {
        if (set.name == lowerCase(name)) {
            return set;
        }
    }
    return std::nullopt;
}

} // namespace vitrine
