#include "core/storage/csv.h"

#include "core/base/text.h"

#include <algorithm>

namespace vitrine {

std::string csvCell(std::string_view text)
{
    std::string number(text);
    std::ranges::replace(number, ',', '.');
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0 && !parseNumber(number) &&
                                  text.find_first_not_of("+-") != std::string::npos;
    std::string cell = looksLikeFormula ? "'" : "";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

} // namespace vitrine
