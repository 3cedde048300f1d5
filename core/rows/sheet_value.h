#pragma once

#include <memory>
#include <optional>
#include <string>

namespace vitrine {

/// What a number format shows a number as.
enum class ShownAs { Number, Date, Time };

/// For one of Excel's number formats. One that is built in has no `code`.
ShownAs shownAs(int formatId, std::string_view code);

/// The day from which a workbook counts its dates.
enum class Epoch { Year1900, Year1904 };

/// The value of a spreadsheet's cell as trimmed text, which its copies share. Numbers have a
/// decimal point, dates are `2024-03-01` or `2024-03-01 09:30:00`, and times of day and durations
/// are `9:30:00`.
class SheetValue {
public:
    SheetValue() = default;
    explicit SheetValue(std::string_view text, bool isNumber = false);

    static SheetValue boolean(bool value);
    /// Any of #DIV/0!, #SPILL!, Err:502 and so on, in any language.
    static SheetValue error();
    /// As a date or a time, `value` counts days.
    static SheetValue number(double value, ShownAs shown = ShownAs::Number, Epoch epoch = {});
    /// From a date, a time or a duration of ISO 8601. Other text stays as it is.
    static SheetValue fromIso(std::string_view text, Epoch epoch);

    std::string_view text() const { return m_text ? *m_text : std::string_view(); }
    bool isNumber() const { return m_isNumber; }

private:
    std::shared_ptr<const std::string> m_text;
    bool m_isNumber = false;
};

} // namespace vitrine
