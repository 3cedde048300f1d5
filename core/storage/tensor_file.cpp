#include "core/storage/tensor_file.h"

#include "core/base/error.h"
#include "core/storage/safetensors.h"

namespace vitrine {

void TensorFile::add(const std::string& name, Shape shape)
{
    if (m_shapes.emplace(name, std::move(shape)).second) {
        m_names.push_back(name);
    }
}

const Shape& TensorFile::shapeOf(const std::string& name) const
{
    if (!contains(name)) {
        throw Error(R"({} has no tensor "{}".)", m_path.string(), name);
    }
    return m_shapes.at(name);
}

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
