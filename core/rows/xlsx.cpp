#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rows/sheet.h"
#include "core/rows/xml_part.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

// Office Open XML, as ECMA-376 part 1, section 18 has it.
namespace vitrine {
namespace {

/// _xHHHH_ stands for a UTF-16 code unit that XML cannot hold.
std::string unescaped(std::string_view text)
{
    if (text.find("_x") == text.npos) {
        return std::string(text);
    }
    icu::UnicodeString decoded;
    std::size_t done = 0;
    for (auto at = text.find("_x"); at != text.npos && at + 7 <= text.size();
         at = text.find("_x", std::max(at + 1, done))) {
        const char* end = &text[at + 6];
        std::uint16_t unit = 0;
        if (*end == '_' && std::from_chars(&text[at + 2], end, unit, 16).ptr == end) {
            decoded += icu::UnicodeString::fromUTF8(text.substr(done, at - done));
            decoded += static_cast<char16_t>(unit);
            done = at + 7;
        }
    }
    decoded += icu::UnicodeString::fromUTF8(text.substr(done));
    std::string utf8;
    return decoded.toUTF8String(utf8);
}

/// Its phonetic runs are a guide to reading it, and no part of it.
SheetValue richText(pugi::xml_node item)
{
    std::string text = childNamed(item, "t").child_value();
    for (const auto run : childrenNamed(item, "r")) {
        text += childNamed(run, "t").child_value();
    }
    return SheetValue(unescaped(text));
}

/// From an address such as AB12. What it leaves out is -1, and what is past a limit stays past it.
CellRange cellAt(std::string_view address)
{
    int row = 0;
    int column = 0;
    for (const char c : address) {
        if (c >= 'A' && c <= 'Z') {
            column = std::min(26 * column + c - 'A' + 1, maxColumns + 1);
        } else if (c >= '0' && c <= '9') {
            row = std::min(10 * row + c - '0', maxRows + 1);
        }
    }
    return {row - 1, column - 1};
}

std::vector<CellRange> mergesIn(pugi::xml_node worksheet)
{
    std::vector<CellRange> merges;
    for (const auto merge : childrenNamed(childNamed(worksheet, "mergeCells"), "mergeCell")) {
        const std::string_view corners = merge.attribute("ref").value();
        const auto first = cellAt(corners.substr(0, corners.find(':')));
        const auto last = cellAt(corners.substr(corners.find(':') + 1));
        if (first.row >= 0 && first.column >= 0 && last.row >= first.row &&
            last.column >= first.column) {
            merges.push_back({first.row, first.column, last.row - first.row + 1,
                              last.column - first.column + 1});
        }
    }
    return merges;
}

/// The parts that one part refers to.
struct Relationships {
    std::map<std::string, std::string> byId;
    std::map<std::string, std::string> byType; ///< by the last word of the type's address

    Relationships(const ZipArchive& archive, const Path& source)
    {
        const auto folder = source.parent_path();
        const XmlPart part(archive,
                           (folder / "_rels" / source.filename()).generic_string() + ".rels");
        for (const auto link : childrenNamed(part.root(), "Relationship")) {
            const auto target = (folder / link.attribute("Target").value())
                                    .lexically_normal()
                                    .relative_path()
                                    .generic_string();
            const std::string type = link.attribute("Type").value();
            byId[link.attribute("Id").value()] = target;
            byType[type.substr(type.rfind('/') + 1)] = target;
        }
    }
};

class XlsxReader {
public:
    XlsxReader(const ZipArchive& archive, Relationships& links, Epoch epoch)
        : m_archive(archive), m_epoch(epoch)
    {
        const XmlPart strings(archive, links.byType["sharedStrings"]);
        for (const auto item : childrenNamed(strings.root(), "si")) {
            m_strings.push_back(richText(item));
        }
        const XmlPart styles(archive, links.byType["styles"]);
        std::map<int, ShownAs> formats;
        for (const auto format : childrenNamed(childNamed(styles.root(), "numFmts"), "numFmt")) {
            const int id = format.attribute("numFmtId").as_int();
            formats[id] = shownAs(id, format.attribute("formatCode").value());
        }
        for (const auto style : childrenNamed(childNamed(styles.root(), "cellXfs"), "xf")) {
            const int id = style.attribute("numFmtId").as_int();
            m_styles.push_back(formats.contains(id) ? formats[id] : shownAs(id, ""));
        }
    }

