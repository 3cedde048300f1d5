#include "core/formula/parser.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

namespace vitrine {
namespace {

Expression negated(Expression expression)
{
    return affine(-1, std::move(expression));
}

std::vector<Expression> truthsOf(std::vector<Expression> conditions)
{
    for (auto& condition : conditions) {
        condition = call(Builtin::IsPositive, std::move(condition));
    }
    return conditions;
}

bool isWordByte(unsigned char c)
{
    return c >= 128 || c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/// One function for each level of precedence, loosest first.
class Parser {
public:
    Parser(std::string_view text, Vocabulary& vocabulary)
        : m_text(text), m_rest(text), m_vocabulary(vocabulary)
    {
    }

    Expression whole()
    {
        auto expression = either();
        if (!trimmed(m_rest).empty()) {
            fail("an operator such as * or +");
        }
        return expression;
    }

private:
    [[noreturn]] void fail(std::string_view expected) const
    {
        const auto rest = trimmed(m_rest);
        throw Error(R"(The formula "{:.80}" needs {} {}.)", m_text, expected,
                    rest.empty() ? "at its end" : fmt::format(R"(before "{:.20}")", rest));
    }

    bool take(std::string_view token)
    {
        m_rest = trimmed(m_rest);
        const bool splitsWord = isWordByte(token.back()) && m_rest.size() > token.size() &&
                                isWordByte(m_rest[token.size()]);
        if (!m_rest.starts_with(token) || splitsWord) {
            return false;
        }
        m_rest.remove_prefix(token.size());
        return true;
    }

    std::string takeUntil(char closing)
    {
        const auto end = m_rest.find(closing);
        if (end == std::string::npos) {
            fail(fmt::format("a closing {}", closing));
        }
        std::string inside(m_rest.substr(0, end));
        m_rest.remove_prefix(end + 1);
        return inside;
    }

    Expression nested(Expression (Parser::*level)())
    {
        if (++m_depth > maxFormulaNesting) {
            throw Error("A formula may nest {} levels deep, and this one goes deeper.",
                        maxFormulaNesting);
        }
        auto expression = (this->*level)();
        --m_depth;
        return expression;
    }

    Expression either()
    {
        std::vector options{both()};
        while (take("or") || take("||") || take("|")) {
            options.push_back(both());
        }
        return options.size() == 1 ? options[0] : call(Builtin::IsPositive, sum(truthsOf(options)));
    }

    Expression both()
    {
        std::vector conditions{comparison()};
        while (take("and") || take("&&") || take("&")) {
            conditions.push_back(comparison());
        }
        return conditions.size() == 1 ? conditions[0] : product(truthsOf(conditions));
    }

    Expression comparison()
    {
        if (take("not")) {
            return call(Builtin::IsZero, nested(&Parser::comparison));
        }
        auto left = terms();
        for (const std::string_view test : {"<=", ">=", "==", "!=", "<", ">", "="}) {
            if (!take(test)) {
                continue;
            }
            const auto difference = sum({left, negated(comparedWith(left))});
            if (test[0] == '<' || test[0] == '>') {
                return call(test.size() == 2 ? Builtin::IsNotNegative : Builtin::IsPositive,
                            test[0] == '<' ? negated(difference) : difference);
            }
            const auto equal = call(Builtin::IsZero, difference);
            return test[0] == '!' ? call(Builtin::IsZero, equal) : equal;
        }
        return left;
    }

    Expression comparedWith(const Expression& left)
    {
        for (const char* quote : {"\"", "'"}) {
            if (left.is(Expression::Kind::Variable) && m_vocabulary.valueOfText && take(quote)) {
                return number(m_vocabulary.valueOfText(left.index, takeUntil(*quote)));
            }
        }
        return terms();
    }

    Expression terms()
    {
        std::vector all{factors()};
        for (bool plus = false; (plus = take("+")) || take("-") || take("−");) {
            all.push_back(plus ? factors() : negated(factors()));
        }
        return sum(all);
    }

    Expression factors()
    {
        std::vector all{signedPower()};
        for (bool over = false; (over = take("/")) || take("*") || take("·") || take("×");) {
            all.push_back(power(signedPower(), number(over ? -1 : 1)));
        }
        return product(all);
    }

    Expression signedPower()
    {
        if (take("-") || take("−")) {
            return negated(nested(&Parser::signedPower));
        }
        take("+");
        auto base = atom();
        return take("^") || take("**") ? power(base, nested(&Parser::signedPower)) : base;
    }

    Expression bracketed()
    {
        auto inside = nested(&Parser::either);
        if (!take(")")) {
            fail("a closing bracket");
        }
        return inside;
    }

    Expression atom()
    {
        if (take("(")) {
            return bracketed();
        }
        if (take("`")) {
            return name(takeUntil('`'));
        }
        if (m_rest.find_first_of("0123456789.") == 0) {
            double value = 0;
            const auto [end, error] = std::from_chars(m_rest.begin(), m_rest.end(), value);
            if (error != std::errc()) {
                fail("a finite number");
            }
            m_rest.remove_prefix(end - m_rest.begin());
            return number(value);
        }
        std::string word(m_rest.begin(), std::ranges::find_if_not(m_rest, isWordByte));
        for (const char* sign : {"−", "·", "×"}) {
            word = word.substr(0, word.find(sign));
        }
        if (word.empty()) {
            fail("a number, a name or a bracket");
        }
        m_rest.remove_prefix(word.size());
        return take("(") ? function(lowerCase(word)) : name(word);
    }

    Expression function(const std::string& word)
    {
        if (word == "sqrt") {
            return power(bracketed(), number(0.5));
        }
        if (word == "log10") {
            return product({number(std::numbers::log10e), call(Builtin::Log, bracketed())});
        }
        if (const auto builtin = findBuiltin(word)) {
            if (!takesTwoArguments(*builtin)) {
                return call(*builtin, bracketed());
            }
            auto first = nested(&Parser::either);
            if (!take(",")) {
                fail("a comma and a second argument");
            }
            return call(*builtin, std::move(first), bracketed());
        }
        throw Error(R"(There is no function "{}". Formulas have sqrt, exp, log, log10, abs, sign, )"
                    "step, max, min, erf, sin, cos, tan, sinh, cosh, tanh, arcsin, arccos, arctan "
                    "and arctanh.",
                    word);
    }

    Expression name(const std::string& word)
    {
        auto& names = m_vocabulary.names;
        if (std::ranges::count(names, word) == 0) {
            const bool raised =
                trimmed(m_rest).starts_with('^') || trimmed(m_rest).starts_with("**");
            if (word == "pi" || word == "π" || (word == "e" && (!m_vocabulary.open || raised))) {
                return number(word == "e" ? std::numbers::e : std::numbers::pi);
            }
            if (m_vocabulary.open) {
                names.push_back(word);
            }
        }
        const int index = findText(names, word);
        if (index < 0) {
            throw Error(
                R"(The formula uses "{}", which is not one of: {:.400}. Put a name that has )"
                "spaces in `backticks`.",
                word, fmt::to_string(fmt::join(names, ", ")));
        }
        return variable(index);
    }

    std::string_view m_text;
    std::string_view m_rest;
    Vocabulary& m_vocabulary;
    int m_depth = 0;
};

} // namespace

Expression parseFormula(std::string_view text, Vocabulary& vocabulary)
{
    if (std::ssize(text) > maxFormulaLength) {
        throw Error("A formula may have {} characters, and this one has {}.", maxFormulaLength,
                    text.size());
    }
    return Parser(text, vocabulary).whole();
}

} // namespace vitrine
