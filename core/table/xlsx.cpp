#include "core/base/error.h"
#include "core/base/text.h"
#include "core/storage/zip_archive.h"
#include "core/table/sheet.h"

#include <fmt/chrono.h>
#include <pugixml.hpp>

#include <cmath>
#include <map>

// FreeXL reads xlsx too, but it loses inline strings and turns formulas that give text into 0.
namespace vitrine {
namespace {

/// Some writers prefix every name with a namespace.
std::string_view localName(const char* name)
{
    const std::string_view whole(name);
    return whole.substr(whole.find(':') + 1);
}

std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name)
{
    std::vector<pugi::xml_node> found;
    std::copy_if(parent.begin(), parent.end(), std::back_inserter(found),
                 [&](pugi::xml_node node) { return localName(node.name()) == name; });
    return found;
}

pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name)
{
    return parent.find_child([&](pugi::xml_node node) { return localName(node.name()) == name; });
}

std::string richText(pugi::xml_node item)
{
    std::string text = childNamed(item, "t").child_value();
    for (const auto run : childrenNamed(item, "r")) {
        text += childNamed(run, "t").child_value();
    }
    return text;
}

bool isDateFormat(int id, std::string_view code)
{
    std::string bare;
    for (char closing = 0; const char c : lowerCase(code)) {
        if (closing != 0 || c == '"' || c == '[') {
            closing = closing == 0 ? (c == '[' ? ']' : c) : c == closing ? '\0' : closing;
        } else {
            bare += c;
        }
    }
    return (id >= 14 && id <= 17) || id == 22 || bare.find("yy") != bare.npos ||
           bare.find("dd") != bare.npos;
}

class XlsxFile {
public:
    explicit XlsxFile(const Path& path) : m_name(path.string()), m_zip(path)
    {
        for (const auto item :
             childrenNamed(part("xl/sharedStrings.xml").document_element(), "si")) {
            m_strings.push_back(richText(item));
        }
        const auto styles = part("xl/styles.xml").document_element();
        for (const auto style : childrenNamed(childNamed(styles, "cellXfs"), "xf")) {
            const auto id = style.attribute("numFmtId");
            const auto format =
                childNamed(styles, "numFmts").find_child_by_attribute("numFmtId", id.value());
            m_isDate.push_back(isDateFormat(id.as_int(), format.attribute("formatCode").value()));
        }
    }

    std::vector<Sheet> sheets()
    {
        std::map<std::string, std::string> targets;
        for (const auto link : part("xl/_rels/workbook.xml.rels").document_element()) {
            const std::string target = link.attribute("Target").value();
            targets[link.attribute("Id").value()] =
                target.starts_with('/') ? target.substr(1) : "xl/" + target;
        }
        const auto book = part("xl/workbook.xml").document_element();
        if (!book) {
            throw Error("{} is damaged, or is not an xlsx workbook.", m_name);
        }
        m_daysBefore1970 =
            childNamed(book, "workbookPr").attribute("date1904").as_bool() ? 24107 : 25569;
        std::vector<std::pair<std::string, std::string>> listed;
        for (const auto sheet : childrenNamed(childNamed(book, "sheets"), "sheet")) {
            const auto id =
                sheet.find_attribute([](auto a) { return localName(a.name()) == "id"; });
            listed.emplace_back(sheet.attribute("name").value(), targets[id.value()]);
        }
        std::vector<Sheet> sheets;
        sheets.reserve(listed.size());
        for (const auto& [name, target] : listed) {
            sheets.push_back(
                {name, rowsIn(childNamed(part(target).document_element(), "sheetData"))});
        }
        return sheets;
    }

private:
    /// Empty if there is no such part. It lasts until the next call.
    const pugi::xml_document& part(const std::string& name)
    {
        m_document.reset();
        m_bytes = m_zip.read(name).value_or("");
        if (!m_bytes.empty() && !m_document.load_buffer_inplace(m_bytes.data(), m_bytes.size())) {
            throw Error("{} is damaged: its part {} cannot be read.", m_name, name);
        }
        return m_document;
    }

    std::vector<Row> rowsIn(pugi::xml_node data) const
    {
        std::vector<Row> rows;
        for (const auto line : childrenNamed(data, "row")) {
            Row row{line.attribute("r").as_int(rows.empty() ? 1 : rows.back().line + 1), {}};
            int column = 0;
            for (const auto cell : childrenNamed(line, "c")) {
                int named = 0;
                for (const char* c = cell.attribute("r").value(); *c >= 'A' && named <= maxColumns;
                     ++c) {
                    named = 26 * named + *c - 'A' + 1;
                }
                column = named > 0 ? named : column + 1;
                if (const auto text = textOf(cell); !text.empty()) {
                    row.cells.resize(std::max<std::size_t>(row.cells.size(), column));
                    row.cells[column - 1] = trimmed(text);
                }
            }
            rows.push_back(std::move(row));
        }
        return rows;
    }

    std::string textOf(pugi::xml_node cell) const
    {
        const std::string_view type = cell.attribute("t").as_string("n");
        const auto value = childNamed(cell, "v").text();
        if (type == "inlineStr") {
            return richText(childNamed(cell, "is"));
        }
        if (type == "s" && !value.empty()) {
            return value.as_uint() < m_strings.size() ? m_strings[value.as_uint()] : "";
        }
        if (type == "b") {
            return value.as_bool() ? "TRUE" : "FALSE";
        }
        if (type == "n" && value.empty() && !childNamed(cell, "f").empty()) {
            throw Error(
                "Cell {} of {} is a formula whose result was never stored. Open the file in "
                "a spreadsheet program and save it.",
                cell.attribute("r").value(), m_name);
        }
        const auto style = cell.attribute("s").as_uint();
        const auto days = parseNumber(value.get());
        if (type == "n" && days && std::abs(*days) < 3e6 && style < m_isDate.size() &&
            m_isDate[style]) {
            return fmt::format("{:%F %T}",
                               fmt::gmtime(std::llround((*days - m_daysBefore1970) * 86400)));
        }
        return value.get();
    }

    std::string m_name;
    ZipArchive m_zip;
    std::string m_bytes;
    pugi::xml_document m_document;
    std::vector<std::string> m_strings;
    std::vector<bool> m_isDate; ///< for each cell style
    int m_daysBefore1970 = 0;
};

} // namespace

std::vector<Sheet> readXlsx(const Path& path)
{
    return XlsxFile(path).sheets();
}

} // namespace vitrine
