#include "core/storage/tensor_file.h"

#include "core/storage/safetensors.h"
#include "core/storage/torch_file.h"

namespace vitrine {

Arrays TensorFile::readAll()
{
    Arrays arrays;
    for (const auto& name : names()) {
        arrays[name] = read(name);
    }
    return arrays;
}

bool isTensorFile(const Path& path)
{
    return !is_directory(path) && (isSafetensorsFile(path) || isTorchFile(path));
}

std::unique_ptr<TensorFile> openTensorFile(const Path& path)
{
    if (isTorchFile(path)) {
        return std::make_unique<TorchFile>(path);
    }
    return std::make_unique<SafetensorsFile>(path);
}

} // namespace vitrine
