#include "core/table_reading/row_counters.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

/// "patient_no" and "PatientNo." both give patient and no.
std::vector<std::string> wordsOf(const std::string& name)
{
    std::string spaced;
    for (unsigned char previous = ' '; const unsigned char c : name) {
        const bool isLetter =
            c >= 128 || c == '#' || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
        if (previous >= 'a' && previous <= 'z' && c >= 'A' && c <= 'Z') {
            spaced += ' ';
        }
        spaced += isLetter ? static_cast<char>(c) : ' ';
        previous = c;
    }
    spaced = lowerCase(spaced);
    auto words = splitText(spaced, ' ');
    std::erase(words, "");
    return {words.begin(), words.end()};
}

bool isAmong(const std::string& word, std::string_view list)
{
    const auto words = splitText(list, ' ');
    return std::ranges::count(words, word) != 0 ||
           (word.ends_with('s') && std::ranges::count(words, word.substr(0, word.size() - 1)) != 0);
}

bool namesAQuantity(const std::string& word)
{
    return isAmong(word,
                   "year yr month week day doy hour hr minute min second sec ms time date age "
                   "jahr monat tag zeit année annee jour mois temps año dia día mes período "
                   "period quarter step epoch iteration generation cycle lag rank dose depth "
                   "length size count level position distance degree angle channel atomic "
                   "carbon quantum mass temperature temp wavelength frequency harmonic of");
}

bool namesAnIdentifier(const std::vector<std::string>& words)
{
    const auto& last = words.back();
    if (last == "id" || words.front() == "id" || words.front() == "unnamed") {
        return true;
    }
    return std::ranges::none_of(words, namesAQuantity) &&
           (std::ranges::count(splitText("# no nr num number nummer numéro pid uid rowid rownames "
                                         "idx serial seq key code n°",
                                         ' '),
                               last) != 0 ||
            (words.size() == 1 && isAmong(last, "index row")));
}

/// Such a word may also head a measurement, so the values must agree.
bool namesARecord(const std::vector<std::string>& words)
{
    return std::ranges::none_of(words, namesAQuantity) &&
           std::ranges::count(
               splitText("i order sample patient subject participant respondent case "
                         "record obs observation specimen instant entry item index "
                         "run probe",
                         ' '),
               words.back()) != 0;
}

} // namespace

bool numbersTheRows(const Column& column, bool lacksHeading)
{
    if (!column.unit.empty() || std::ranges::any_of(column.values, [](double value) {
            return value != std::round(value) && !std::isnan(value);
        })) {
        return false;
    }
    auto values = column.present();
    const bool rises = std::ranges::is_sorted(values);
    std::ranges::sort(values);
    if (values.empty() || std::ranges::adjacent_find(values) != values.end()) {
        return false;
    }
    const auto words = wordsOf(column.name);
    const auto count = static_cast<double>(values.size());
    const double density = count / (values.back() - values.front() + 1);
    const bool areYears = values.front() >= 1600 && values.back() <= 2200 && density > 0.5;
    if (words.empty() || lacksHeading) {
        return lacksHeading && !areYears;
    }
    if (namesAnIdentifier(words) || (namesARecord(words) && (density > 0.05 || rises))) {
        return true;
    }
    // A lone letter is a variable, and brackets hold a unit.
    const bool isVariable = words.size() == 1 && words.front().size() <= 2;
    if (isVariable || column.name.find_first_of("([/") != std::string::npos ||
        std::ranges::any_of(words, namesAQuantity)) {
        return false;
    }
    const bool fromTheStart = values.front() == 0 || values.front() == 1;
    return fromTheStart && count >= 20 && (density == 1 || (rises && density > 0.8));
}

} // namespace vitrine
