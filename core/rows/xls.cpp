#include "core/rows/sheet.h"
#include "core/rows/xls_records.h"

#include <array>
#include <bit>
#include <map>

namespace vitrine {
namespace {

/// Record types, by their names in [MS-XLS] 2.3.
enum Record : std::uint16_t {
    Formula = 0x6,
    Eof = 0xa,
    Date1904 = 0x22,
    FilePass = 0x2f,
    CodePage = 0x42,
    BoundSheet = 0x85,
    MulRk = 0xbd,
    RString = 0xd6,
    Xf = 0xe0,
    MergeCells = 0xe5,
    Sst = 0xfc,
    LabelSst = 0xfd,
    Number = 0x203,
    Label = 0x204,
    BoolErr = 0x205,
    String = 0x207,
    Rk = 0x27e,
    Format = 0x41e,
    Bof = 0x809,
};

/// 30 bits of an integer or of a double, perhaps times 100 ([MS-XLS] 2.5.217).
double rkNumber(std::int32_t rk)
{
    const double value =
        (rk & 2) != 0 ? rk >> 2 : std::bit_cast<double>(static_cast<std::uint64_t>(rk & ~3) << 32);
    return (rk & 1) != 0 ? value / 100 : value;
}

class XlsReader {
public:
    explicit XlsReader(const Path& path) : m_records(path)
    {
        constexpr int biff8 = 0x600;
        requireBof();
        m_records.isBiff8 = word() >= biff8;
        for (auto type = m_records.next(); type != Eof; type = m_records.next()) {
            if (type == FilePass) {
                refuseAsLocked(path.string());
            }
            readGlobal(type);
        }
    }

    std::vector<Sheet> sheets() &&
    {
        for (const auto& [offset, index] : m_sheetAt) {
            m_records.advanceTo(offset);
            readSheet(m_sheets[index]);
        }
        return std::move(m_sheets);
    }

private:
    int byte() { return m_records.read<std::uint8_t>(); }
    int word() { return m_records.read<std::uint16_t>(); }

    void requireBof()
    {
        if (m_records.next() != Bof) {
            m_records.refuseAsDamaged();
        }
    }

    void readGlobal(std::uint16_t type)
    {
        if (type == CodePage) {
            m_records.codePage = word();
        } else if (type == Date1904) {
            m_epoch = word() != 0 ? Epoch::Year1904 : Epoch::Year1900;
        } else if (type == Format) {
            const int id = word();
            m_formats[id] = shownAs(id, m_records.text(m_records.isBiff8 ? word() : byte()));
        } else if (type == Xf) {
            m_records.skip(2);
            m_formatOfStyle.push_back(word());
        } else if (type == Sst) {
            m_records.skip(4);
            for (auto left = m_records.read<std::uint32_t>(); left > 0 && !m_records.atEnd();
                 --left) {
                m_strings.emplace_back(m_records.text(word()));
            }
        } else if (type == BoundSheet) {
            const auto offset = m_records.read<std::uint32_t>();
            const bool hidden = (byte() & 3) != 0;
            if (const bool isWorksheet = byte() == 0; isWorksheet) {
                m_sheetAt[offset] = m_sheets.size();
                m_sheets.push_back({m_records.text(byte()), hidden});
            }
        }
    }

    void readSheet(Sheet& sheet)
    {
        requireBof();
        // An embedded chart lies between a Bof and an Eof of its own, with copies of its cells.
        for (int depth = 1; depth > 0;) {
            const auto type = m_records.next();
            if (type == Bof) {
                ++depth;
            } else if (type == Eof) {
                --depth;
            } else if (depth == 1) {
                readCells(type, sheet);
            }
        }
    }

    void readCells(std::uint16_t type, Sheet& sheet)
    {
        switch (type) {
        case Number:
        case Rk:
        case LabelSst:
        case Label:
        case RString:
        case BoolErr:
        case Formula:
            m_cell = {word(), word()};
            sheet.add(m_cell, valueIn(type));
            break;
        case String: // the result of the formula before it
            sheet.add(m_cell, SheetValue(m_records.text(word())));
            break;
        case MulRk:
            for (m_cell = {word(), word()}; m_records.bytesLeft() > 2; ++m_cell.column) {
                sheet.add(m_cell, valueIn(Rk));
            }
            break;
        case MergeCells:
            for (int left = word(); left > 0; --left) {
                const auto [top, bottom, first, last] = std::array{word(), word(), word(), word()};
                if (bottom >= top && last >= first) {
                    sheet.merges.push_back({top, first, bottom - top + 1, last - first + 1});
                }
            }
            break;
        default:
            break;
        }
    }

    /// From a cell's style and what follows it.
    SheetValue valueIn(std::uint16_t type)
    {
        const std::size_t style = word();
        switch (type) {
        case Number:
            return number(m_records.read<double>(), style);
        case Rk:
            return number(rkNumber(m_records.read<std::int32_t>()), style);
        case Formula:
            return formulaResult(m_records.read<std::uint64_t>(), style);
        case BoolErr: {
            const bool value = byte() != 0;
            return byte() != 0 ? SheetValue::error() : SheetValue::boolean(value);
        }
        case LabelSst: {
            const auto index = m_records.read<std::uint32_t>();
            if (index >= m_strings.size()) {
                m_records.refuseAsDamaged();
            }
            return m_strings[index];
        }
        default:
            return SheetValue(m_records.text(word()));
        }
    }

    /// A double, unless it ends in 0xffff; then its first byte gives its type ([MS-XLS] 2.5.133).
    SheetValue formulaResult(std::uint64_t bits, std::size_t style) const
    {
        constexpr int boolean = 1;
        constexpr int error = 2;
        if (bits >> 48 != 0xffff) {
            return number(std::bit_cast<double>(bits), style);
        }
        if ((bits & 0xff) == boolean) {
            return SheetValue::boolean((bits >> 16 & 0xff) != 0);
        }
        return (bits & 0xff) == error ? SheetValue::error() : SheetValue();
    }

    SheetValue number(double value, std::size_t style) const
    {
        const int id = style < m_formatOfStyle.size() ? m_formatOfStyle[style] : 0;
        const auto format = m_formats.find(id);
        return SheetValue::number(
            value, format != m_formats.end() ? format->second : shownAs(id, ""), m_epoch);
    }

    XlsRecords m_records;
    Epoch m_epoch = Epoch::Year1900;
    std::map<int, ShownAs> m_formats;
    std::vector<int> m_formatOfStyle;
    std::vector<SheetValue> m_strings;
    std::vector<Sheet> m_sheets;
    std::map<std::uint32_t, std::size_t> m_sheetAt; ///< indices of m_sheets, by offset
    CellRange m_cell;
};

} // namespace

std::vector<Sheet> readXls(const Path& path)
{
    return XlsReader(path).sheets();
}

} // namespace vitrine
