#include "core/table/column_builder.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace vitrine {
namespace {

constexpr std::size_t mostCategories = 100;

bool isNamedAsIdentifier(const std::string& name)
{
    const auto word = lowerCase(name);
    const auto names =
        splitText("id,index,idx,row,rownames,rowid,no,no.,nr,#,unnamed: 0,serial", ',');
    return std::ranges::count(names, word) != 0 || word.ends_with("_id") || word.ends_with(" id") ||
           name.ends_with("Id") || name.ends_with("ID");
}

bool areDistinctWholeNumbers(std::vector<double> values)
{
    std::ranges::sort(values);
    return std::ranges::adjacent_find(values) == values.end() &&
           std::ranges::all_of(values, [](double v) { return v == std::round(v); });
}

/// "Male" and "MALE" are one category, but short codes such as "Aa" and "AA" are not.
std::string categoryKey(const std::string& label)
{
    auto lower = lowerCase(label);
    return label.size() >= 3 || lower == "no" ? lower : label;
}

} // namespace

ColumnBuilder::ColumnBuilder(std::string name, DecimalMark mark, std::size_t expectedRows)
    : m_column{std::move(name), ColumnKind::Number, {}}, m_mark(mark)
{
    m_column.values.reserve(expectedRows);
}

void ColumnBuilder::add(const std::string& cell, int line)
{
    const auto known = m_words.empty() ? m_wordIndex.end() : m_wordIndex.find(cell);
    const auto value = known == m_wordIndex.end() ? numberIn(cell, m_mark) : std::nullopt;
    if (value) {
        ++m_numbers;
    } else if (!isGap(cell)) {
        const auto [entry, added] = m_wordIndex.emplace(cell, m_words.size());
        if (added) {
            m_words.push_back(cell);
        }
        m_firstWordLine = m_wordCells.empty() ? line : m_firstWordLine;
        m_wordCells.emplace_back(m_column.values.size(), entry->second);
    }
    m_column.values.push_back(value.value_or(NAN));
}

std::vector<DateOrder> ColumnBuilder::possibleOrders() const
{
    std::vector<DateOrder> best;
    std::ptrdiff_t most = 1;
    const auto words = std::span(m_words).first(std::min<std::size_t>(m_words.size(), 2000));
    for (const auto order : {DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst}) {
        const auto dates = std::ranges::count_if(
            words, [&](auto& word) { return dateIn(word, order).has_value(); });
        if (10 * dates >= 9 * std::ssize(words) && dates >= most) {
            best.resize(dates > most ? 0 : best.size());
            best.push_back(order);
            most = dates;
        }
    }
    return best;
}

ColumnKind ColumnBuilder::guessKind() const
{
    const auto words = m_wordCells.size();
    auto numbers = m_column.present();
    if (4 * words <= numbers.size()) {
        return ColumnKind::Number;
    }
    std::ranges::sort(numbers);
    const std::size_t distinctNumbers = std::ranges::unique(numbers).begin() - numbers.begin();
    // Among varied numbers, a word that recurs, such as "n.d.", is somebody's way to write a gap.
    if (distinctNumbers >= 10 * m_words.size()) {
        return ColumnKind::Number;
    }
    if (!possibleOrders().empty()) {
        return ColumnKind::Date;
    }
    const auto distinct = m_words.size() + distinctNumbers;
    return distinct <= mostCategories && 2 * distinct <= words + m_numbers + 1
               ? ColumnKind::Category
               : ColumnKind::Text;
}

Column ColumnBuilder::finish(std::optional<ColumnKind> kind, std::optional<DateOrder> order,
                             std::vector<std::string>& notes) &&
{
    m_column.kind = kind ? *kind : guessKind();
    if (m_column.kind == ColumnKind::Number) {
        finishNumbers(notes);
    } else if (m_column.kind == ColumnKind::Date) {
        finishDates(order, notes);
    } else {
        finishLabels(notes);
    }
    if (isBlank()) {
        m_column.problem = "it is empty";
    } else if (m_column.kind == ColumnKind::Text) {
        m_column.problem = "it is free text or an identifier";
    } else if (m_column.kind == ColumnKind::Number && !kind &&
               (m_lackedHeading || isNamedAsIdentifier(m_column.name)) &&
               areDistinctWholeNumbers(m_column.present())) {
        m_column.leftOutBecause = "it is an identifier";
    }
    return std::move(m_column);
}

void ColumnBuilder::finishNumbers(std::vector<std::string>& notes)
{
    if (!m_wordCells.empty()) {
        notes.push_back(fmt::format(
            R"({} has {} cells that are not numbers, such as "{:.40}" on line {}. They count as missing.)",
            m_column.name, m_wordCells.size(), m_words.front(), m_firstWordLine));
    }
}

void ColumnBuilder::finishDates(std::optional<DateOrder> order, std::vector<std::string>& notes)
{
    auto orders = order ? std::vector{*order} : possibleOrders();
    if (m_likelyOrder && std::ranges::count(orders, *m_likelyOrder) != 0) {
        orders = {*m_likelyOrder};
    }
    m_column.dateOrder = orders.size() == 1 ? orders.front() : DateOrder::YearFirst;
    std::vector<double> days;
    m_column.leftOutBecause = "it is a date";
    for (const auto& word : m_words) {
        const auto date = dateIn(word, orders.empty() ? DateOrder::YearFirst : orders.front());
        days.push_back(date.value_or(NAN));
        if (orders.size() > 1 && m_column.problem.empty() && date != dateIn(word, orders.back())) {
            m_column.problem = fmt::format(
                R"(its dates, such as "{}", can be read in more than one order; set date_order)",
                word);
        }
    }
    int unread = m_numbers;
    std::ranges::fill(m_column.values, NAN);
    for (const auto& [row, word] : m_wordCells) {
        m_column.values[row] = days[word];
        unread += std::isnan(days[word]) ? 1 : 0;
    }
    if (unread > 0) {
        notes.push_back(fmt::format("{} has {} cells that are not dates. They count as missing.",
                                    m_column.name, unread));
    }
}

void ColumnBuilder::finishLabels(std::vector<std::string>& notes)
{
    struct Level {
        std::map<std::string, int> spellings;
        std::vector<int> rows;
    };
    // Numbers come first, in their own order, then words in alphabetical order.
    std::map<std::pair<double, std::string>, Level> levels;
    auto& values = m_column.values;
    const auto addTo = [&](Level& level, const std::string& spelling, int row) {
        ++level.spellings[spelling];
        level.rows.push_back(row);
    };
    for (int row = 0; row < std::ssize(values); ++row) {
        if (!std::isnan(values[row])) {
            addTo(levels[{values[row], ""}], fmt::to_string(values[row]), row);
        }
    }
    for (const auto& [row, word] : m_wordCells) {
        addTo(levels[{INFINITY, categoryKey(m_words[word])}], m_words[word], row);
    }
    bool merged = false;
    for (const auto& [key, level] : levels) {
        for (const int row : level.rows) {
            values[row] = static_cast<double>(m_column.labels.size());
        }
        m_column.labels.push_back(std::ranges::max_element(level.spellings, {}, [](auto& entry) {
                                      return entry.second;
                                  })->first);
        merged = merged || level.spellings.size() > 1;
    }
    if (merged && m_column.kind == ColumnKind::Category) {
        notes.push_back(fmt::format(
            "In {}, spellings that differ only in letter case count as one.", m_column.name));
    }
}

} // namespace vitrine
