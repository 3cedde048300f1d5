#pragma once

#include "core/storage/array.h"
#include "core/storage/zip_archive.h"

namespace vitrine {

/// A file of named tensors, each of which is read only when asked for.
class TensorFile {
public:
    virtual ~TensorFile() = default;

    virtual std::vector<std::string> names() const = 0;
    virtual bool contains(const std::string& name) const = 0;
    /// These throw if there is no tensor of that name.
    virtual const Shape& shapeOf(const std::string& name) const = 0;
    virtual Array read(const std::string& name) = 0;

    Arrays readAll();
};

/// The part of a PyTorch checkpoint that describes the rest.
std::optional<std::string> pickleIn(const ZipArchive& archive);
/// Whether the file is named as a PyTorch checkpoint, or is laid out as one.
bool isTorchFile(const Path& path);
/// Whether it is a safetensors file or one of PyTorch's.
bool isTensorFile(const Path& path);

} // namespace vitrine
