#include "core/storage/torch_file.h"

#include "core/nn/tensor.h"
#include "core/storage/pickle.h"
#include "core/storage/zip_archive.h"

namespace vitrine {
namespace {

using Value = Pickle::Value;

class Checkpoint {
public:
    Checkpoint(const ZipArchive& archive, const std::string& pickleName)
        : m_archive(archive), m_folder(Path(pickleName).parent_path()),
          m_pickle(archive.read(pickleName).value_or(""))
    {
    }

    Arrays tensors() const
    {
        const auto& root = m_pickle.root();
        auto fullest = tensorsIn(root);
        for (std::size_t i = 1; i < root.items.size(); i += 2) {
            auto inner = tensorsIn(m_pickle.item(root, i));
            fullest = inner.size() > fullest.size() ? inner : fullest;
        }
        if (fullest.empty()) {
            throw Error("It holds no state dict.");
        }
        Arrays arrays;
        double bytes = 0;
        for (const auto& [name, call] : fullest) {
            arrays[name] = rebuilt(*call);
            bytes += static_cast<double>(arrays[name].bytes.size());
            requireMemory(4 * bytes, "This checkpoint");
        }
        return arrays;
    }

private:
    std::map<std::string, const Value*> tensorsIn(const Value& value) const
    {
        std::map<std::string, const Value*> found;
        for (std::size_t i = 1; value.kind == Value::Kind::Dictionary && i < value.items.size();
             i += 2) {
            if (const auto& entry = m_pickle.item(value, i);
                entry.text == "torch._utils._rebuild_tensor_v2") {
                found[m_pickle.item(value, i - 1).text] = &entry;
            }
        }
        return found;
    }

    Shape integersIn(const Value& sequence) const
    {
        Shape integers(sequence.items.size());
        for (std::size_t i = 0; i < integers.size(); ++i) {
            integers[i] = m_pickle.item(sequence, i).integer;
        }
        return integers;
    }

    /// From the arguments (storage, offset, shape, strides); a storage is ("storage", type, key,
    /// …).
    Array rebuilt(const Value& call) const
    {
        using enum ElementType;
        static const std::map<std::string, ElementType> types{
            {"torch.DoubleStorage", F64}, {"torch.FloatStorage", F32},
            {"torch.HalfStorage", F16},   {"torch.BFloat16Storage", BF16},
            {"torch.LongStorage", I64},   {"torch.IntStorage", I32},
            {"torch.ByteStorage", U8},    {"torch.BoolStorage", U8}};
        const auto& storage = m_pickle.item(call, 0);
        const auto type = types.find(m_pickle.item(storage, 1).text);
        const auto bytes =
            m_archive.read((m_folder / "data" / m_pickle.item(storage, 2).text).string());
        if (type == types.end() || !bytes || bytes->size() % elementSize(type->second) != 0) {
            throw Error("One of its tensors is missing, or has an unknown type.");
        }
        const auto whole =
            toTensor({type->second, {std::ssize(*bytes) / elementSize(type->second)}, *bytes});
        const auto view =
            whole.as_strided(integersIn(m_pickle.item(call, 2)), integersIn(m_pickle.item(call, 3)),
                             m_pickle.item(call, 1).integer);
        requireMemory(32.0 * static_cast<double>(view.numel()), "This checkpoint");
        return toArray(view.contiguous());
    }

    const ZipArchive& m_archive;
    Path m_folder;
    Pickle m_pickle;
};

} // namespace

bool isTorchFile(const Path& path)
{
    return extensionOf(path) == ".pth" || extensionOf(path) == ".pt";
}

Arrays readTorchFile(const Path& path)
{
    openFile(path);
    const ZipArchive archive(path);
    const auto names = archive.names();
    const auto pickle =
        std::ranges::find_if(names, [](const auto& name) { return name.ends_with("/data.pkl"); });
    if (pickle == names.end()) {
        throw Error("{} is cut short, or is not in the zip format that torch.save has used since "
                    "PyTorch 1.6. Load it and save it again.",
                    path.string());
    }
    try {
        return Checkpoint(archive, *pickle).tensors();
    } catch (const std::exception& error) {
        throw Error("Cannot read {}. {} Save one with torch.save(model.state_dict(), path).",
                    path.string(), asError(error).what());
    }
}

} // namespace vitrine
