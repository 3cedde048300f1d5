#include "core/storage/npy.h"

#include <array>

namespace vitrine {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::array<std::string_view, 7> typeNames{"<f8", "<f4", "<f2", "", "<i8", "<i4", "|u1"};

} // namespace

std::string encodeNpy(const Array& array)
{
    constexpr std::size_t preamble = 10;
    constexpr std::size_t alignment = 64;
    auto header =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}",
                    typeNames.at(static_cast<int>(array.type)), fmt::join(array.shape, ", "));
    header.append(alignment - 1 - (preamble + header.size()) % alignment, ' ').push_back('\n');
    return std::string(magic) + '\1' + '\0' + static_cast<char>(header.size() & 0xff) +
           static_cast<char>(header.size() >> 8) + header + array.bytes;
}

} // namespace vitrine
