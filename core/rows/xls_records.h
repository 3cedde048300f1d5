#pragma once

#include "core/storage/files.h"

#include <cstring>

namespace vitrine {

/// The records of an xls file, as [MS-XLS] 2.1.4 has them, from Excel 5 (BIFF5) and Excel 97 or
/// later (BIFF8). Each is read from its start, field by field, and on into the Continue records
/// that follow it. Reading past its end throws.
class XlsRecords {
public:
    explicit XlsRecords(const Path& path);

    /// Moves to the next record, and gives its type.
    std::uint16_t next();
    /// Makes the record at `offset` the next. It never goes back, so nothing is read twice.
    void advanceTo(std::size_t offset);

    /// What is left before the record ends or is continued.
    std::size_t bytesLeft() const { return m_body.size(); }
    bool atEnd() const;

    void skip(std::size_t count);

    template <class T>
    T read()
    {
        T value{};
        const auto bytes = take(sizeof(T));
        std::memcpy(&value, bytes.data(), bytes.size());
        return value;
    }

    /// A string of `length` characters, as UTF-8.
    std::string text(std::size_t length);

    [[noreturn]] void refuseAsDamaged() const;

    bool isBiff8 = true;
    /// Of the text in BIFF5.
    int codePage = 1252;

private:
    std::string_view take(std::size_t count);
    void continueRecord();

    std::string m_fileName;
    std::string m_stream;
    std::size_t m_next = 0;
    std::string_view m_body;
};

} // namespace vitrine
