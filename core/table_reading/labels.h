#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

/// The text of categories and names: when two spellings are the same.
namespace vitrine {

/// Each accent joined to its letter (NFC), and without spaces around it, no-break ones included.
std::string composed(std::string_view text);
/// Each accent after its letter (NFD).
std::string decomposed(std::string_view text);
/// Decomposed, with its letter case folded.
std::string caseless(std::string_view text);

/// The characters beyond ASCII that another spelling of these labels could have. C has no Unicode
/// tables, so exported code carries the forms of these.
std::vector<std::string> charactersToSpell(std::span<const std::string> labels);

/// Whether a word that often marks a gap is a label in a column with these others: Na among
/// elements, NA among countries' codes, - beside +, and None beside anything but True and False.
bool isLabelAmong(std::string_view gapWord, std::span<const std::string> others);

/// Finds a label by its spelling or, failing that, in any letter case.
class LabelIndex {
public:
    explicit LabelIndex(std::span<const std::string> labels);

    /// -1 if there is none.
    int find(std::string_view text) const;

private:
    std::unordered_map<std::string, int> m_exact;
    std::unordered_map<std::string, int> m_caseless;
};

} // namespace vitrine
