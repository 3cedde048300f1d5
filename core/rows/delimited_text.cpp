#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rows/cells.h"
#include "core/rows/rows.h"
#include "core/rows/text_file.h"

#include <csv.h>

#include <algorithm>
#include <map>
#include <span>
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
    DelimitedText(Path path, std::string encoding)
        : m_path(std::move(path)), m_encoding(std::move(encoding))
    {
    }

    void forEach(const std::function<bool(const Row&)>& visit) override
    {
        RowParser parser(separator, visit);
        readText(m_path, m_encoding,
                 [&](std::string& piece) { return parser.feed(piece, m_path); });
        parser.finish(m_path);
    }

private:
    Path m_path;
    std::string m_encoding;
};

/// The right separator gives rows of one length whose cells are numbers where any are.
struct Regularity {
    explicit Regularity(std::span<const Row> rows)
    {
        constexpr std::size_t rowsToTryForNumbers = 200;
        std::map<std::size_t, int> lengths;
        for (const auto& row : rows) {
            ++lengths[row.cells.size()];
        }
        lengths.erase(1);
        for (const auto& [length, count] : lengths) {
            alike = std::max(alike, count / static_cast<double>(rows.size()));
        }
        if (alike < leastAlike) {
            return; // cells that are no numbers are slow to try
        }
        double cells = 0;
        for (const auto& row : rows.last(std::min(rows.size(), rowsToTryForNumbers))) {
            cells += static_cast<double>(row.cells.size());
            numbers += static_cast<double>(std::ranges::count_if(
                row.cells, [](const auto& cell) { return cell.empty() || numberIn(cell); }));
        }
        numbers /= std::max(1.0, cells);
    }

    static constexpr double leastAlike = 0.3;

    double alike = 0;   ///< the share of rows with the commonest length above 1
    double numbers = 0; ///< the share of cells
};

double plausibility(std::vector<Row> rows, char separator)
{
    std::erase_if(rows, std::mem_fn(&Row::isComment));
    const Regularity whole(rows);
    double best = whole.alike < Regularity::leastAlike ? 0 : whole.alike + whole.numbers;
    // A short table of numbers may end a long preamble.
    for (std::size_t count = 4; count < std::min<std::size_t>(rows.size(), 1024); count *= 2) {
        if (const Regularity end{std::span(rows).last(count)};
            end.alike > 0.6 && end.numbers > 0.5) {
            best = std::max(best, end.alike + end.numbers - 2 / static_cast<double>(count));
        }
    }
    // Free text has spaces in it too.
    return best - (separator == ' ' ? 0.3 : 0);
}

} // namespace

std::unique_ptr<RowSource> openDelimitedText(const Path& path, const RowOptions& options)
{
    auto source = std::make_unique<DelimitedText>(path, options.encoding);
    char best = ',';
    double highest = 0;
    std::exception_ptr failure;
    for (const char separator : {'\t', ';', ',', '|', ' '}) {
        source->separator = separator;
        try {
            const double score = plausibility(source->sample(2000, options.fromLine), separator);
            if (score > highest) {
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
