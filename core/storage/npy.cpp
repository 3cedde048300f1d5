#include "core/storage/npy.h"

#include "core/base/compute.h"
#include "core/base/name_table.h"
#include "core/base/text.h"

#include <Eigen/Core>
#include <array>
#include <climits>
#include <cmath>

namespace vitrine {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
const NameTable<ElementType> typeNames{{ElementType::F64, "<f8"}, {ElementType::F32, "<f4"},
                                       {ElementType::F16, "<f2"}, {ElementType::I64, "<i8"},
                                       {ElementType::I32, "<i4"}, {ElementType::U8, "|u1"}};

/// The text of one value in the header, which is a Python dict: a string, a tuple or a word.
std::string_view valueIn(std::string_view header, std::string_view key)
{
    const auto colon = header.find(':', header.find(key));
    const auto rest = colon == header.npos ? "" : trimmed(header.substr(colon + 1));
    if (rest.starts_with('(') || rest.starts_with('\'')) {
        return rest.substr(1, rest.find(rest[0] == '(' ? ')' : '\'', 1) - 1);
    }
    return trimmed(rest.substr(0, rest.find_first_of(",}")));
}

template <class T>
double valueAt(const char* bytes)
{
    T value{};
    std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
    return static_cast<double>(value);
}

const std::map<std::string_view, double (*)(const char*)> readers{
    {"<f2", valueAt<Eigen::half>},   {"<f4", valueAt<float>},
    {"<f8", valueAt<double>},        {"|i1", valueAt<std::int8_t>},
    {"<i2", valueAt<std::int16_t>},  {"<i4", valueAt<std::int32_t>},
    {"<i8", valueAt<std::int64_t>},  {"|u1", valueAt<std::uint8_t>},
    {"<u2", valueAt<std::uint16_t>}, {"<u4", valueAt<std::uint32_t>},
    {"<u8", valueAt<std::uint64_t>}, {"|b1", valueAt<std::uint8_t>}};

} // namespace

Matrix decodeNpy(std::string_view bytes, const std::string& name)
{
    constexpr std::size_t lengthAt = 8;
    if (!bytes.starts_with(magic) || bytes.size() < lengthAt + 4) {
        throw Error("{} is not a .npy file.", name);
    }
    const bool shortForm = bytes[magic.size()] == 1;
    const auto length =
        (shortForm ? valueAt<std::uint16_t> : valueAt<std::uint32_t>)(&bytes[lengthAt]);
    bytes.remove_prefix(lengthAt + (shortForm ? 2 : 4));
    const auto header = bytes.substr(0, static_cast<std::size_t>(length));
    bytes.remove_prefix(header.size());

    const auto type = valueIn(header, "'descr'");
    if (!readers.contains(type)) {
        throw Error(R"({} holds values of the type "{:.20}". Save it as float32 or int64.)", name,
                    type);
    }
    auto sides = splitText(valueIn(header, "'shape'"), ',');
    std::erase(sides, "");
    const auto side = [&](std::size_t i) {
        return i < sides.size() ? parseNumber(sides[i]).value_or(0) : 1;
    };
    const auto isSide = [](double n) { return n >= 1 && n <= INT_MAX && n == std::floor(n); };
    if (sides.empty() || sides.size() > 2 || !isSide(side(0)) || !isSide(side(1))) {
        throw Error("{} has the shape ({:.40}), and should have rows and columns.", name,
                    valueIn(header, "'shape'"));
    }
    const int size = type.back() - '0';
    if (side(0) * side(1) * size != static_cast<double>(bytes.size())) {
        throw Error("{} is damaged: its header promises {} bytes of values, and it has {}.", name,
                    side(0) * side(1) * size, bytes.size());
    }
    requireMemory(side(0) * side(1) * sizeof(double), "This array");
    Matrix matrix(static_cast<int>(side(0)), static_cast<int>(side(1)));
    const bool byColumn = valueIn(header, "'fortran_order'") == "True";
    const auto read = readers.at(type);
    const std::size_t rows = matrix.rows;
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
        matrix.values[byColumn ? i % rows * matrix.columns + i / rows : i] = read(&bytes[i * size]);
    }
    return matrix;
}

std::string encodeNpy(const Array& array)
{
    constexpr std::size_t preamble = 10;
    constexpr std::size_t alignment = 64;
    auto header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}",
                              typeNames.nameOf(array.type), fmt::join(array.shape, ", "));
    header.append(alignment - 1 - (preamble + header.size()) % alignment, ' ').push_back('\n');
    return std::string(magic) + '\1' + '\0' + static_cast<char>(header.size() & 0xff) +
           static_cast<char>(header.size() >> 8) + header + array.bytes;
}

} // namespace vitrine
