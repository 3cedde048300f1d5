#include "core/table_reading/column_builder.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/table_reading/labels.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace vitrine {
namespace {

/// "Male" and "MALE" are one category, but short codes such as "Aa" and "AA" are not.
std::string categoryKey(const std::string& label)
{
    return label.size() >= 3 || lowerCase(label) == "no" ? composed(caseless(label)) : label;
}

} // namespace

ColumnBuilder::ColumnBuilder(std::optional<DecimalMark> mark, std::size_t expectedRows)
{
    m_column.style.mark = mark;
    m_column.values.reserve(expectedRows);
}

void ColumnBuilder::add(const std::string& cell, int line, bool isStoredAsNumber)
{
    const auto mark =
        isStoredAsNumber ? DecimalMark::Point : m_column.style.mark.value_or(DecimalMark::Point);
    auto known = m_words.empty() || isStoredAsNumber ? m_wordIndex.end() : m_wordIndex.find(cell);
    const auto value =
        known == m_wordIndex.end() && !cell.empty() ? numberIn(cell, mark) : std::nullopt;
    if (value) {
        ++m_numbers;
    } else if (!cell.empty()) {
        if (known == m_wordIndex.end()) {
            known = m_wordIndex.emplace(cell, m_words.size()).first;
            auto text = composed(cell);
            const bool gap = isGap(text);
            m_words.push_back({std::move(text), line, gap});
        }
        m_words[known->second].rows.push_back(static_cast<int>(m_column.values.size()));
    }
    m_column.values.push_back(value.value_or(NAN));
}

bool ColumnBuilder::isBlank() const
{
    return m_numbers == 0 && std::ranges::all_of(m_words, &Word::isGap);
}

std::vector<const ColumnBuilder::Word*> ColumnBuilder::words() const
{
    std::vector<const Word*> found;
    for (const auto& word : m_words) {
        if (!word.isGap) {
            found.push_back(&word);
        }
    }
    return found;
}

std::size_t ColumnBuilder::wordCells() const
{
    std::size_t count = 0;
    for (const auto* word : words()) {
        count += word->rows.size();
    }
    return count;
}

std::vector<DateOrder> ColumnBuilder::possibleOrders() const
{
    std::vector<DateOrder> best;
    std::ptrdiff_t most = 1;
    // Spread over the column, since a log may stay within its first twelve days for long.
    const auto all = words();
    std::vector<const Word*> some;
    for (std::size_t i = 0; i < all.size(); i += 1 + all.size() / 2000) {
        some.push_back(all[i]);
    }
    for (const auto order : {DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst}) {
        const auto dates = std::ranges::count_if(
            some, [&](const Word* word) { return dateIn(word->text, order).has_value(); });
        if (10 * dates >= 9 * std::ssize(some) && dates >= most) {
            best.resize(dates > most ? 0 : best.size());
            best.push_back(order);
            most = dates;
        }
    }
    return best;
}

ColumnKind ColumnBuilder::guessKind() const
{
    const auto cells = wordCells();
    if (4 * cells <= static_cast<std::size_t>(m_numbers)) {
        return ColumnKind::Number;
    }
    auto numbers = m_column.present();
    std::ranges::sort(numbers);
    const std::size_t distinctNumbers = std::ranges::unique(numbers).begin() - numbers.begin();
    // Among varied numbers, a word that recurs, such as "n.d.", is somebody's way to write a gap.
    if (distinctNumbers >= 10 * words().size()) {
        return ColumnKind::Number;
    }
    if (!possibleOrders().empty()) {
        return ColumnKind::Date;
    }
    // The more levels there are, the more often each must recur to be worth learning.
    const auto levels = words().size() + distinctNumbers;
    const std::size_t rowsPerLevel = levels <= 100 ? 2 : 4;
    return levels <= maxLevels && rowsPerLevel * levels <= cells + m_numbers + 1
               ? ColumnKind::Category
               : ColumnKind::Text;
}

Column ColumnBuilder::finish(std::string name, const ColumnHints& hints,
                             std::vector<std::string>& notes) &&
{
    m_column.name = std::move(name);
    dropMissingValueCodes(hints, notes);
    m_column.kind = hints.style != nullptr ? hints.style->kind
                    : hints.kind           ? *hints.kind
                                           : guessKind();
    m_column.style.kind = m_column.kind;
    if (m_column.kind == ColumnKind::Number) {
        finishNumbers(hints, notes);
    } else if (m_column.kind == ColumnKind::Date) {
        finishDates(hints, notes);
    } else {
        keepGapLikeLabels(hints);
        finishLabels(notes);
    }
    if (isBlank()) {
        m_column.problem = "it is empty";
    } else if (m_column.kind == ColumnKind::Text) {
        m_column.problem = "it is free text or an identifier";
    }
    return std::move(m_column);
}

