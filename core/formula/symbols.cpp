#include "core/formula/symbols.h"

#include <algorithm>
#include <map>
#include <regex>

namespace vitrine {

Symbol symbolFor(const std::string& name)
{
    constexpr std::size_t longestSymbol = 40;
    static const std::regex numbered(R"(([A-Za-z]+)_?(\d+(?:_\d+)?))");
    static const std::regex underscored("([A-Za-z]+)_([A-Za-z0-9]+)");
    static const std::regex customary("[A-Za-z](max|min)|[Kk][adeim]|fc");
    if (name.size() > longestSymbol) {
        return {name};
    }
    std::smatch parts;
    if (std::regex_match(name, parts, numbered)) {
        auto subscript = parts.str(2);
        std::ranges::replace(subscript, '_', ',');
        return {parts[1], subscript};
    }
    // body_mass is two words, not a symbol.
    if (std::regex_match(name, parts, underscored) &&
        (parts.length(1) == 1 || inGreek(parts[1]) != parts.str(1))) {
        return {parts[1], parts[2]};
    }
    return std::regex_match(name, customary) ? Symbol{name.substr(0, 1), name.substr(1)}
                                             : Symbol{name};
}

std::string inGreek(const std::string& word)
{
    // Those that LaTeX has, since the others look like Latin letters.
    static const std::map<std::string, std::string> letters{
        {"alpha", "α"},   {"beta", "β"},   {"gamma", "γ"}, {"delta", "δ"},   {"epsilon", "ε"},
        {"zeta", "ζ"},    {"eta", "η"},    {"theta", "θ"}, {"iota", "ι"},    {"kappa", "κ"},
        {"lambda", "λ"},  {"mu", "μ"},     {"nu", "ν"},    {"xi", "ξ"},      {"pi", "π"},
        {"rho", "ρ"},     {"sigma", "σ"},  {"tau", "τ"},   {"upsilon", "υ"}, {"phi", "φ"},
        {"chi", "χ"},     {"psi", "ψ"},    {"omega", "ω"}, {"Gamma", "Γ"},   {"Delta", "Δ"},
        {"Theta", "Θ"},   {"Lambda", "Λ"}, {"Xi", "Ξ"},    {"Pi", "Π"},      {"Sigma", "Σ"},
        {"Upsilon", "Υ"}, {"Phi", "Φ"},    {"Psi", "Ψ"},   {"Omega", "Ω"}};
    const auto found = letters.find(word);
    return found != letters.end() ? found->second : word;
}

} // namespace vitrine
