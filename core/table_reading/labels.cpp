#include "core/table_reading/labels.h"

#include "core/base/text.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>

namespace vitrine {
namespace {

bool isAscii(std::string_view text)
{
    return std::ranges::all_of(text, [](unsigned char c) { return c < 128; });
}

icu::UnicodeString normalised(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&))
{
    UErrorCode status = U_ZERO_ERROR;
    return form(status)->normalize(icu::UnicodeString::fromUTF8(text), status);
}

std::string utf8(const icu::UnicodeString& text)
{
    std::string bytes;
    return text.toUTF8String(bytes);
}

bool isCapital(char c)
{
    return c >= 'A' && c <= 'Z';
}

bool isOnlySigns(std::string_view text)
{
    return text == "±" || text == "−" || text.find_first_not_of("+-/*?=<>~ ") == text.npos;
}

} // namespace

std::string composed(std::string_view text)
{
    if (isAscii(text)) {
        return std::string(trimmed(text));
    }
    const auto whole = normalised(text, icu::Normalizer2::getNFCInstance);
    std::int32_t first = 0;
    std::int32_t end = whole.length();
    while (first < end && u_isUWhiteSpace(whole[first]) != 0) {
        ++first;
    }
    while (first < end && u_isUWhiteSpace(whole[end - 1]) != 0) {
        --end;
    }
    return utf8(whole.tempSubStringBetween(first, end));
}

std::string decomposed(std::string_view text)
{
    return isAscii(text) ? std::string(text)
                         : utf8(normalised(text, icu::Normalizer2::getNFDInstance));
}

std::string caseless(std::string_view text)
{
    return isAscii(text) ? lowerCase(text)
                         : utf8(normalised(text, icu::Normalizer2::getNFDInstance).foldCase());
}

std::vector<std::string> charactersToSpell(std::span<const std::string> labels)
{
    std::string all;
    for (const auto& label : labels) {
        all += caseless(label) + '\n';
    }
    std::vector<std::string> found;
    constexpr UChar32 lastLetter = 0x1e9ff;
    for (UChar32 c = 128; c <= lastLetter; ++c) {
        if (u_hasBinaryProperty(c, UCHAR_NFD_INERT) != 0 &&
            u_hasBinaryProperty(c, UCHAR_CHANGES_WHEN_CASEFOLDED) == 0) {
            continue;
        }
        const auto character = utf8(icu::UnicodeString(c));
        if (const auto plain = caseless(character);
            plain != character && all.find(plain) != std::string::npos) {
            found.push_back(character);
        }
    }
    return found;
}

bool isLabelAmong(std::string_view gapWord, std::span<const std::string> others)
{
    const auto word = lowerCase(gapWord);
    if (word == "none") {
        return std::ranges::any_of(others, [](const std::string& other) {
            return lowerCase(other) != "true" && lowerCase(other) != "false";
        });
    }
    if (word == "-" || word == "--" || word == "–" || word == "?") {
        return std::ranges::any_of(others, isOnlySigns);
    }
    if (gapWord == "NA") {
        return others.size() > 1 && std::ranges::all_of(others, [](const std::string& other) {
                   return other.size() == 2 && std::ranges::all_of(other, isCapital);
               });
    }
    // A program writes NA or NaN, and a hurried hand writes na. A capital marks a name.
    return (gapWord == "Na" || gapWord == "Nan") &&
           std::ranges::any_of(others, [&](const std::string& other) {
               return other.size() <= gapWord.size() && isCapital(other[0]) && other != "No";
           });
}

LabelIndex::LabelIndex(std::span<const std::string> labels)
{
    for (int i = 0; i < std::ssize(labels); ++i) {
        const auto label = composed(labels[i]);
        m_exact.emplace(label, i);
        m_caseless.emplace(caseless(label), i);
    }
}

int LabelIndex::find(std::string_view text) const
{
    const auto label = composed(text);
    if (const auto exact = m_exact.find(label); exact != m_exact.end()) {
        return exact->second;
    }
    const auto found = m_caseless.find(caseless(label));
    return found == m_caseless.end() ? -1 : found->second;
}

} // namespace vitrine
