#include "core/table/text_file.h"

#include <unicode/ucnv.h>

#include <array>

namespace vitrine {

void readText(const Path& path, const std::function<bool(std::string&)>& take)
{
    constexpr std::size_t pieceBytes = 1 << 16;
    auto file = openFile(path);
    std::string bytes(pieceBytes, '\0');
    const auto readPiece = [&] { return file.read(bytes.data(), pieceBytes).gcount(); };
    auto count = readPiece();

    UErrorCode status = U_ZERO_ERROR;
    std::int32_t markLength = 0;
    const char* form = ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(count),
                                                   &markLength, &status);
    const icu::LocalUConverterPointer from(ucnv_open(form != nullptr ? form : "UTF-8", &status));
    const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
    std::array<UChar, 1024> pivot{};
    UChar* pivotSource = pivot.data();
    UChar* pivotTarget = pivot.data();

    std::string piece;
    for (const char* source = bytes.data() + markLength;;
         count = readPiece(), source = bytes.data()) {
        piece.resize(3 * pieceBytes + 16);
        char* target = piece.data();
        ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + piece.size(), &source,
                       bytes.data() + count, pivot.begin(), &pivotSource, &pivotTarget, pivot.end(),
                       /*reset=*/0, /*flush=*/file ? 0 : 1, &status);
        piece.resize(target - piece.data());
        if (!take(piece) || !file) {
            return;
        }
    }
}

} // namespace vitrine
