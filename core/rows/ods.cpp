#include "core/base/text.h"
#include "core/rows/sheet.h"
#include "core/rows/xml_part.h"

#include <algorithm>
#include <set>

// OpenDocument 1.3 part 3, sections 6.1 (text) and 9.1 (tables).
namespace vitrine {
namespace {

/// The node after `node` among those below `root`, in the order of the document. A loop over these
/// needs no stack, however deep the nesting is.
pugi::xml_node following(pugi::xml_node node, pugi::xml_node root, bool enter)
{
    if (enter && !node.first_child().empty()) {
        return node.first_child();
    }
    while (node != root && !node.next_sibling()) {
        node = node.parent();
    }
    return node == root ? pugi::xml_node() : node.next_sibling();
}

int countIn(pugi::xml_node node, std::string_view attribute, int most)
{
    return std::clamp(attributeNamed(node, attribute).as_int(1), 1, most);
}

/// Comments, drawings and phonetic guides are in a cell, but are no part of its text.
std::string textIn(pugi::xml_node cell)
{
    constexpr int mostSpaces = 255;
    std::string text;
    for (auto node = cell.first_child(); !node.empty();) {
        const auto name = localName(node);
        const bool paragraph = name == "p" || name == "h";
        if (paragraph || name == "line-break") {
            text += '\n';
        } else if (name == "tab") {
            text += '\t';
        } else if (name == "s") {
            text.append(countIn(node, "c", mostSpaces), ' ');
        } else if (node.parent() != cell) {
            text += node.value();
        }
        const bool aside = name == "annotation" || name == "ruby-text" || name == "frame";
        node = following(node, cell, node.parent() == cell ? paragraph : !aside);
    }
    return text;
}

/// LibreOffice gives an error a second type. Other programs store 0 or "", and show the error.
bool isError(pugi::xml_node cell, std::string_view result)
{
    const auto marksError = [](pugi::xml_attribute attribute) {
        return attribute.value() == std::string_view("error") &&
               localName(attribute) == "value-type";
    };
    return !cell.find_attribute(marksError).empty() || result.starts_with("Err:") ||
           (result.starts_with('#') && (result.ends_with('!') || result.ends_with('?')));
}

/// Nothing for a formula with no result.
std::optional<SheetValue> valueOf(pugi::xml_node cell, Epoch epoch)
{
    const std::string_view type = attributeNamed(cell, "value-type").value();
    const bool isFormula = !attributeNamed(cell, "formula").empty();
    const std::string_view result = isFormula ? childNamed(cell, "p").child_value() : "";
    if (isError(cell, result)) {
        return SheetValue::error();
    }
    // These can have the type float.
    if (result == "TRUE" || result == "FALSE" || result == "#N/A") {
        return SheetValue(result);
    }
    if (type == "float" || type == "percentage" || type == "currency") {
        if (const auto number = parseNumber(attributeNamed(cell, "value").value())) {
            return SheetValue::number(*number);
        }
    } else if (const auto stored = attributeNamed(cell, std::string(type) + "-value");
               *stored.value() != '\0') {
        if (type == "boolean") {
            return SheetValue::boolean(stored.as_bool());
        }
        return type == "string" ? SheetValue(stored.value())
                                : SheetValue::fromIso(stored.value(), epoch);
    }
    const auto text = textIn(cell);
    if (text.empty() && type != "string" && isFormula) {
        return std::nullopt;
    }
    return SheetValue(text);
}

/// `range` has the row and its repeats.
void readRow(pugi::xml_node line, CellRange range, Epoch epoch, Sheet& sheet)
{
    for (const auto cell : line) {
        const auto name = localName(cell);
        if (name != "table-cell" && name != "covered-table-cell") {
            continue;
        }
        range.columns = countIn(cell, "number-columns-repeated", maxColumns + 1);
        if (name == "table-cell") {
            if (auto value = valueOf(cell, epoch)) {
                sheet.add(range, std::move(*value));
            } else {
                sheet.addUncalculated(range);
            }
            // The cells that a merge covers are marked as such, so only its height matters.
            if (const int rows = countIn(cell, "number-rows-spanned", maxRows); rows > 1) {
                sheet.merges.push_back({range.row, range.column, rows});
            }
        }
        range.column = std::min(range.column + range.columns, maxColumns);
    }
}

void readRows(pugi::xml_node table, Epoch epoch, Sheet& sheet)
{
    int row = 0;
    for (auto node = table.first_child(); !node.empty();) {
        const auto name = localName(node);
        if (name == "table-row") {
            const int rows = countIn(node, "number-rows-repeated", maxRows + 1);
            readRow(node, {.row = row, .rows = rows}, epoch, sheet);
            row = std::min(row + rows, maxRows);
        }
        const bool group =
            name == "table-row-group" || name == "table-header-rows" || name == "table-rows";
        node = following(node, table, group);
    }
}

std::set<std::string> stylesThatHide(pugi::xml_node content)
{
    std::set<std::string> names;
    for (const auto style : childrenNamed(childNamed(content, "automatic-styles"), "style")) {
        if (!attributeNamed(childNamed(style, "table-properties"), "display").as_bool(true)) {
            names.insert(attributeNamed(style, "name").value());
        }
    }
    return names;
}

} // namespace

std::optional<std::vector<Sheet>> readOds(const ZipArchive& archive)
{
    if (const auto manifest = archive.read("META-INF/manifest.xml").value_or("");
        manifest.find(":encryption-data") != manifest.npos) {
        refuseAsLocked(archive.fileName());
    }
    const XmlPart content(archive, "content.xml");
    const auto book = childNamed(childNamed(content.root(), "body"), "spreadsheet");
    if (!book) {
        return std::nullopt;
    }
    const std::string_view origin =
        attributeNamed(childNamed(childNamed(book, "calculation-settings"), "null-date"),
                       "date-value")
            .value();
    const auto epoch = origin.starts_with("1904") ? Epoch::Year1904 : Epoch::Year1900;
    const auto hiding = stylesThatHide(content.root());

    std::vector<Sheet> sheets;
    for (const auto table : childrenNamed(book, "table")) {
        sheets.push_back({attributeNamed(table, "name").value(),
                          hiding.contains(attributeNamed(table, "style-name").value())});
        readRows(table, epoch, sheets.back());
    }
    return sheets;
}

} // namespace vitrine
