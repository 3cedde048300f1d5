#pragma once

#include "core/storage/pickle.h"
#include "core/storage/tensor_file.h"
#include "core/storage/zip_archive.h"

#include <set>

namespace vitrine {

/// A safetensors file or one of PyTorch's.
std::unique_ptr<TensorFile> openTensorFile(const Path& path);

/// What torch.save wrote. A tensor inside dictionaries and lists is named by the keys that lead to
/// it, such as "state_dict.out.weight" or "ema.shadow_params.0".
class TorchFile : public TensorFile {
public:
    /// Throws if the file holds no tensor.
    explicit TorchFile(Path path);

    /// In the file's order.
    std::vector<std::string> names() const override { return m_names; }
    bool contains(const std::string& name) const override { return m_entries.contains(name); }
    const Shape& shapeOf(const std::string& name) const override { return entryNamed(name).shape; }
    Array read(const std::string& name) override;

    /// The start of the name that leads to the tensor's own dictionary, such as "state_dict.".
    const std::string& holderOf(const std::string& name) const { return entryNamed(name).holder; }

private:
    struct Entry {
        std::string holder;
        std::string storageType = {};
        std::string part = {}; ///< of the archive
        std::int64_t offset = 0;
        Shape shape = {};
        Shape strides = {};
    };

    void collect(const Pickle& pickle, const Pickle::Value& container, const std::string& holder,
                 std::set<const Pickle::Value*>& visited);
    Entry entryFor(const Pickle& pickle, const Pickle::Value& call,
                   const std::string& holder) const;
    const Entry& entryNamed(const std::string& name) const;

    Path m_path;
    ZipArchive m_archive;
    Path m_storageFolder;
    std::vector<std::string> m_names;
    std::map<std::string, Entry> m_entries;
};

} // namespace vitrine
