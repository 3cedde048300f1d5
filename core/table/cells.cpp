#include "core/table/cells.h"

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

void replaceAll(std::string& text, std::string_view part, std::string_view with)
{
    for (auto place = text.find(part); place != text.npos;
         place = text.find(part, place + with.size())) {
        text.replace(place, part.size(), with);
    }
}

bool isDateFiller(std::string_view token)
{
    constexpr std::array<std::string_view, 10> fillers{" ", "/",  "-",  ".",  ",",
                                                       "t", "st", "nd", "rd", "th"};
    return std::ranges::count(fillers, token) != 0;
}

/// Removes the marks between groups of three digits. Returns false if the groups are wrong.
bool ungroup(std::string& text, char groupMark, char decimalMark)
{
    const auto end = std::min(text.find_first_of(std::string{decimalMark, 'e', 'E'}), text.size());
    const auto start = text.find_first_not_of("+-");
    const std::string marks{groupMark, ' ', '\''};
    const auto first = text.find_first_of(marks);
    if (first == text.npos) {
        return true;
    }
    if (first >= end || first == start || first - start > 3 || text[start] == '0' ||
        (end - first) % 4 != 0) {
        return false;
    }
    for (auto place = end; place > first;) {
        place -= 4;
        if (text[place] != text[first]) {
            return false;
        }
        text.erase(place, 1);
    }
    return text.find_first_of(marks) == text.npos;
}

int monthNamed(std::string_view word)
{
    constexpr std::array<std::string_view, 12> names{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    const auto* found = std::ranges::find_if(
        names, [&](auto name) { return word.size() >= 3 && name.starts_with(word); });
    return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

struct DateParts {
    std::vector<int> numbers;
    int month = 0;
    bool startsWithYear = false;
    double dayFraction = 0;
};

double dayFractionIn(std::string_view time)
{
    double hours = 0;
    double unit = 1;
    for (const auto part : splitText(time.substr(0, time.find_first_not_of("0123456789:.")), ':')) {
        hours += unit * parseNumber(part).value_or(0);
        unit /= 60;
    }
    if (time.ends_with("am") || time.ends_with("pm")) {
        hours = std::fmod(hours, 12) + (time.ends_with("pm") ? 12 : 0);
    }
    return hours / 24;
}

std::optional<DateParts> datePartsIn(std::string_view text)
{
    DateParts parts;
    while (!text.empty()) {
        const auto isSame = isDigit(text[0]) ? isDigit : isLetter;
        const auto token = text.substr(
            0, std::max<std::ptrdiff_t>(1, std::ranges::find_if_not(text, isSame) - text.begin()));
        if (isDigit(text[0]) && text.substr(token.size()).starts_with(':')) {
            parts.dayFraction = dayFractionIn(text);
            break;
        }
        if (isDigit(text[0]) && token.size() <= 4) {
            parts.startsWithYear |= parts.numbers.empty() && token.size() == 4;
            parts.numbers.push_back(std::stoi(std::string(token)));
        } else if (const int month = monthNamed(token); month != 0) {
            parts.month = month;
        } else if (!isDateFiller(token)) {
            return std::nullopt;
        }
        text.remove_prefix(token.size());
    }
    return parts;
}

} // namespace

bool isGap(std::string_view cell)
{
    constexpr std::array<std::string_view, 25> gaps{
        "",     "na",      "n/a",     "n.a.",  "nan",   "-nan",   "null",  "?",    "-",
        "--",   "–",       "—",       ".",     "<na>",  "\\n",    "inf",   "-inf", "missing",
        "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"};
    return cell.size() < 8 && std::ranges::count(gaps, lowerCase(cell)) != 0;
}

std::optional<double> numberIn(std::string_view cell, DecimalMark mark)
{
    const bool point = mark == DecimalMark::Point;
    if (const auto plain =
            point || cell.find('.') == cell.npos ? parseNumber(cell) : std::nullopt) {
        return plain;
    }
    std::string text(trimmed(cell.substr(0, cell.find(" #"))));
    if (text.size() > 60 || std::ranges::none_of(text, isDigit)) {
        return std::nullopt;
    }
    for (const auto& [part, with] : {std::pair("−", "-"),
                                     {"\u00a0", " "},
                                     {"\u202f", " "},
                                     {"’", "'"},
                                     {"$", ""},
                                     {"€", ""},
                                     {"£", ""},
                                     {"¥", ""},
                                     {"D+", "e+"},
                                     {"D-", "e-"}}) {
        replaceAll(text, part, with);
    }
    text = trimmed(text);
    if (text.starts_with('(') && text.ends_with(')')) {
        text.front() = '-';
        text.pop_back();
    }
    if (text.ends_with('-')) {
        std::ranges::rotate(text, text.end() - 1);
    }

    if (text.ends_with('%')) {
        text = std::string(trimmed(text.substr(0, text.size() - 1))) + "e-2";
    }
    if (!ungroup(text, point ? ',' : '.', point ? '.' : ',')) {
        return std::nullopt;
    }
    std::ranges::replace(text, ',', '.');
    return parseNumber(text);
}

std::optional<double> dateIn(std::string_view cell, DateOrder order)
{
    const auto parts =
        cell.size() >= 6 && cell.size() <= 40 ? datePartsIn(lowerCase(cell)) : std::nullopt;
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
           parts->dayFraction;
}

std::optional<double> numberIn(std::string_view cell)
{
    const auto number = numberIn(cell, DecimalMark::Point);
    return number ? number : numberIn(cell, DecimalMark::Comma);
}

} // namespace vitrine
