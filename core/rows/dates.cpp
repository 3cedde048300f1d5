#include "core/rows/dates.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace vitrine {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isLetter(char c)
{
    return c >= 'a' && c <= 'z';
}

bool isFiller(std::string_view token)
{
    constexpr std::array<std::string_view, 10> fillers{" ", "/",  "-",  ".",  ",",
                                                       "t", "st", "nd", "rd", "th"};
    return std::ranges::count(fillers, token) != 0;
}

/// Counted from 1; 0 unless the word is one of the names, or three letters or more of it.
template <std::size_t Count>
int placeAmong(const std::array<std::string_view, Count>& names, std::string_view word)
{
    const auto* found = std::ranges::find_if(
        names, [&](auto name) { return word.size() >= 3 && name.starts_with(word); });
    return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                  "may",       "june",     "july",     "august",
                                                  "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};

/// Takes h:mm, h:mm:ss or m:ss.f, and any am or pm, from the start of `text`.
std::optional<double> takeHours(std::string_view& text)
{
    std::string digits(text.substr(0, text.find_first_not_of("0123456789:.,")));
    text = trimmed(text.substr(digits.size()));
    std::ranges::replace(digits, ',', '.');
    const auto parts = splitText(digits, ':');
    if (parts.size() < 2 || parts.size() > 3) {
        return std::nullopt;
    }
    double hours = 0;
    double unit = parts.size() == 2 && digits.find('.') != digits.npos ? 1.0 / 60 : 1;
    for (const auto& part : parts) {
        const auto number = parseNumber(part);
        const bool hasTwoDigits = std::min(part.find('.'), part.size()) == 2;
        if (!number || (&part != &parts.front() && (!hasTwoDigits || *number >= 61))) {
            return std::nullopt;
        }
        hours += unit * *number;
        unit /= 60;
    }
    if (text.starts_with("am") || text.starts_with("pm")) {
        hours = std::fmod(hours, 12) + (text.starts_with("pm") ? 12 : 0);
        text = trimmed(text.substr(2));
    }
    return hours;
}

/// The hours that a zone such as +01:00, -0500 or UTC+2 is ahead of UTC.
double hoursAhead(std::string_view zone)
{
    const auto sign = zone.find_first_of("+-");
    if (sign == zone.npos) {
        return 0;
    }
    std::string digits(zone.substr(sign + 1));
    std::erase(digits, ':');
    const double number = parseNumber(digits).value_or(0);
    const double hours =
        digits.size() > 2 ? std::floor(number / 100) + std::fmod(number, 100) / 60 : number;
    return zone[sign] == '-' ? -hours : hours;
}

struct DateParts {
    std::vector<int> numbers;
    int month = 0;
    bool startsWithYear = false;
    double hours = 0;
};

std::optional<DateParts> datePartsIn(std::string_view text)
{
    DateParts parts;
    while (!text.empty()) {
        const auto isSame = isDigit(text[0]) ? isDigit : isLetter;
        const auto token = text.substr(
            0, std::max<std::ptrdiff_t>(1, std::ranges::find_if_not(text, isSame) - text.begin()));
        if (isDigit(text[0]) && text.substr(token.size()).starts_with(':')) {
            const auto hours = takeHours(text);
            parts.hours = hours.value_or(0) - hoursAhead(text);
            return hours ? std::optional(parts) : std::nullopt;
        }
        if (isDigit(text[0]) && token.size() <= 4) {
            parts.startsWithYear |= parts.numbers.empty() && token.size() == 4;
            parts.numbers.push_back(std::stoi(std::string(token)));
        } else if (const int month = placeAmong(months, token); month != 0) {
            parts.month = month;
        } else if (!isFiller(token) && placeAmong(weekdays, token) == 0) {
            return std::nullopt;
        }
        text.remove_prefix(token.size());
    }
    return parts;
}

/// 2024-03 and March 2024 stand for the month's first day.
bool isWholeMonth(const DateParts& parts, std::string_view cell)
{
    const bool numbered = parts.numbers.size() == 2 && cell.size() == 7 && cell[4] == '-';
    return parts.startsWithYear && parts.numbers[0] >= 1600 && parts.numbers[0] <= 2200 &&
           (parts.month != 0 ? parts.numbers.size() == 1 : numbered);
}

} // namespace

std::optional<double> timeIn(std::string_view cell)
{
    if (cell.size() > 24 || cell.find(':') == cell.npos) {
        return std::nullopt;
    }
    const auto lower = lowerCase(cell);
    std::string_view rest = lower;
    const auto hours = takeHours(rest);
    return hours && rest.empty() ? std::optional(*hours / 24) : std::nullopt;
}

std::optional<double> dateIn(std::string_view cell, DateOrder order)
{
    if (const auto time = timeIn(cell)) {
        return time;
    }
    auto parts =
        cell.size() >= 6 && cell.size() <= 48 ? datePartsIn(lowerCase(cell)) : std::nullopt;
    if (parts && isWholeMonth(*parts, cell)) {
        parts->numbers.push_back(1);
    }
    if (!parts || parts->numbers.size() != (parts->month != 0 ? 2 : 3)) {
        return std::nullopt;
    }
    auto n = parts->numbers;
    if (parts->month != 0) {
        n.insert(n.begin() + 1, parts->month);
    }
    order = parts->startsWithYear ? DateOrder::YearFirst
            : parts->month != 0   ? DateOrder::DayFirst
                                  : order;
    auto [year, month, day] = order == DateOrder::YearFirst  ? std::array{n[0], n[1], n[2]}
                              : order == DateOrder::DayFirst ? std::array{n[2], n[1], n[0]}
                                                             : std::array{n[2], n[0], n[1]};
    year += year < 70 ? 2000 : year < 100 ? 1900 : 0;
    const auto date = std::chrono::year(year) / month / day;
    if (month > 12 || day > 31 || !date.ok()) {
        return std::nullopt;
    }
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
           parts->hours / 24;
}

} // namespace vitrine
