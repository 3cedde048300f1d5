#include "core/rows/cells.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace vitrine {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

void replaceAll(std::string& text, std::string_view part, std::string_view with)
{
    for (auto place = text.find(part); place != text.npos;
         place = text.find(part, place + with.size())) {
        text.replace(place, part.size(), with);
    }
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

constexpr std::array<std::string_view, 4> currencySigns{"$", "€", "£", "¥"};

/// Accounts write nothing owed as a dash beside the currency sign.
bool isAccountingZero(std::string text)
{
    const auto length = text.size();
    for (const auto sign : currencySigns) {
        replaceAll(text, sign, "");
    }
    const bool hadSign = text.size() < length;
    replaceAll(text, "\u00a0", " ");
    return hadSign && (trimmed(text) == "-" || trimmed(text) == "–");
}

} // namespace

const std::vector<std::string_view>& gapWords()
{
    static const auto words = splitText(
        ",na,n/a,n.a.,nan,-nan,null,none,?,-,--,–,—,.,<na>,\\n,inf,-inf,missing,"
        // A spreadsheet's errors, in the languages of western Europe.
        "#n/a,#nv,#n/d,#n/b,#div/0!,#¡div/0!,#deel/0!,#value!,#wert!,#valeur!,#¡valor!,#valor!,"
        "#valore!,#waarde!,#ref!,#bezug!,#¡ref!,#rif!,#verw!,#num!,#zahl!,#nombre!,#¡num!,"
        "#getal!,#name?,#nom?,#nome?,#naam?,#¿nombre?,#null!,#spill!,#calc!",
        ',');
    return words;
}

bool isGap(std::string_view cell)
{
    constexpr std::size_t longest = 10;
    return cell.empty() ||
           (cell.size() <= longest && std::ranges::count(gapWords(), lowerCase(cell)) != 0);
}

std::optional<double> numberIn(std::string_view cell, DecimalMark mark)
{
    const bool point = mark == DecimalMark::Point;
    if (const auto plain =
            point || cell.find('.') == cell.npos ? parseNumber(cell) : std::nullopt) {
        return plain;
    }
    std::string text(trimmed(cell.substr(0, cell.find(" #"))));
    if (text.size() > 60) {
        return std::nullopt;
    }
    // Japanese and Chinese keyboards type full-width digits, U+FF0B to U+FF19 with their signs.
    for (auto place = text.find("\xef\xbc"); place != text.npos && place + 2 < text.size();
         place = text.find("\xef\xbc", place + 1)) {
        if (const int narrow = static_cast<unsigned char>(text[place + 2]) - 0x60;
            narrow >= '+' && narrow <= '9') {
            text.replace(place, 3, 1, static_cast<char>(narrow));
        }
    }
    if (std::ranges::none_of(text, isDigit)) {
        return isAccountingZero(text) ? std::optional(0.0) : std::nullopt;
    }
    for (const auto sign : currencySigns) {
        replaceAll(text, sign, "");
    }
    for (const auto& [part, with] : {std::pair("−", "-"),
                                     {"\u00a0", " "},
                                     {"\u202f", " "},
                                     {"’", "'"},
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

std::optional<double> numberIn(std::string_view cell)
{
    const auto number = numberIn(cell, DecimalMark::Point);
    return number ? number : numberIn(cell, DecimalMark::Comma);
}

} // namespace vitrine
