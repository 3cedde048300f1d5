#pragma once

#include "core/storage/files.h"

#include <functional>
#include <memory>
#include <vector>

namespace vitrine {

constexpr int maxColumns = 10'000;
constexpr int maxRows = 20'000'000;

/// One line of a file, or one row of a sheet, as trimmed cells.
struct Row {
    int line = 0; ///< counted from 1, as an editor or a spreadsheet shows it
    std::vector<std::string> cells;
    /// Which cells a spreadsheet holds as numbers. Those are spelled with a decimal point, whatever
    /// mark the sheet's text has. It may be shorter than `cells`.
    std::vector<bool> storedAsNumber = {};

    /// How many cells are not empty, and how many there are up to the last such.
    int filled() const;
    int extent() const;
    /// Whether it starts with #, // or %. Among a table's rows, it may yet be data.
    bool isComment() const;
    /// Whether it is a line of dashes or the like, drawn across a table.
    bool isRule() const;
    bool isStoredAsNumber(std::size_t cell) const
    {
        return cell < storedAsNumber.size() && storedAsNumber[cell];
    }
};

/// A file as rows of cells, before anything is known of what they mean.
class RowSource {
public:
    virtual ~RowSource() = default;

    /// Calls `visit` on each row from the first, for as long as it returns true.
    virtual void forEach(const std::function<bool(const Row&)>& visit) = 0;

    /// The first rows that are not empty.
    std::vector<Row> sample(int count = 2000, int fromLine = 1);

    /// A space stands for any run of spaces and tabs; 0 for a spreadsheet, whose numbers arrive
    /// with a decimal point.
    char separator = 0;
    std::vector<std::string> sheets; ///< those that are not empty
    std::string sheet;
};

struct RowOptions {
    std::string sheet = {};
    std::string encoding = {}; ///< that of readText()
    int fromLine = 1;          ///< what lies above it says nothing of the separator
};

/// Works out the separator.
std::unique_ptr<RowSource> openDelimitedText(const Path& path, const RowOptions& options);

bool isWorkbook(const Path& path);
/// xlsx, xls or ods. With no `sheet`, the visible one with the most cells.
std::unique_ptr<RowSource> openWorkbook(const Path& path, const std::string& sheet);

/// Either of those.
std::unique_ptr<RowSource> openRows(const Path& path, const RowOptions& options = {});

/// The start of a file as it is, for the user to point out the table in. A sheet's cells have tabs
/// between them.
std::vector<std::string> firstLines(const Path& path, const RowOptions& options);

} // namespace vitrine
