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
    /// Lists the tensors in the file's order. Throws if it holds none.
    explicit TorchFile(const Path& file);

    Array read(const std::string& name) override;

    /// The start of the name that leads to the tensor's own dictionary, such as "state_dict.".
    const std::string& holderOf(const std::string& name) const { return m_entries.at(name).holder; }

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

    ZipArchive m_archive;
    Path m_storageFolder;
    std::map<std::string, Entry> m_entries;
};

} // namespace vitrine
