#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

std::string_view trimmed(std::string_view text);

/// ASCII letters in lower case; other bytes unchanged.
std::string lowerCase(std::string_view text);

/// The trimmed pieces between separators.
std::vector<std::string_view> splitText(std::string_view text, char separator);

/// The finite number that all of `text` spells, in any locale.
std::optional<double> parseNumber(std::string_view text);

/// "1 row" or "2 rows"
std::string counted(std::size_t count, std::string_view noun);

/// The index of `text`, or failing that of the same text in another letter case; otherwise -1.
int findText(const std::vector<std::string>& texts, std::string_view text);

} // namespace vitrine
