#include "core/storage/tensor_file.h"

#include "core/storage/safetensors.h"

namespace vitrine {

Arrays TensorFile::readAll()
{
    Arrays arrays;
    for (const auto& name : names()) {
        arrays[name] = read(name);
    }
    return arrays;
}

std::optional<std::string> pickleIn(const ZipArchive& archive)
{
    for (const auto& name : archive.names()) {
        if (name.ends_with("/data.pkl")) {
            return name;
        }
    }
    return std::nullopt;
}

bool isTorchFile(const Path& path)
{
    const auto extension = extensionOf(path);
    return extension == ".pth" || extension == ".pt" || extension == ".ckpt" ||
           (is_regular_file(path) && pickleIn(ZipArchive(path)));
}

bool isTensorFile(const Path& path)
{
    return !is_directory(path) && (isSafetensorsFile(path) || isTorchFile(path));
}

} // namespace vitrine
