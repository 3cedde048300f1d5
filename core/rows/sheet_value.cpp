#include "core/rows/sheet_value.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace vitrine {
namespace {

constexpr double secondsPerDay = 86'400;
/// Dates end with the year 9999.
constexpr double maxDays = 3e6;

/// ECMA-376 part 1, 18.8.30, with its East Asian and Thai formats. 34, 35, 55 and 56 are times in
/// Chinese and dates in Japanese, which SheetValue::number() tells apart by their size.
ShownAs builtInFormat(int id)
{
    const auto within = [id](int first, int last) { return id >= first && id <= last; };
    if (within(18, 21) || within(32, 35) || within(45, 47) || within(55, 56) || within(75, 76) ||
        within(78, 80)) {
        return ShownAs::Time;
    }
    const bool date = within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81);
    return date ? ShownAs::Date : ShownAs::Number;
}

/// A format in lower case, less its literal text, padding, colours, conditions and locale.
/// The elapsed times [h], [m] and [s] all become "h:".
std::string symbolsOf(std::string_view format)
{
    const auto code = lowerCase(format);
    std::string symbols;
    for (std::size_t i = 0; i < code.size(); ++i) {
        const char c = code[i];
        if (c == '\\' || c == '_' || c == '*') {
            ++i;
        } else if (c == '"' || c == '[') {
            const auto end = std::min(code.find(c == '[' ? ']' : c, i + 1), code.size());
            if (c == '[' && code.find_first_not_of("hms", i + 1) == end) {
                symbols += "h:";
            }
            i = end;
        } else {
            symbols += c;
        }
    }
    return symbols;
}

/// H:MM:SS, and any fraction of a second.
std::string clockText(std::chrono::microseconds time, int hourDigits)
{
    const std::chrono::hh_mm_ss clock(time);
    auto text = fmt::format("{}{:0{}}:{:02}:{:02}.{:06}", clock.is_negative() ? "-" : "",
                            clock.hours().count(), hourDigits, clock.minutes().count(),
                            clock.seconds().count(), clock.subseconds().count());
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) {
        text.pop_back();
    }
    return text;
}

/// To the millisecond, since finer digits of a count of days are rounding error.
std::string dateText(std::chrono::sys_days origin, double days)
{
    const auto moment =
        origin + std::chrono::milliseconds(std::llround(days * secondsPerDay * 1e3));
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date(midnight);
    const auto text =
        fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                    static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    return moment == midnight ? text : text + ' ' + clockText(moment - midnight, 2);
}

std::chrono::sys_days originOf(Epoch epoch, double days)
{
    using namespace std::chrono_literals;
    if (epoch == Epoch::Year1904) {
        return 1904y / 1 / 1;
    }
    // Excel takes day 60 for 29 February 1900, which never was.
    return days >= 1 && days < 60 ? 1899y / 12 / 31 : 1899y / 12 / 30;
}

/// The days in a duration such as P1DT2H30M0.5S, from after its P.
std::optional<double> durationDays(std::string_view text)
{
    double seconds = 0;
    for (const auto& [letter, unit] :
         {std::pair('D', secondsPerDay), {'H', 3600.0}, {'M', 60.0}, {'S', 1.0}}) {
        if (text.starts_with('T')) {
            text.remove_prefix(1);
        }
        if (const auto end = text.find(letter); end != text.npos) {
            const auto count = parseNumber(text.substr(0, end));
            if (!count) {
                return std::nullopt;
            }
            seconds += *count * unit;
            text.remove_prefix(end + 1);
        }
    }
    return text.empty() ? std::optional(seconds / secondsPerDay) : std::nullopt;
}

/// The share of a day in 09:30:00.5. A spreadsheet ignores any time zone after it.
std::optional<double> clockDays(std::string_view text)
{
    double days = 0;
    double unit = 1.0 / 24;
    for (const auto part : splitText(text.substr(0, text.find_first_of("Z+-")), ':')) {
        const auto count = parseNumber(part);
        if (!count) {
            return std::nullopt;
        }
        days += *count * unit;
        unit /= 60;
    }
    return days;
}

} // namespace

ShownAs shownAs(int formatId, std::string_view code)
{
    if (code.empty()) {
        return builtInFormat(formatId);
    }
    const auto symbols = symbolsOf(code);
    const auto has = [&](std::string_view part) { return symbols.find(part) != symbols.npos; };
    // Beside digits, a letter is a unit that was left unquoted, as in 0.0 m.
    const bool digits = has("0") || has("#") || has("?") || has("general") || has("standard");
    if (digits && !has("yy") && !has("h:") && !has("s.0") && !has(":s")) {
        return ShownAs::Number;
    }
    if (has("y") || has("d") || has("mmm")) {
        return ShownAs::Date;
    }
    if (has("h") || has("s")) {
        return ShownAs::Time;
    }
    return has("m") ? ShownAs::Date : ShownAs::Number;
}

SheetValue::SheetValue(std::string_view text, bool isNumber) : m_isNumber(isNumber)
{
    if (!trimmed(text).empty()) {
        m_text = std::make_shared<const std::string>(trimmed(text));
    }
}

SheetValue SheetValue::boolean(bool value)
{
    return SheetValue(value ? "TRUE" : "FALSE");
}

SheetValue SheetValue::error()
{
    return SheetValue("#N/A");
}

SheetValue SheetValue::number(double value, ShownAs shown, Epoch epoch)
{
    // More than 27 years on a clock is a date whose format shows only its time.
    constexpr double longestDuration = 10'000;
    if (!std::isfinite(value)) {
        return error();
    }
    if (shown == ShownAs::Number || std::abs(value) > maxDays) {
        return SheetValue(fmt::to_string(value), true);
    }
    if (shown == ShownAs::Date || value > longestDuration) {
        return SheetValue(dateText(originOf(epoch, value), value));
    }
    return SheetValue(
        clockText(std::chrono::microseconds(std::llround(value * secondsPerDay * 1e6)), 1));
}

SheetValue SheetValue::fromIso(std::string_view text, Epoch epoch)
{
    if (text.starts_with('P') || text.starts_with("-P")) {
        const auto days = durationDays(text.substr(text.find('P') + 1));
        return days ? number(text[0] == '-' ? -*days : *days, ShownAs::Time, epoch)
                    : SheetValue(text);
    }
    if (text.find(':') == 2) {
        const auto days = clockDays(text);
        return days ? number(*days, ShownAs::Time, epoch) : SheetValue(text);
    }
    const auto days = text.find('T') == 10 ? clockDays(text.substr(11)) : std::nullopt;
    if (!days || *days > 1) {
        return SheetValue(text);
    }
    const auto field = [&](std::size_t start, std::size_t length) {
        return static_cast<int>(
            std::clamp(parseNumber(text.substr(start, length)).value_or(0), 0.0, 9999.0));
    };
    const auto date = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
    return date.ok() ? SheetValue(dateText(date, *days)) : SheetValue(text);
}

} // namespace vitrine
