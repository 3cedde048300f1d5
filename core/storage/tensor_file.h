#pragma once

#include "core/storage/array.h"
#include "core/storage/zip_archive.h"

namespace vitrine {

/// A file of named tensors, each of which is read only when asked for.
class TensorFile {
public:
    virtual ~TensorFile() = default;

    const std::vector<std::string>& names() const { return m_names; }
    bool contains(const std::string& name) const { return m_shapes.contains(name); }
    /// These throw if there is no tensor of that name.
    const Shape& shapeOf(const std::string& name) const;
    virtual Array read(const std::string& name) = 0;

    Arrays readAll();

protected:
    explicit TensorFile(Path path) : m_path(std::move(path)) {}

    const Path& path() const { return m_path; }
    /// names() has them in this order. A name that is known keeps its first shape.
    void add(const std::string& name, Shape shape);

private:
    Path m_path;
    std::vector<std::string> m_names;
    std::map<std::string, Shape> m_shapes;
};

/// The part of a PyTorch checkpoint that describes the rest.
std::optional<std::string> pickleIn(const ZipArchive& archive);
/// Whether the file is named as a PyTorch checkpoint, or is laid out as one.
bool isTorchFile(const Path& path);
/// Whether it is a safetensors file or one of PyTorch's.
bool isTensorFile(const Path& path);

} // namespace vitrine
