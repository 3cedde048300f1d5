#include "core/table_reading/derived_columns.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formula/parser.h"
#include "core/table_reading/labels.h"

#include <cmath>
#include <set>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

/// The numbers that stand for labels in one formula. A label that is a number stands for itself,
/// yes and no for 1 and 0, and the rest for their place in the alphabet, far beyond any
/// measurement. So a label means the same in every column and every file.
class LabelCodes {
public:
    static constexpr double first = 1e15;

    void add(const std::string& label) { m_codes.emplace(label, 0); }
    void close()
    {
        std::vector<std::pair<std::string, double*>> sorted;
        sorted.reserve(m_codes.size());
        for (auto& [label, code] : m_codes) {
            sorted.emplace_back(label.size() >= 3 ? caseless(label) : label, &code);
        }
        std::ranges::sort(sorted);
        double next = first;
        for (std::size_t i = 0; i < sorted.size(); ++i) {
            next += i > 0 && sorted[i].first != sorted[i - 1].first ? 1 : 0;
            *sorted[i].second = next;
        }
    }

    double of(const std::string& label) const
    {
        const auto word = lowerCase(label);
        if (word == "true" || word == "yes" || word == "false" || word == "no") {
            return word == "true" || word == "yes" ? 1 : 0;
        }
        return parseNumber(label).value_or(m_codes.at(label));
    }

private:
    std::map<std::string, double> m_codes;
};

bool isTest(const Expression& term)
{
    const auto [coefficient, rest] = splitCoefficient(term);
    return coefficient > 0 && (rest.is(Builtin::IsPositive) || rest.is(Builtin::IsNotNegative) ||
                               rest.is(Builtin::IsZero));
}

/// As evaluate(), but one true side settles an `or`, and one false side an `and`, though the other
/// is missing (Kleene's logic).
double valueDespiteGaps(const Expression& expression, const double* row)
{
    const double plain = evaluate(expression, row).value;
    if (!std::isnan(plain) || expression.operands.empty()) {
        return plain;
    }
    const auto isSettledAs = [&](double truth) {
        return [=](const Expression& part) {
            return isTest(part) && std::min(valueDespiteGaps(part, row), 1.0) == truth;
        };
    };
    const auto& operands = expression.operands;
    if (expression.is(Kind::Product) && std::ranges::any_of(operands, isSettledAs(0))) {
        return 0;
    }
    if (expression.is(Builtin::IsPositive) && operands[0].is(Kind::Sum) &&
        std::ranges::all_of(operands[0].operands, isTest) &&
        std::ranges::any_of(operands[0].operands, isSettledAs(1))) {
        return 1;
    }
    Expression settled{expression.kind, expression.value, expression.index};
    for (const auto& operand : operands) {
        settled.operands.push_back(number(valueDespiteGaps(operand, row)));
    }
    return evaluate(settled, row).value;
}

class TableFormula {
public:
    TableFormula(const Table& table, const std::string& formula, UnknownLabels unknown)
        : m_table(table), m_unknown(unknown)
    {
        // The codes depend on every label in play, so a first reading only collects them.
        Vocabulary vocabulary{table.names(), false, [&](int column, const std::string& text) {
                                  m_codes.add(labelFor(column, text));
                                  return 0.5;
                              }};
        const auto text = composed(formula);
        parseFormula(text, vocabulary);
        for (const auto& column : table.columns) {
            if (column.hasLabels() && lowerCase(text).find(lowerCase(column.name)) != text.npos) {
                std::ranges::for_each(column.labels, [&](const auto& l) { m_codes.add(l); });
            }
        }
        m_codes.close();
        vocabulary.valueOfText = [&](int column, const std::string& quoted) {
            return table.columns[column].kind == ColumnKind::Date
                       ? dateFor(column, quoted)
                       : m_codes.of(labelFor(column, quoted));
        };
        m_expression = parseFormula(text, vocabulary);
    }

    std::vector<int> columns() const { return m_expression.variables(); }

