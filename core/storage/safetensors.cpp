#include "core/storage/safetensors.h"

#include "core/base/name_table.h"
#include "core/storage/json.h"

#include <algorithm>
#include <array>
#include <bit>

namespace vitrine {
namespace {

static_assert(std::endian::native == std::endian::little);

const NameTable<ElementType> typeNames{{ElementType::F64, "F64"}, {ElementType::F32, "F32"},
                                       {ElementType::F16, "F16"}, {ElementType::BF16, "BF16"},
                                       {ElementType::I64, "I64"}, {ElementType::I32, "I32"},
                                       {ElementType::U8, "U8"}};
constexpr std::uint64_t lengthBytes = 8;
constexpr std::uint64_t maxHeaderBytes = 16 << 20;
constexpr int maxHeaderDepth = 4;

} // namespace

std::string encodeSafetensors(const Arrays& arrays, const Metadata& metadata)
{
    // Wider elements go first, so that every tensor is aligned.
    std::vector<const Arrays::value_type*> order;
    for (const auto& entry : arrays) {
        order.push_back(&entry);
    }
    std::ranges::stable_sort(order, std::greater(),
                             [](const auto* entry) { return elementSize(entry->second.type); });

    Json header{{"__metadata__", metadata}};
    std::size_t offset = 0;
    for (const auto* entry : order) {
        const auto& [name, array] = *entry;
        header[name] = {{"dtype", typeNames.nameOf(array.type)},
                        {"shape", array.shape},
                        {"data_offsets", {offset, offset + array.bytes.size()}}};
        offset += array.bytes.size();
    }
    auto text = jsonText(header);
    text.resize((text.size() + 7) / 8 * 8, ' ');

    const std::uint64_t length = text.size();
    if (length > maxHeaderBytes) {
        throw Error("The file's header would take {} MB, and one past {} MB could not be opened.",
                    (length >> 20) + 1, maxHeaderBytes >> 20);
    }
    std::string bytes(reinterpret_cast<const char*>(&length), lengthBytes);
    bytes.reserve(lengthBytes + length + offset);
    bytes += text;
    for (const auto* entry : order) {
        bytes += entry->second.bytes;
    }
    return bytes;
}

bool isSafetensorsFile(const Path& path)
{
    return extensionOf(path) == ".safetensors" || extensionOf(path) == ".sft";
}

SafetensorsFile::SafetensorsFile(const Path& file) : TensorFile(file), m_file(openFile(file))
{
    const auto size = std::filesystem::file_size(path());
    std::uint64_t length = 0;
    m_file.read(reinterpret_cast<char*>(&length), lengthBytes);
    if (!m_file || m_file.peek() != '{' || length > maxHeaderBytes) {
        throw Error("{} {}.", path().string(),
                    size == 0 ? "is empty"
                              : "does not start with a safetensors header: it is another kind of "
                                "file, or damaged");
    }
    m_dataStart = lengthBytes + length;
    if (m_dataStart > size) {
        throw Error("{} is truncated: it ends inside its header.", path().string());
    }
    std::string header(length, '\0');
    m_file.read(header.data(), std::ssize(header));
    try {
        parseHeader(header, size - m_dataStart);
    } catch (const Json::exception& error) {
        throw Error("{} has a damaged header: {:.160}", path().string(), error.what());
    }
}

void SafetensorsFile::parseHeader(const std::string& header, std::uint64_t dataBytes)
{
    const auto json = Json::parse(header, [&](int depth, auto, auto&) {
        if (depth > maxHeaderDepth) {
            throw Error("{} has a damaged header: it nests too deeply.", path().string());
        }
        return true;
    });
    std::uint64_t claimed = 0;
    for (const auto& [name, value] : json.items()) {
        if (name == "__metadata__") {
            m_metadata = value.is_null() ? Metadata() : value.get<Metadata>();
            continue;
        }
        const auto& offsets = value.at("data_offsets");
        const Entry entry{value.at("dtype"), offsets.at(0), offsets.at(1)};
        claimed += entry.end - entry.begin;
        if (entry.begin > entry.end || entry.end > dataBytes || claimed > dataBytes) {
            throw Error(R"({} is truncated or damaged: the tensor "{}" does not fit in it.)",
                        path().string(), name);
        }
        m_entries[name] = entry;
        add(name, value.at("shape"));
    }
    if (claimed != dataBytes) {
        throw Error("{} is damaged: {} bytes belong to no tensor.", path().string(),
                    dataBytes - claimed);
    }
}

Array SafetensorsFile::read(const std::string& name)
{
    const auto& shape = shapeOf(name);
    const auto& entry = m_entries.at(name);
    const auto type = typeNames.find(entry.type);
    if (!type) {
        throw Error(R"(The tensor "{}" in {} has the type {}. Vitrine reads {}.)", name,
                    path().string(), entry.type, fmt::join(typeNames.names(), ", "));
    }
    Array array{*type, shape, {}};
    double expected = elementSize(array.type);
    for (const auto extent : shape) {
        expected *= extent < 0 || extent > INT32_MAX ? NAN : static_cast<double>(extent);
    }
    if (expected != static_cast<double>(entry.end - entry.begin)) {
        throw Error(R"({} has a damaged header: "{}" has the shape {} but {} bytes.)",
                    path().string(), name, shape, entry.end - entry.begin);
    }
    array.bytes.resize(entry.end - entry.begin);
    m_file.seekg(static_cast<std::streamoff>(m_dataStart + entry.begin));
    if (!m_file.read(array.bytes.data(), std::ssize(array.bytes))) {
        throw Error(Error::Cause::System, R"(Cannot read "{}" from {}.)", name, path().string());
    }
    return array;
}

} // namespace vitrine
