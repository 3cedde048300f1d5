#pragma once

#include <span>
#include <string>
#include <vector>

namespace vitrine {

/// How a table's reader matches labels and gaps, for exported code to do the same. That takes
/// Unicode's tables, which this library does not have.
struct Spellings {
    std::vector<std::string> gapWords;
    /// Each accent after its letter, and the same with the letter case folded.
    std::string (*decomposed)(std::string_view) = nullptr;
    std::string (*caseless)(std::string_view) = nullptr;
    /// The characters beyond ASCII that another spelling of these labels could have.
    std::vector<std::string> (*charactersToSpell)(std::span<const std::string>) = nullptr;
};

} // namespace vitrine
