#include "core/base/error.h"
#include "core/base/text.h"
#include "core/table/cells.h"
#include "core/table/rows.h"
#include "core/table/text_file.h"

#include <csv.h>

#include <algorithm>
#include <map>
#include <utility>

namespace vitrine {
namespace {

constexpr std::size_t maxCellBytes = 1 << 20;

/// Collects libcsv's fields into rows. Its callbacks are C, so nothing here may throw through them.
class RowParser {
public:
    RowParser(char separator, const std::function<bool(const Row&)>& visit)
        : m_spaces(separator == ' '), m_visit(visit)
    {
        csv_init(&m_parser, CSV_REPALL_NL);
        csv_set_delim(&m_parser, separator);
        csv_set_blk_size(&m_parser, 1 << 16);
    }
    RowParser(const RowParser&) = delete;
    RowParser& operator=(const RowParser&) = delete;
    ~RowParser() { csv_free(&m_parser); }

    /// Returns whether more is wanted.
    bool feed(std::string& piece, const Path& path)
    {
        if (piece.find('\0') != piece.npos) {
            throw Error("{} is not a table in text, xlsx, xls or ods form.", path.string());
        }
        if (m_spaces) {
            std::ranges::replace(piece, '\t', ' ');
        }
        csv_parse(&m_parser, piece.data(), piece.size(), onField, onRow, this);
        rethrow();
        if (m_wanted && (m_parser.entry_pos > maxCellBytes || m_count > maxColumns)) {
            throw Error(
                "Line {} of {} is too long: a row may have {} cells of 1 MB each. Is a quote "
                "left open?",
                m_row.line, path.string(), maxColumns);
        }
        return m_wanted;
    }

    void finish(const Path& path)
    {
        std::string newline = "\n";
        if (m_wanted && feed(newline, path) && m_parser.quoted != 0) {
            throw Error("Line {} of {} opens a quote that is never closed.", m_row.line,
                        path.string());
        }
    }

private:
    void rethrow() const
    {
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
    }

    static void onField(void* bytes, std::size_t size, void* context)
    {
        auto& self = *static_cast<RowParser*>(context);
        const auto cell = trimmed({static_cast<const char*>(bytes), size});
        self.m_inComment |=
            self.m_spaces && self.m_count > 0 && cell.starts_with('#') && !isGap(cell);
        if (self.m_inComment || (self.m_spaces && cell.empty())) {
            return;
        }
        auto& cells = self.m_row.cells;
        cells.resize(std::max<std::size_t>(cells.size(), self.m_count + 1));
        cells[self.m_count++] = cell;
        self.m_breaksInCells += static_cast<int>(std::ranges::count(cell, '\n'));
    }

    static void onRow(int terminator, void* context)
    {
        auto& self = *static_cast<RowParser*>(context);
        if (std::exchange(self.m_terminator, terminator) == '\r' && terminator == '\n' &&
            self.m_count == 0) {
            return;
        }
        self.m_row.cells.resize(std::exchange(self.m_count, 0));
        self.m_inComment = false;
        try {
            self.m_wanted = self.m_wanted && self.m_visit(self.m_row);
        } catch (...) {
            self.m_failure = std::current_exception();
            self.m_wanted = false;
        }
        self.m_row.line += 1 + std::exchange(self.m_breaksInCells, 0);
    }

    csv_parser m_parser{};
    bool m_spaces;
    const std::function<bool(const Row&)>& m_visit;
    Row m_row{1, {}};
    int m_count = 0;
    int m_breaksInCells = 0;
    int m_terminator = 0;
    bool m_inComment = false;
    bool m_wanted = true;
    std::exception_ptr m_failure;
};

class DelimitedText : public RowSource {
public:
    explicit DelimitedText(Path path) : m_path(std::move(path)) {}

    void forEach(const std::function<bool(const Row&)>& visit) override
    {
        RowParser parser(separator, visit);
        readText(m_path, [&](std::string& piece) { return parser.feed(piece, m_path); });
        parser.finish(m_path);
    }

private:
    Path m_path;
};

/// The right separator gives rows of one length whose cells are numbers where any are.
double plausibility(const std::vector<Row>& rows, char separator)
{
    std::map<std::size_t, int> lengths;
    double counted = 0;
    double cells = 0;
    double numbers = 0;
    for (const auto& row : rows) {
        if (row.isComment()) {
            continue;
        }
        ++counted;
        ++lengths[row.cells.size()];
        for (const auto& cell : row.cells) {
            ++cells;
            numbers += cell.empty() || numberIn(cell) ? 1 : 0;
        }
    }
    lengths.erase(1);
    if (lengths.empty()) {
        return 0;
    }
    const double alike =
        std::ranges::max_element(lengths, {}, [](auto& entry) { return entry.second; })->second /
        counted;
    // Free text has spaces in it too.
    return alike < 0.3 ? 0 : alike + numbers / cells - (separator == ' ' ? 0.3 : 0);
}

} // namespace

std::unique_ptr<RowSource> openDelimitedText(const Path& path)
{
    auto source = std::make_unique<DelimitedText>(path);
    char best = ',';
    double highest = 0;
    std::exception_ptr failure;
    for (const char separator : {'\t', ';', ',', '|', ' '}) {
        source->separator = separator;
        try {
            if (const double score = plausibility(source->sample(), separator); score > highest) {
                highest = score;
                best = separator;
            }
        } catch (const Error&) {
            // Quotes may make sense under another separator only.
            failure = std::current_exception();
        }
    }
    if (highest == 0 && failure) {
        std::rethrow_exception(failure);
    }
    source->separator = best;
    return source;
}

} // namespace vitrine