    /// A chart sheet has no cells.
    void read(const std::string& partName, Sheet& sheet) const
    {
        const XmlPart part(m_archive, partName);
        if (!part.root()) {
            throw Error(R"({} is damaged: its sheet "{}" is missing.)", m_archive.fileName(),
                        sheet.name);
        }
        int row = -1;
        for (const auto line : childrenNamed(childNamed(part.root(), "sheetData"), "row")) {
            const int numbered = cellAt(line.attribute("r").value()).row;
            row = numbered >= 0 ? numbered : row + 1;
            int column = -1;
            for (const auto cell : childrenNamed(line, "c")) {
                const auto named = cellAt(cell.attribute("r").value());
                row = named.row >= 0 ? named.row : row;
                column = named.column >= 0 ? named.column : column + 1;
                if (auto value = valueOf(cell)) {
                    sheet.add({row, column}, std::move(*value));
                } else {
                    sheet.addUncalculated({row, column});
                }
            }
        }
        sheet.merges = mergesIn(part.root());
    }

private:
    /// Nothing for a formula with no result.
    std::optional<SheetValue> valueOf(pugi::xml_node cell) const
    {
        const std::string_view type = cell.attribute("t").as_string("n");
        const auto value = childNamed(cell, "v").text();
        const std::string_view text = value.get();
        if (type == "inlineStr") {
            return richText(childNamed(cell, "is"));
        }
        if (type == "str") {
            return SheetValue(unescaped(text));
        }
        if (type == "e") {
            return SheetValue::error();
        }
        if (text.empty()) {
            const bool uncalculated = type == "n" && !childNamed(cell, "f").empty();
            return uncalculated ? std::nullopt : std::optional(SheetValue());
        }
        if (type == "s") {
            if (value.as_uint() >= m_strings.size()) {
                throw Error("{} is damaged: the text of its cell {} is missing.",
                            m_archive.fileName(), cell.attribute("r").value());
            }
            return m_strings[value.as_uint()];
        }
        if (type == "b") {
            return SheetValue::boolean(value.as_bool());
        }
        if (type == "d") {
            return SheetValue::fromIso(text, m_epoch);
        }
        const auto style = cell.attribute("s").as_uint();
        const auto shown = style < m_styles.size() ? m_styles[style] : ShownAs::Number;
        const auto number = parseNumber(text);
        return number && shown != ShownAs::Number ? SheetValue::number(*number, shown, m_epoch)
                                                  : SheetValue(text, number.has_value());
    }

    const ZipArchive& m_archive;
    Epoch m_epoch;
    std::vector<SheetValue> m_strings;
    std::vector<ShownAs> m_styles;
};

} // namespace

std::optional<std::vector<Sheet>> readXlsx(const ZipArchive& archive)
{
    Relationships package(archive, "");
    const auto bookName =
        package.byType.try_emplace("officeDocument", "xl/workbook.xml").first->second;
    if (bookName.ends_with(".bin")) {
        throw Error("{} is a binary xlsb workbook. Save it as xlsx or CSV.", archive.fileName());
    }
    const XmlPart book(archive, bookName);
    if (localName(book.root()) != "workbook") {
        return std::nullopt;
    }
    Relationships links(archive, bookName);
    links.byType.try_emplace("sharedStrings", "xl/sharedStrings.xml");
    links.byType.try_emplace("styles", "xl/styles.xml");
    const bool from1904 = childNamed(book.root(), "workbookPr").attribute("date1904").as_bool();
    const XlsxReader reader(archive, links, from1904 ? Epoch::Year1904 : Epoch::Year1900);

    std::vector<Sheet> sheets;
    std::set<std::string> partsRead;
    for (const auto listed : childrenNamed(childNamed(book.root(), "sheets"), "sheet")) {
        // A module of macros is listed with no part.
        const std::string id = attributeNamed(listed, "id").value();
        if (!id.empty() && partsRead.insert(lowerCase(links.byId[id])).second) {
            const std::string_view state = listed.attribute("state").as_string("visible");
            sheets.push_back({unescaped(listed.attribute("name").value()), state != "visible"});
            reader.read(links.byId[id], sheets.back());
        }
    }
    return sheets;
}

} // namespace vitrine
