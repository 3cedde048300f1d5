#include "core/base/text.h"
#include "core/formula/notation.h"
#include "core/formula/symbols.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace vitrine {
namespace {

using Kind = Notation::Kind;

bool isAsciiWordByte(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

class Printer {
public:
    Printer(Language language, const std::vector<std::string>& names)
        : m_language(language), m_names(names)
    {
    }

    std::string print(const Notation& notation) const
    {
        const auto part = [&](int i) { return print(notation.parts[i]); };
        switch (notation.kind) {
        case Kind::Number:
            return digits(notation.text);
        case Kind::Variable:
            return is(Language::Latex) ? latexName(m_names.at(notation.index))
                                       : m_names.at(notation.index);
        case Kind::Pi:
            return is(Language::Latex) ? "\\pi" : is(Language::C) ? "3.141592653589793" : "pi";
        case Kind::Terms:
        case Kind::Factors:
            return chain(notation);
        case Kind::Negative:
            return "-" + part(0);
        case Kind::Fraction:
            if (is(Language::Latex)) {
                return fmt::format("\\frac{{{}}}{{{}}}", part(0), part(1));
            }
            return (notation.parts[0].kind == Kind::Terms ? inBrackets(part(0)) : part(0)) + "/" +
                   asOperand(notation.parts[1]);
        case Kind::Power:
            if (is(Language::Latex) || is(Language::C)) {
                return fmt::format(fmt::runtime(is(Language::C) ? "pow({}, {})" : "{}^{{{}}}"),
                                   part(0), part(1));
            }
            return part(0) + (is(Language::Text) ? "^" : "**") + asOperand(notation.parts[1]);
        case Kind::Root:
            return is(Language::Latex) ? "\\sqrt{" + part(0) + "}" : "sqrt" + inBrackets(part(0));
        case Kind::Call:
            return functionName(notation.text) +
                   inBrackets(part(0) + (notation.parts.size() > 1 ? ", " + part(1) : ""));
        case Kind::Brackets:
            break;
        }
        return inBrackets(part(0));
    }

private:
    bool is(Language language) const { return m_language == language; }

    std::string inBrackets(const std::string& text) const
    {
        return is(Language::Latex) ? "\\left(" + text + "\\right)" : "(" + text + ")";
    }

    std::string asOperand(const Notation& notation) const
    {
        const auto kind = notation.kind;
        const bool loose = kind == Kind::Terms || kind == Kind::Factors || kind == Kind::Fraction ||
                           kind == Kind::Negative;
        return loose ? inBrackets(print(notation)) : print(notation);
    }

    std::string chain(const Notation& notation) const
    {
        auto text = print(notation.parts.front());
        for (const auto& part : std::span(notation.parts).subspan(1)) {
            if (notation.kind == Kind::Factors) {
                text += (is(Language::Latex) ? " \\, " : "*") + print(part);
            } else {
                text += part.kind == Kind::Negative ? " - " + print(part.parts[0])
                                                    : " + " + print(part);
            }
        }
        return text;
    }

    std::string digits(const std::string& text) const
    {
        const auto exponent = text.find('e');
        if (is(Language::Latex) && exponent != std::string::npos) {
            return fmt::format("{} \\times 10^{{{}}}", text.substr(0, exponent),
                               std::stoi(text.substr(exponent + 1)));
        }
        return is(Language::C) && text.find_first_of(".e") == std::string::npos ? text + ".0"
                                                                                : text;
    }

    std::string functionName(const std::string& name) const
    {
        if (is(Language::Latex)) {
            const bool known = name.size() == 3
                                   ? name != "abs" && name != "erf"
                                   : name != "sign" && name != "step" && name != "arctanh" &&
                                         !name.starts_with("spline");
            return known ? "\\" + name : "\\operatorname{" + name + "}";
        }
        if (is(Language::C)) {
            return name == "abs" || name == "max" || name == "min" ? "f" + name
                   : name.starts_with("arc")                       ? "a" + name.substr(3)
                                                                   : name;
        }
        return name;
    }

    Language m_language;
    const std::vector<std::string>& m_names;
};

bool isReserved(const std::string& word)
{
    static const auto reserved = [] {
        const auto words = splitText("False None True and as assert async await break class "
                                     "continue def del elif else except "
                                     "finally for from global if import in is lambda nonlocal not "
                                     "or pass raise return try while "
                                     "with yield auto bool case char const default do double enum "
                                     "extern false float goto inline int "
                                     "long register restrict short signed sizeof static struct "
                                     "switch true typedef union unsigned void "
                                     "volatile asm typeof linux unix errno NAN INFINITY NULL pi e "
                                     "sqrt pow fabs fmax fmin isnan "
                                     "isfinite strcmp predict",
                                     ' ');
        return std::set<std::string, std::less<>>(words.begin(), words.end());
    }();
    return reserved.contains(word) || findBuiltin(word) || word.starts_with('_') ||
           word.starts_with("M_");
}

} // namespace

std::string printed(const Notation& notation, Language language,
                    const std::vector<std::string>& names)
{
    return Printer(language, names).print(notation);
}

std::string latexName(std::string_view name)
{
    const auto isLetter = [](char c) { return isAsciiWordByte(c) && c > '9' && c != '_'; };
    std::string word(name);
    if (inGreek(word) != word) {
        return '\\' + word;
    }
    if (name.size() == 1 && isLetter(name[0])) {
        return word;
    }
    // Only a letter takes a subscript, so that EC50 stays one word.
    if (const auto [base, subscript] = symbolFor(word);
        !subscript.empty() && (base.size() == 1 || inGreek(base) != base)) {
        return fmt::format("{}_{{{}}}", latexName(base),
                           isLetter(subscript[0]) ? latexName(subscript) : subscript);
    }
    static const std::map<char, std::string_view> spelled{{'\\', "\\textbackslash{}"},
                                                          {'^', "\\textasciicircum{}"},
                                                          {'~', "\\textasciitilde{}"},
                                                          {'<', "\\textless{}"},
                                                          {'>', "\\textgreater{}"},
                                                          {'|', "\\textbar{}"},
                                                          {'\n', " "},
                                                          {'\r', ""}};
    std::string text = std::ranges::all_of(name, isAsciiWordByte) ? "\\mathrm{" : "\\textrm{";
    for (const char c : name) {
        if (spelled.contains(c)) {
            text += spelled.at(c);
        } else {
            text += std::string_view("#$%&_{}").find(c) != std::string::npos ? std::string{'\\', c}
                                                                             : std::string{c};
        }
    }
    return text + "}";
}

std::vector<std::string> quotedNames(std::vector<std::string> names)
{
    for (auto& name : names) {
        const bool word =
            !name.empty() && (name[0] < '0' || name[0] > '9') &&
            std::ranges::all_of(name, [](char c) { return isAsciiWordByte(c) || (c & 0x80) != 0; });
        name = word ? name : fmt::format("`{}`", name);
    }
    return names;
}

std::vector<std::string> identifiersFor(const std::vector<std::string>& names)
{
    const auto cleaned = [](const std::string& name) {
        std::string word;
        for (const char c : name) {
            if (isAsciiWordByte(c) || (!word.empty() && word.back() != '_')) {
                word += isAsciiWordByte(c) ? c : '_';
            }
        }
        if (word != name) {
            word.erase(word.find_last_not_of('_') + 1);
        }
        const bool badStart =
            word.empty() || word[0] <= '9' || word[0] == '_' || word.starts_with("M_");
        return badStart ? "x" + word : isReserved(word) ? word + "_" : word;
    };
    std::vector<std::string> identifiers(names.size());
    std::set<std::string> taken;
    for (const bool unchanged : {true, false}) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto stem = cleaned(names[i]);
            if ((stem == names[i]) != unchanged) {
                continue;
            }
            identifiers[i] = stem;
            for (int n = 2; !taken.insert(identifiers[i]).second; ++n) {
                identifiers[i] = fmt::format("{}_{}", stem, n);
            }
        }
    }
    return identifiers;
}

} // namespace vitrine
