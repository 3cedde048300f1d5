#include "core/nn/torch_file.h"

#include "core/base/name_table.h"
#include "core/nn/tensor.h"
#include "core/storage/safetensors.h"

namespace vitrine {
namespace {

using Value = Pickle::Value;

bool isTensor(const Value& value)
{
    return value.kind == Value::Kind::Call && (value.text.starts_with("torch._utils._rebuild_") ||
                                               value.text.starts_with("torch._tensor._rebuild_"));
}

/// The arguments (storage, offset, shape, strides, …) behind a tensor, or null if it is not dense.
const Value* layoutOf(const Pickle& pickle, const Value& call)
{
    const auto& tensor =
        call.text.starts_with("torch._utils._rebuild_parameter") ? pickle.item(call, 0) : call;
    // A tensor that has attributes is rebuilt from (function, type, arguments, attributes).
    const bool wrapped = tensor.text == "torch._tensor._rebuild_from_type_v2";
    const auto& function = wrapped ? pickle.item(tensor, 0) : tensor;
    const auto& arguments = wrapped ? pickle.item(tensor, 2) : tensor;
    return function.text.starts_with("torch._utils._rebuild_tensor_v") ? &arguments : nullptr;
}

Shape integersIn(const Pickle& pickle, const Value& sequence)
{
    Shape integers(sequence.items.size());
    for (std::size_t i = 0; i < integers.size(); ++i) {
        integers[i] = pickle.item(sequence, i).integer;
    }
    return integers;
}

} // namespace

TorchFile::TorchFile(const Path& file) : TensorFile(file), m_archive(file)
{
    openFile(path());
    const auto pickleName = pickleIn(m_archive);
    if (!pickleName) {
        throw Error("The checkpoint {} is cut short, or is not in the zip format that torch.save "
                    "has used since PyTorch 1.6. Load it and save it again.",
                    path().string());
    }
    m_storageFolder = Path(*pickleName).parent_path() / "data";
    try {
        const Pickle pickle(m_archive.read(*pickleName).value_or(""));
        std::set<const Value*> visited;
        collect(pickle, pickle.root(), "", visited);
        if (names().empty()) {
            throw Error("It holds no state dict.");
        }
    } catch (const std::exception& error) {
        throw Error("Cannot read the checkpoint {}. {} Save one with "
                    "torch.save(model.state_dict(), path).",
                    path().string(), asError(error).what());
    }
}

void TorchFile::collect(const Pickle& pickle, const Value& container, const std::string& holder,
                        std::set<const Value*>& visited)
{
    constexpr std::size_t longestHolder = 200;
    const bool keyed = container.kind == Value::Kind::Dictionary;
    if ((!keyed && container.kind != Value::Kind::Sequence) || holder.size() > longestHolder ||
        !visited.insert(&container).second) {
        return;
    }
    for (std::size_t i = keyed ? 1 : 0; i < container.items.size(); i += keyed ? 2 : 1) {
        const auto& key = keyed ? pickle.item(container, i - 1)
                                : Value{Value::Kind::Integer, static_cast<std::int64_t>(i)};
        const auto name =
            holder + (key.kind == Value::Kind::Integer ? std::to_string(key.integer) : key.text);
        if (const auto& value = pickle.item(container, i); !isTensor(value)) {
            collect(pickle, value, name + '.', visited);
        } else if (m_entries.emplace(name, entryFor(pickle, value, holder)).second) {
            add(name, m_entries.at(name).shape);
        }
    }
}

TorchFile::Entry TorchFile::entryFor(const Pickle& pickle, const Value& call,
                                     const std::string& holder) const
{
    const auto* layout = layoutOf(pickle, call);
    if (layout == nullptr) {
        return {holder};
    }
    const auto& storage = pickle.item(*layout, 0); // ("storage", type, key, …)
    return {holder,
            pickle.item(storage, 1).text,
            (m_storageFolder / pickle.item(storage, 2).text).string(),
            pickle.item(*layout, 1).integer,
            integersIn(pickle, pickle.item(*layout, 2)),
            integersIn(pickle, pickle.item(*layout, 3))};
}

Array TorchFile::read(const std::string& name)
{
    using enum ElementType;
    static const NameTable<ElementType> types{
        {F64, "torch.DoubleStorage"},    {F32, "torch.FloatStorage"}, {F16, "torch.HalfStorage"},
        {BF16, "torch.BFloat16Storage"}, {I64, "torch.LongStorage"},  {I32, "torch.IntStorage"},
        {U8, "torch.ByteStorage"},       {U8, "torch.BoolStorage"}};
    const auto& shape = shapeOf(name);
    const auto& entry = m_entries.at(name);
    try {
        const auto type = types.find(entry.storageType);
        const auto bytes = m_archive.read(entry.part);
        if (!type || !bytes || bytes->size() % elementSize(*type) != 0) {
            throw Error("Its values are missing, or have an unknown type.");
        }
        const auto whole = toTensor({*type, {std::ssize(*bytes) / elementSize(*type)}, *bytes});
        const auto view = whole.as_strided(shape, entry.strides, entry.offset);
        requireMemory(32.0 * static_cast<double>(view.numel()), "This tensor");
        return toArray(view.contiguous());
    } catch (const std::exception& error) {
        throw Error(R"(Cannot read the tensor "{}" of {}. {})", name, path().string(),
                    asError(error).what());
    }
}

std::unique_ptr<TensorFile> openTensorFile(const Path& path)
{
    if (isTorchFile(path)) {
        return std::make_unique<TorchFile>(path);
    }
    return std::make_unique<SafetensorsFile>(path);
}

} // namespace vitrine
