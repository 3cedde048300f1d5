#include "core/table/xls_formulas.h"

#include "core/base/error.h"

#include <libolecf.h>
#include <unicode/unistr.h>

#include <cstring>
#include <memory>

namespace vitrine {
namespace {

/// Record types of [MS-XLS] 2.3.
enum Record : std::uint16_t { Formula = 0x6, EndOfSheet = 0xa, BoundSheet = 0x85, String = 0x207 };

std::string workbookStream(const Path& path)
{
    const auto freeFile = [](libolecf_file_t** file) { libolecf_file_free(file, nullptr); };
    const auto freeItem = [](libolecf_item_t** item) { libolecf_item_free(item, nullptr); };
    libolecf_file_t* file = nullptr;
    libolecf_item_t* root = nullptr;
    libolecf_item_t* stream = nullptr;
    const std::unique_ptr<libolecf_file_t*, decltype(freeFile)> fileOwner(&file);
    const std::unique_ptr<libolecf_item_t*, decltype(freeItem)> rootOwner(&root);
    const std::unique_ptr<libolecf_item_t*, decltype(freeItem)> streamOwner(&stream);
    const auto find = [&](std::string_view name) {
        return libolecf_item_get_sub_item_by_utf8_name(
                   root, reinterpret_cast<const std::uint8_t*>(name.data()), name.size(), &stream,
                   nullptr) == 1;
    };
    std::uint32_t size = 0;
    if (libolecf_file_initialize(&file, nullptr) == 1 &&
        libolecf_file_open(file, path.c_str(), LIBOLECF_OPEN_READ, nullptr) == 1 &&
        libolecf_file_get_root_item(file, &root, nullptr) == 1 &&
        (find("Workbook") || find("Book")) && libolecf_item_get_size(stream, &size, nullptr) == 1 &&
        size <= file_size(path)) {
        std::string bytes(size, '\0');
        if (libolecf_stream_read_buffer(stream, reinterpret_cast<std::uint8_t*>(bytes.data()), size,
                                        nullptr) == size) {
            return bytes;
        }
    }
    throw Error("{} is damaged: its workbook cannot be read. Save it again as xlsx or CSV.",
                path.string());
}

/// Zero where the bytes end early.
template <class T>
T field(std::string_view bytes, std::size_t offset)
{
    T value{};
    if (offset + sizeof(T) <= bytes.size()) {
        std::memcpy(&value, bytes.data() + offset, sizeof(T));
    }
    return value;
}

/// Calls visit(type, body) on each record from `offset` to the end of that substream.
template <class Visit>
void forRecords(std::string_view stream, std::size_t offset, Visit visit)
{
    while (offset + 4 <= stream.size() && field<std::uint16_t>(stream, offset) != EndOfSheet) {
        const auto body = stream.substr(offset + 4, field<std::uint16_t>(stream, offset + 2));
        visit(field<std::uint16_t>(stream, offset), body);
        offset += 4 + body.size();
    }
}

std::string textIn(std::string_view body)
{
    const bool wide = (field<std::uint8_t>(body, 2) & 1) != 0;
    icu::UnicodeString text;
    for (std::size_t i = 0; i < field<std::uint16_t>(body, 0) && 3 + i < body.size(); ++i) {
        text.append(wide ? field<char16_t>(body, 3 + 2 * i)
                         : static_cast<char16_t>(field<std::uint8_t>(body, 3 + i)));
    }
    std::string utf8;
    return text.toUTF8String(utf8);
}

SparseCells resultsFrom(std::string_view stream, std::size_t offset)
{
    SparseCells cells;
    std::pair<int, int> last;
    forRecords(stream, offset, [&](std::uint16_t type, std::string_view body) {
        if (type == String) {
            cells[last] = textIn(body);
        } else if (type == Formula) {
            // The result is a double, unless it ends in 0xffff; then its first byte gives its type.
            constexpr int boolean = 1;
            last = {field<std::uint16_t>(body, 0), field<std::uint16_t>(body, 2)};
            if (field<std::uint16_t>(body, 12) != 0xffff) {
                cells[last] = fmt::to_string(field<double>(body, 6));
            } else if (field<std::uint8_t>(body, 6) == boolean) {
                cells[last] = field<std::uint8_t>(body, 8) != 0 ? "TRUE" : "FALSE";
            }
        }
    });
    return cells;
}

} // namespace

std::vector<SparseCells> xlsFormulaResults(const Path& path)
{
    const auto stream = workbookStream(path);
    std::vector<SparseCells> sheets;
    forRecords(stream, 0, [&](std::uint16_t type, std::string_view body) {
        if (const bool isWorksheet = field<std::uint8_t>(body, 5) == 0;
            type == BoundSheet && isWorksheet) {
            sheets.push_back(resultsFrom(stream, field<std::uint32_t>(body, 0)));
        }
    });
    return sheets;
}

} // namespace vitrine
