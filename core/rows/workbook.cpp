#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rows/sheet.h"
#include "core/storage/tensor_file.h"
#include "core/storage/zip_archive.h"

#include <algorithm>

namespace vitrine {
namespace {

enum class Container { None, Zip, Compound };

/// By its first bytes, since programs export text and one another's formats under any extension.
Container containerOf(const Path& path)
{
    std::string start(4, '\0');
    openFile(path).read(start.data(), 4);
    return start == "PK\3\4"             ? Container::Zip
           : start == "\xd0\xcf\x11\xe0" ? Container::Compound
                                         : Container::None;
}

std::vector<Sheet> readZipped(const Path& path)
{
    const ZipArchive archive(path);
    for (const auto read : {readXlsx, readOds}) {
        if (auto sheets = read(archive)) {
            return std::move(*sheets);
        }
    }
    if (archive.names().empty()) {
        throw Error("{} is damaged: it starts as a zip archive, but its list of contents cannot be "
                    "read. It may have been cut short.",
                    path.string());
    }
    if (pickleIn(archive)) {
        throw Error("{} is a PyTorch checkpoint, not a table.", path.string());
    }
    throw Error("{} is a zip archive, not a table. If it holds a table, unpack it first.",
                path.string());
}

} // namespace

bool isWorkbook(const Path& path)
{
    return containerOf(path) != Container::None;
}

std::unique_ptr<RowSource> openWorkbook(const Path& path, const std::string& sheet)
{
    auto sheets = containerOf(path) == Container::Compound ? readXls(path) : readZipped(path);
    std::erase_if(sheets, [](const Sheet& s) { return s.entries.empty(); });
    if (sheets.empty()) {
        throw Error("{} is empty: none of its sheets has a cell.", path.string());
    }
    std::vector<std::string> names(sheets.size());
    std::ranges::transform(sheets, names.begin(), &Sheet::name);
    const auto rank = [](const Sheet& s) { return std::pair(!s.hidden, s.cellCount()); };
    const auto chosen = sheet.empty() ? std::ranges::max_element(sheets, {}, rank) - sheets.begin()
                                      : findText(names, sheet);
    if (chosen < 0) {
        throw Error(R"({} has no sheet "{}" with cells in it. It has: {}.)", path.string(), sheet,
                    fmt::join(names, ", "));
    }
    auto source = rowsOf(std::move(sheets[chosen]), path.string());
    source->sheet = names[chosen];
    source->sheets = names;
    return source;
}

} // namespace vitrine
