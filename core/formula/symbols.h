#pragma once

#include <string>

/// Names as they are typeset, in the window and in LaTeX.
namespace vitrine {

struct Symbol {
    std::string base;
    std::string subscript = {};

    bool operator==(const Symbol&) const = default;
};

/// x0, EC50, Vmax and k_off have subscripts.
Symbol symbolFor(const std::string& name);

/// "σ" for "sigma". Any other word stays as it is.
std::string inGreek(const std::string& word);

} // namespace vitrine
