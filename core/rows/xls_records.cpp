#include "core/rows/xls_records.h"

#include "core/base/error.h"
#include "core/rows/sheet.h"

#include <libolecf.h>
#include <unicode/unistr.h>

#include <array>
#include <memory>

namespace vitrine {
namespace {

constexpr std::size_t headerBytes = 4;

/// An xls file is a compound file, with all its records in one stream. Empty if it is damaged.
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
    if (libolecf_file_initialize(&file, nullptr) != 1 ||
        libolecf_file_open(file, path.c_str(), LIBOLECF_OPEN_READ, nullptr) != 1 ||
        libolecf_file_get_root_item(file, &root, nullptr) != 1) {
        return {};
    }
    const auto find = [&](std::string_view name) {
        return libolecf_item_get_sub_item_by_utf8_name(
                   root, reinterpret_cast<const std::uint8_t*>(name.data()), name.size(), &stream,
                   nullptr) == 1;
    };
    if (find("EncryptedPackage")) {
        refuseAsLocked(path.string());
    }
    if (!find("Workbook") && !find("Book") && !find("WORKBOOK") && !find("BOOK")) {
        throw Error("{} is an Office document with no workbook in it.", path.string());
    }
    std::uint32_t size = 0;
    if (libolecf_item_get_size(stream, &size, nullptr) != 1 || size > file_size(path)) {
        return {};
    }
    std::string bytes(size, '\0');
    const auto count = libolecf_stream_read_buffer(
        stream, reinterpret_cast<std::uint8_t*>(bytes.data()), size, nullptr);
    return count == size ? bytes : std::string();
}

/// ICU's name for it.
std::string encodingOf(int codePage)
{
    constexpr int ascii = 367;
    constexpr int appleRoman = 32768;
    constexpr int ansiLatin = 32769;
    if (codePage == appleRoman) {
        return "macintosh";
    }
    return fmt::format("windows-{}", codePage == ascii || codePage == ansiLatin ? 1252 : codePage);
}

} // namespace

XlsRecords::XlsRecords(const Path& path) : m_fileName(path.string()), m_stream(workbookStream(path))
{
}

std::uint16_t XlsRecords::next()
{
    std::array<std::uint16_t, 2> header{};
    if (m_next + headerBytes > m_stream.size()) {
        refuseAsDamaged();
    }
    std::memcpy(header.data(), &m_stream[m_next], headerBytes);
    const auto [type, size] = header;
    m_body = std::string_view(m_stream).substr(m_next + headerBytes, size);
    m_next += headerBytes + size;
    return type;
}

void XlsRecords::advanceTo(std::size_t offset)
{
    if (offset < m_next) {
        refuseAsDamaged();
    }
    m_next = offset;
}

bool XlsRecords::atEnd() const
{
    constexpr std::string_view continueType("\x3c\0", 2);
    return m_body.empty() &&
           (m_next >= m_stream.size() || m_stream.compare(m_next, 2, continueType) != 0);
}

void XlsRecords::continueRecord()
{
    while (m_body.empty()) {
        if (atEnd()) {
            refuseAsDamaged();
        }
        next();
    }
}

std::string_view XlsRecords::take(std::size_t count)
{
    continueRecord();
    if (count > m_body.size()) {
        refuseAsDamaged();
    }
    const auto taken = m_body.substr(0, count);
    m_body.remove_prefix(count);
    return taken;
}

void XlsRecords::skip(std::size_t count)
{
    while (count > 0) {
        continueRecord();
        count -= take(std::min(count, m_body.size())).size();
    }
}

std::string XlsRecords::text(std::size_t length)
{
    std::string utf8;
    if (length == 0 && atEnd()) {
        return utf8;
    }
    if (!isBiff8) {
        const auto bytes = take(length);
        const icu::UnicodeString decoded(bytes.data(), static_cast<int>(bytes.size()),
                                         encodingOf(codePage).c_str());
        if (decoded.isBogus() != 0) {
            throw Error("{} has text in the unknown code page {}. Save it as xlsx or CSV.",
                        m_fileName, codePage);
        }
        return decoded.toUTF8String(utf8);
    }
    // [MS-XLS] 2.5.293. Fonts and phonetic guides follow the characters.
    constexpr int wide = 1;
    constexpr int phonetic = 4;
    constexpr int rich = 8;
    auto flags = read<std::uint8_t>();
    const std::size_t fontBytes = (flags & rich) != 0 ? 4 * read<std::uint16_t>() : 0;
    const std::size_t phoneticBytes = (flags & phonetic) != 0 ? read<std::uint32_t>() : 0;
    icu::UnicodeString decoded;
    for (std::size_t i = 0; i < length; ++i) {
        // Each continuation says afresh how wide its characters are.
        if (m_body.empty()) {
            flags = read<std::uint8_t>();
        }
        decoded += (flags & wide) != 0 ? read<char16_t>() : char16_t{read<std::uint8_t>()};
    }
    skip(fontBytes + phoneticBytes);
    return decoded.toUTF8String(utf8);
}

void XlsRecords::refuseAsDamaged() const
{
    throw Error("{} is damaged: its workbook cannot be read. Save it again as xlsx or CSV.",
                m_fileName);
}

} // namespace vitrine