void ColumnBuilder::dropMissingValueCodes(const ColumnHints& hints, std::vector<std::string>& notes)
{
    auto& bound = m_column.style.codesBelow;
    if (hints.style != nullptr) {
        bound = hints.style->codesBelow;
    } else if (hints.findsMissingValueCodes) {
        // Far off is a third beyond every other value.
        bound = 0;
        for (const double value : m_column.values) {
            bound = value / 0.75 < bound && !isMissingValueCode(value) ? value / 0.75 : bound;
        }
        bound = std::max(bound, missingValueCodes.back());
    }
    std::map<double, int> counts;
    for (double& value : m_column.values) {
        if (value < bound && isMissingValueCode(value)) {
            ++counts[value];
            --m_numbers;
            value = NAN;
        }
    }
    for (const auto& [code, count] : counts) {
        notes.push_back(fmt::format("{} has {} of {}, far off its other values, which count{} as "
                                    "missing.",
                                    m_column.name, counted(count, "cell"), code,
                                    count == 1 ? "s" : ""));
    }
}

void ColumnBuilder::finishNumbers(const ColumnHints& hints, std::vector<std::string>& notes)
{
    // A time that has to be a number counts days, as it does in a spreadsheet.
    std::erase_if(m_words, [&](const Word& word) {
        const auto days = hints.kind || hints.style != nullptr ? timeIn(word.text) : std::nullopt;
        for (const int row : word.rows) {
            m_column.values[row] = days.value_or(NAN);
            m_numbers += days ? 1 : 0;
        }
        return days.has_value();
    });
    if (const auto unread = words(); !unread.empty()) {
        notes.push_back(fmt::format(
            R"({} has {} without a number, such as "{:.40}" on line {}. Such cells count as missing.)",
            m_column.name, counted(wordCells(), "cell"), unread.front()->text,
            unread.front()->firstLine));
    }
}

void ColumnBuilder::finishDates(const ColumnHints& hints, std::vector<std::string>& notes)
{
    auto orders = hints.dateOrder ? std::vector{*hints.dateOrder} : possibleOrders();
    if (const auto likely = hints.style != nullptr ? hints.style->dateOrder : std::nullopt;
        likely && std::ranges::count(orders, *likely) != 0) {
        orders = {*likely};
    }
    if (orders.size() == 1) {
        m_column.style.dateOrder = orders.front();
    }
    std::size_t unread = m_numbers;
    std::ranges::fill(m_column.values, NAN);
    for (const auto* word : words()) {
        const auto date =
            dateIn(word->text, orders.empty() ? DateOrder::YearFirst : orders.front());
        if (orders.size() > 1 && m_column.problem.empty() &&
            date != dateIn(word->text, orders.back())) {
            m_column.problem = fmt::format(
                R"(its dates, such as "{}", can be read in more than one order; set date_order)",
                word->text);
        }
        for (const int row : word->rows) {
            m_column.values[row] = date.value_or(NAN);
        }
        unread += date ? 0 : word->rows.size();
    }
    if (unread > 0) {
        notes.push_back(fmt::format("{} has {} without a date. Such cells count as missing.",
                                    m_column.name, counted(unread, "cell")));
    }
}

void ColumnBuilder::keepGapLikeLabels(const ColumnHints& hints)
{
    std::vector<std::string> others;
    for (const auto* word : words()) {
        others.push_back(word->text);
    }
    for (auto& word : m_words) {
        if (word.isGap &&
            (hints.style != nullptr ? findText(hints.style->gapLikeLabels, word.text) >= 0
                                    : isLabelAmong(word.text, others))) {
            word.isGap = false;
            m_column.style.gapLikeLabels.push_back(word.text);
        }
    }
}

void ColumnBuilder::finishLabels(std::vector<std::string>& notes)
{
    struct Level {
        std::map<std::string, std::size_t> spellings;
        std::vector<int> rows;
    };
    // Numbers come first, in their own order, then words in alphabetical order.
    std::map<std::pair<double, std::string>, Level> levels;
    auto& values = m_column.values;
    for (int row = 0; row < std::ssize(values); ++row) {
        if (!std::isnan(values[row])) {
            auto& level = levels[{values[row], ""}];
            level.spellings[fmt::to_string(values[row])] = 1;
            level.rows.push_back(row);
        }
    }
    for (const auto* word : words()) {
        auto& level = levels[{INFINITY, categoryKey(word->text)}];
        level.spellings[word->text] += word->rows.size();
        level.rows.insert(level.rows.end(), word->rows.begin(), word->rows.end());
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
