#include "core/base/error.h"
#include "core/base/text.h"
#include "core/table/sheet.h"
#include "core/table/xls_formulas.h"

#include <freexl.h>

#include <algorithm>
#include <numeric>

namespace vitrine {
namespace {

enum class Format { None, Zip, Compound };

/// By its first bytes, since programs export text under these extensions too.
Format formatOf(const Path& path)
{
    std::string start(4, '\0');
    openFile(path).read(start.data(), 4);
    return start == "PK\3\4"             ? Format::Zip
           : start == "\xd0\xcf\x11\xe0" ? Format::Compound
                                         : Format::None;
}

std::string textOf(const FreeXL_CellValue& cell)
{
    switch (cell.type) {
    case FREEXL_CELL_INT:
        return std::to_string(cell.value.int_value);
    case FREEXL_CELL_DOUBLE:
        return fmt::to_string(cell.value.double_value);
    case FREEXL_CELL_NULL:
        return {};
    default:
        return cell.value.text_value != nullptr ? std::string(trimmed(cell.value.text_value)) : "";
    }
}

std::vector<Sheet> readWithFreexl(const Path& path, bool xls)
{
    const void* handle = nullptr;
    const int status = (xls ? freexl_open : freexl_open_ods)(path.c_str(), &handle);
    const std::unique_ptr<const void, decltype(&freexl_close)> owner(handle, freexl_close);
    unsigned count = 0;
    if (status != FREEXL_OK || freexl_get_worksheets_count(handle, &count) != FREEXL_OK) {
        throw Error("{} is damaged or locked with a password, or is not a workbook.",
                    path.string());
    }
    auto formulas = xls ? xlsFormulaResults(path) : std::vector<SparseCells>();
    formulas.resize(count);
    std::vector<Sheet> sheets(count);
    for (unsigned s = 0; s < count; ++s) {
        const char* name = nullptr;
        unsigned rows = 0;
        unsigned short columns = 0;
        freexl_get_worksheet_name(handle, s, &name);
        freexl_select_active_worksheet(handle, s);
        freexl_worksheet_dimensions(handle, &rows, &columns);
        sheets[s].name = name != nullptr ? name : "";
        for (int r = 0; r < static_cast<int>(rows); ++r) {
            auto& row = sheets[s].rows.emplace_back(Row{r + 1, {}});
            for (int c = 0; c < columns; ++c) {
                FreeXL_CellValue cell{FREEXL_CELL_NULL, {}};
                freexl_get_cell_value(handle, r, c, &cell);
                row.cells.push_back(formulas[s].contains({r, c}) ? formulas[s][{r, c}]
                                                                 : textOf(cell));
            }
        }
    }
    return sheets;
}

int cellCount(const Sheet& sheet)
{
    return std::transform_reduce(sheet.rows.begin(), sheet.rows.end(), 0, std::plus(),
                                 std::mem_fn(&Row::filled));
}

class SheetRows : public RowSource {
public:
    explicit SheetRows(std::vector<Row> rows) : m_rows(std::move(rows)) {}

    void forEach(const std::function<bool(const Row&)>& visit) override
    {
        for (const auto& row : m_rows) {
            if (!visit(row)) {
                return;
            }
        }
    }

private:
    std::vector<Row> m_rows;
};

} // namespace

bool isWorkbook(const Path& path)
{
    return formatOf(path) != Format::None;
}

std::unique_ptr<RowSource> openWorkbook(const Path& path, const std::string& sheet)
{
    const bool xls = formatOf(path) == Format::Compound;
    auto sheets = xls || extensionOf(path) == ".ods" ? readWithFreexl(path, xls) : readXlsx(path);
    std::erase_if(sheets, [](const Sheet& s) { return cellCount(s) == 0; });
    if (sheets.empty()) {
        throw Error("{} is empty: none of its sheets has a cell.", path.string());
    }
    std::vector<std::string> names(sheets.size());
    std::ranges::transform(sheets, names.begin(), &Sheet::name);
    const auto chosen = sheet.empty()
                            ? std::ranges::max_element(sheets, {}, cellCount)
                            : std::ranges::find(sheets, lowerCase(sheet),
                                                [](const Sheet& s) { return lowerCase(s.name); });
    if (chosen == sheets.end()) {
        throw Error(R"({} has no sheet "{}" with cells in it. It has: {}.)", path.string(), sheet,
                    fmt::join(names, ", "));
    }
    auto source = std::make_unique<SheetRows>(std::move(chosen->rows));
    source->sheet = chosen->name;
    source->sheets = names;
    return source;
}

} // namespace vitrine
