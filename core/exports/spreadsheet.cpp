#include "core/exports/spreadsheet.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace vitrine {
namespace {

using Kind = Notation::Kind;

bool isControl(char c)
{
    return static_cast<unsigned char>(c) < ' ';
}

std::string upperCase(std::string text)
{
    std::ranges::transform(text, text.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; });
    return text;
}

/// A, B, … Z, AA, AB, …
std::string columnLetters(int column)
{
    constexpr int letters = 26;
    return (column < letters ? "" : columnLetters(column / letters - 1)) +
           static_cast<char>('A' + column % letters);
}

std::string stringLiteral(std::string_view text)
{
    std::string quoted = "\"";
    for (const char c : text) {
        quoted += c == '"'       ? "\"\""
                  : isControl(c) ? fmt::format("\"&CHAR({})&\"", static_cast<int>(c))
                                 : std::string(1, c);
    }
    return quoted + '"';
}

/// 1 if the cell has that level. A sheet's = tells 3 from "3", and sheets differ on letter case.
std::string indicatorOf(const std::string& cell, const ColumnCoding& category, int level)
{
    const auto& label = category.levels[level];
    const bool needsCase = std::ranges::count(category.levels, lowerCase(label), lowerCase) > 1;
    return needsCase ? fmt::format("IF(EXACT({},{}),1,0)", cell, stringLiteral(label))
                     : fmt::format("IF(LOWER({})=LOWER({}),1,0)", cell, stringLiteral(label));
}

/// In a sheet -x^2 is (-x)^2, and a^b^c is (a^b)^c.
std::string cellFormula(const Notation& notation, const std::vector<std::string>& variables)
{
    const auto part = [&](std::size_t i) { return cellFormula(notation.parts[i], variables); };
    const auto enclosed = [&](std::size_t i, std::initializer_list<Kind> loose) {
        return std::ranges::count(loose, notation.parts[i].kind) != 0 ? '(' + part(i) + ')'
                                                                      : part(i);
    };
    const auto compound = {Kind::Terms, Kind::Negative, Kind::Factors, Kind::Fraction, Kind::Power};
    std::string text;
    switch (notation.kind) {
    case Kind::Number:
        return upperCase(notation.text);
    case Kind::Variable:
        return variables[notation.index];
    case Kind::Pi:
        return "PI()";
    case Kind::Terms:
        for (std::size_t i = 0; i < notation.parts.size(); ++i) {
            const auto& term = notation.parts[i];
            text += i == 0                        ? part(i)
                    : term.kind == Kind::Negative ? '-' + cellFormula(term.parts[0], variables)
                                                  : '+' + part(i);
        }
        return text;
    case Kind::Factors:
        for (std::size_t i = 0; i < notation.parts.size(); ++i) {
            text += (i == 0 ? "" : "*") + part(i);
        }
        return text;
    case Kind::Negative:
        return '-' + enclosed(0, compound);
    case Kind::Fraction:
        return enclosed(0, {Kind::Terms}) + '/' +
               enclosed(1, {Kind::Terms, Kind::Negative, Kind::Factors, Kind::Fraction});
    case Kind::Power:
        return enclosed(0, compound) + '^' + enclosed(1, compound);
    case Kind::Root:
        return "SQRT(" + part(0) + ')';
    case Kind::Brackets:
        return '(' + part(0) + ')';
    case Kind::Call:
        break;
    }
    const auto& name = notation.text;
    if (name == nameOf(Builtin::Step)) {
        return fmt::format("IF({}>=0,1,0)", part(0));
    }
    return fmt::format("{}({}{})",
                       name == nameOf(Builtin::Log) ? "LN"
                       : name.starts_with("arc")    ? upperCase('a' + name.substr(3))
                                                    : upperCase(name),
                       part(0), notation.parts.size() > 1 ? ',' + part(1) : "");
}

/// Whether a part of the formula is infinite where one variable is 0, whatever the others are.
bool hasPoleAtZero(const Expression& node, int variable)
{
    const std::vector<double> zeros(variable + 1);
    return (node.variables() == std::vector{variable} &&
            std::isinf(evaluate(node, zeros.data()).value)) ||
           std::ranges::any_of(node.operands, [=](auto& e) { return hasPoleAtZero(e, variable); });
}