    /// NaN where it is missing or undefined.
    std::vector<double> values() const
    {
        const auto used = columns();
        std::vector<std::vector<double>> codes(m_table.columns.size());
        for (const int c : used) {
            for (const auto& label : m_table.columns[c].labels) {
                codes[c].push_back(m_codes.of(label));
            }
        }
        std::vector<double> row(m_table.columns.size());
        std::vector<double> all(m_table.rows());
        for (int r = 0; r < m_table.rows(); ++r) {
            for (const int c : used) {
                const double value = m_table.columns[c].values[r];
                row[c] =
                    codes[c].empty() || std::isnan(value) ? value : codes[c][std::lround(value)];
            }
            const double value = valueDespiteGaps(m_expression, row.data());
            all[r] = std::isfinite(value) ? value : NAN;
        }
        refuseArithmeticOnWords(m_expression, codes);
        return all;
    }

private:
    std::string labelFor(int index, const std::string& text) const
    {
        const auto& column = m_table.columns[index];
        const int level = LabelIndex(column.labels).find(text);
        const bool isValue =
            column.kind == ColumnKind::Date || (!column.hasLabels() && parseNumber(text));
        if (level < 0 && !isValue && m_unknown == UnknownLabels::Refused) {
            throw Error(R"({} has no value "{}".)", column.name, text);
        }
        return level < 0 ? text : column.labels[level];
    }

    double dateFor(int index, const std::string& text) const
    {
        const auto date = dateIn(text, DateOrder::YearFirst);
        if (!date) {
            throw Error(R"({} holds dates, so compare it with one like "2024-03-01", not "{}".)",
                        m_table.columns[index].name, text);
        }
        return *date;
    }

    /// Outside a test, a word's code would be taken for a measurement.
    void refuseArithmeticOnWords(const Expression& part,
                                 const std::vector<std::vector<double>>& codes) const
    {
        if (part.is(Kind::Variable) && std::ranges::any_of(codes[part.index], [](double c) {
                return c >= LabelCodes::first;
            })) {
            const auto& column = m_table.columns[part.index];
            throw Error(R"({0} holds words, so a formula can only compare it, as in {0} == "{1}".)",
                        column.name, column.labels.back());
        }
        if (!part.is(Kind::Call) || !isTest(part)) {
            for (const auto& operand : part.operands) {
                refuseArithmeticOnWords(operand, codes);
            }
        }
    }

    const Table& m_table;
    UnknownLabels m_unknown;
    LabelCodes m_codes;
    Expression m_expression;
};

template <class T>
void keepWhere(std::vector<T>& items, const std::vector<double>& holds)
{
    std::erase_if(items,
                  [&, first = items.data()](const T& item) { return !(holds[&item - first] > 0); });
}

void keepRows(Table& table, const std::vector<double>& holds)
{
    for (auto& column : table.columns) {
        keepWhere(column.values, holds);
        keepWhere(column.cells, holds);
    }
    keepWhere(table.lines, holds);
}

} // namespace

void addDerivedColumn(Table& table, const std::string& name, const std::string& formula,
                      UnknownLabels unknown)
{
    if (name.empty() || table.find(name) >= 0) {
        throw Error(R"(A derived column needs a new name, and "{}" is not one.)", name);
    }
    const TableFormula parsed(table, formula, unknown);
    std::set<int> sources;
    for (const int c : parsed.columns()) {
        sources.insert(c);
        std::ranges::copy(table.columns[c].sources.value_or(std::vector<int>()),
                          std::inserter(sources, sources.end()));
    }
    Column column{name, ColumnKind::Number, parsed.values()};
    column.sources.emplace(sources.begin(), sources.end());
    table.columns.push_back(std::move(column));
}

void filterRows(Table& table, const std::string& condition)
{
    const auto holds = TableFormula(table, condition, UnknownLabels::Refused).values();
    keepRows(table, holds);
    table.notes.push_back(
        fmt::format("The filter keeps {} of {} rows.", table.rows(), holds.size()));
}

void leaveOutLines(Table& table, const std::vector<int>& lines)
{
    std::vector<double> stays;
    std::vector<int> dropped;
    for (const int line : table.lines) {
        stays.push_back(std::ranges::count(lines, line) == 0 ? 1 : 0);
        if (stays.back() == 0) {
            dropped.push_back(line);
        }
    }
    keepRows(table, stays);
    table.notes.push_back(dropped.empty()
                              ? "No row is on a line that was to be left out."
                              : fmt::format("Left out: line {}.", fmt::join(dropped, ", ")));
}

} // namespace vitrine
