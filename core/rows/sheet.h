#pragma once

#include "core/rows/rows.h"
#include "core/rows/sheet_value.h"

namespace vitrine {

class ZipArchive;

/// A rectangle of cells. Rows and columns are counted from 0.
struct CellRange {
    int row = 0;
    int column = 0;
    int rows = 1;
    int columns = 1;
};

/// A sheet as its file has it: repeats and merges are not yet filled in, so they take no room.
struct Sheet {
    /// One value in each cell of a range. Entries that start on one row end on one row.
    struct Entry {
        CellRange range;
        SheetValue value;
    };

    std::string name;
    bool hidden = false;
    std::vector<Entry> entries = {};
    std::vector<CellRange> merges = {};
    /// The first formula whose result the file lacks.
    std::optional<CellRange> uncalculated = {};

    /// An empty value is left out.
    void add(CellRange range, SheetValue value);
    void addUncalculated(CellRange range);
    double cellCount() const;
};

/// The rows from the first to the last that has a cell. Throws if the sheet is past a limit, or has
/// an uncalculated formula.
std::unique_ptr<RowSource> rowsOf(Sheet sheet, const std::string& fileName);

[[noreturn]] void refuseAsLocked(const std::string& fileName);

/// A formula gives its stored result. An archive of another kind gives nothing.
std::optional<std::vector<Sheet>> readXlsx(const ZipArchive& archive);
std::optional<std::vector<Sheet>> readOds(const ZipArchive& archive);
std::vector<Sheet> readXls(const Path& path);

} // namespace vitrine