/// A sheet has no infinity, so a curve that comes back from one at 0, as Hill's does, is given its
/// value there: one for each level, if the formula has a category.
std::string withValueAtZero(const Expression& formula, const Encoding& encoding,
                            const std::vector<std::string>& variables)
{
    auto text = cellFormula(notationOf(formula), variables);
    const auto owners = encoding.featureInputs();
    auto numbers = formula.variables();
    auto levels = numbers;
    const auto isLevel = [&](int v) { return encoding.inputs[owners[v]].isCategory(); };
    std::erase_if(numbers, isLevel);
    std::erase_if(levels, std::not_fn(isLevel));
    if (numbers.size() != 1 || !hasPoleAtZero(formula, numbers[0]) ||
        (!levels.empty() && owners[levels.front()] != owners[levels.back()])) {
        return text;
    }
    const std::string undefined = "NA()";
    const auto valueWith = [&](int one) {
        std::vector<double> row(owners.size());
        row[one] = one == numbers[0] ? 0 : 1;
        const double value = evaluate(formula, row.data()).value;
        return std::isfinite(value) ? upperCase(fmt::to_string(value)) : undefined;
    };
    // The first of two levels has no indicator.
    auto atZero = valueWith(numbers[0]);
    for (const int level : levels) {
        atZero = fmt::format("IF({}=1,{},{})", variables[level], valueWith(level), atZero);
    }
    return atZero == undefined ? text
                               : fmt::format("IF({}=0,{},{})", variables[numbers[0]], atZero, text);
}

/// `text` where the cell has one of these groups, and #N/A elsewhere.
std::string ifKnown(const KnownGroups& groups, const Encoding& encoding, const std::string& text)
{
    const auto& input = encoding.inputs[groups.input];
    const auto cell = columnLetters(groups.input) + '2';
    std::string matches = "0";
    for (const double value : groups.values) {
        matches +=
            '+' + (input.isCategory() ? indicatorOf(cell, input, static_cast<int>(value))
                                      : upperCase(fmt::format("IF({}={},1,0)", cell, value)));
    }
    return fmt::format("IF({}>0,{},NA())", matches, text);
}

/// What an input's cell holds at first.
std::string exampleCell(int input, const Encoding& encoding, const std::vector<KnownGroups>& known)
{
    const auto& column = encoding.inputs[input];
    double value = column.usual;
    if (const auto groups = std::ranges::find(known, input, &KnownGroups::input);
        groups != known.end() && !groups->values.empty() && !groups->has(value, encoding)) {
        value = groups->values.front();
    }
    return column.isCategory() ? textCell(column.levels[std::lround(value)])
                               : fmt::to_string(value);
}

} // namespace

std::string textCell(std::string_view text)
{
    std::string cell(text);
    std::ranges::replace_if(cell, isControl, ' ');
    const auto start = trimmed(cell).substr(0, 1);
    return start.find_first_of("=+-@\"'") == 0 ? '\'' + cell : cell;
}

std::string spreadsheetOf(const ModelFormula& formula, const Encoding& encoding,
                          const std::vector<KnownGroups>& known)
{
    if (formula.splines > 0) {
        throw Error("A spreadsheet cannot compute splines. Snap them to functions first.");
    }
    std::vector<std::string> names;
    std::vector<std::string> cells;
    std::vector<std::string> variables;
    for (const auto& input : encoding.inputs) {
        const auto cell = columnLetters(static_cast<int>(cells.size())) + '2';
        for (int f = 0; f < input.featureCount(); ++f) {
            variables.push_back(
                input.isCategory() ? indicatorOf(cell, input, input.firstLevel() + f) : cell);
        }
        names.push_back(textCell(input.kind == ColumnKind::Date
                                     ? fmt::format("{} ({})", input.name(), input.unit)
                                     : input.name()));
        cells.push_back(exampleCell(static_cast<int>(cells.size()), encoding, known));
    }
    for (std::size_t k = 0; k < formula.outputs.size(); ++k) {
        names.push_back(textCell(formula.outputs[k]));
        auto text = withValueAtZero(formula.expressions[k], encoding, variables);
        for (const auto& groups : known) {
            text = ifKnown(groups, encoding, text);
        }
        cells.push_back('=' + text);
    }
    return fmt::format("{}\n{}\n", fmt::join(names, "\t"), fmt::join(cells, "\t"));
}

} // namespace vitrine
