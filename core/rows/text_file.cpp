#include "core/rows/text_file.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

namespace vitrine {
namespace {

/// Counts lines that end in LF, CR LF or CR.
class LineCounter {
public:
    void add(std::string_view text)
    {
        for (auto feed = text.find('\n'); feed != text.npos; feed = text.find('\n', feed + 1)) {
            ++m_feeds;
        }
        m_returns += m_feeds == 0 ? std::ranges::count(text, '\r') : 0;
    }
    std::int64_t line() const { return 1 + (m_feeds > 0 ? m_feeds : m_returns); }

private:
    std::int64_t m_feeds = 0;
    std::int64_t m_returns = 0;
};

} // namespace

void readText(const Path& path, const std::string& encoding,
              const std::function<bool(std::string&)>& take)
{
    constexpr std::size_t pieceBytes = 1 << 16;
    auto file = openFile(path);
    std::string bytes(pieceBytes, '\0');
    const auto readPiece = [&] { return file.read(bytes.data(), pieceBytes).gcount(); };
    auto count = readPiece();

    UErrorCode status = U_ZERO_ERROR;
    std::int32_t markLength = 0;
    const char* marked = ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(count),
                                                     &markLength, &status);
    const std::string name = marked != nullptr ? marked : encoding.empty() ? "utf-8" : encoding;
    const icu::LocalUConverterPointer from(ucnv_open(name.c_str(), &status));
    const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    if (U_FAILURE(status) != 0) {
        throw InvalidText(R"(There is no encoding "{}". Usual ones are utf-8, windows-1252, )"
                          "macintosh, shift_jis and gb18030.",
                          name);
    }
    std::array<UChar, 1024> pivot{};
    UChar* pivotSource = pivot.data();
    UChar* pivotTarget = pivot.data();

    std::string piece;
    LineCounter lines;
    for (const char* source = bytes.data() + markLength;;
         count = readPiece(), source = bytes.data()) {
        piece.resize(4 * pieceBytes);
        char* target = piece.data();
        ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + piece.size(), &source,
                       bytes.data() + count, pivot.begin(), &pivotSource, &pivotTarget, pivot.end(),
                       /*reset=*/0, /*flush=*/file ? 0 : 1, &status);
        piece.resize(target - piece.data());
        const auto zero = piece.find('\0');
        lines.add(std::string_view(piece).substr(0, zero));
        if (U_FAILURE(status) != 0 || zero != piece.npos) {
            throw InvalidText("Line {} of {} is not {} text. {}", lines.line(), path.string(), name,
                              marked != nullptr  ? "The file is damaged there."
                              : encoding.empty() ? "Save the file as UTF-8."
                                                 : "If it is a table, set encoding to the one that "
                                                   "it was saved in, such as windows-1252.");
        }
        if (!take(piece) || !file) {
            return;
        }
    }
}

} // namespace vitrine
