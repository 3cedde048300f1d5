#include "core/exports/code_writer.h"

#include "core/exports/code_export.h"
#include "core/exports/feature_names.h"

#include <fmt/ranges.h>

namespace vitrine {
namespace {

/// A string literal that both languages read alike.
std::string literal(std::string_view text)
{
    std::string quoted = "\"";
    for (const unsigned char c : text) {
        const bool special = c < ' ' || c == '"' || c == '\\' || c == '?' || c == 127;
        quoted += special ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
    }
    return quoted + '"';
}

template <class Values>
std::string listed(const Values& values)
{
    return fmt::to_string(fmt::join(values, ", "));
}

template <class... Arguments>
std::string phrase(const char* pattern, const Arguments&... arguments)
{
    return fmt::format(fmt::runtime(pattern), arguments...);
}

} // namespace

std::string realLiteral(double value)
{
    return fmt::format("{:#}", value);
}

CodeWriter::CodeWriter(std::string_view title, const Encoding& encoding, Language language,
                       const Spellings& spellings)
    : m_encoding(encoding), m_spellings(spellings), m_dialect(dialectOf(language)),
      m_parameters(parameterNames(encoding))
{
    m_heading =
        phrase(m_dialect.comment,
               fmt::format("{}, exported by Vitrine. Pass NaN for a missing number.", title));
    for (std::size_t i = 0; const auto& input : m_encoding.inputs) {
        if (const auto& name = m_parameters[i++]; !input.unit.empty() || name != input.name()) {
            m_heading +=
                phrase(m_dialect.comment,
                       fmt::format("{} is the column {}{}.", name, literal(input.name()),
                                   input.unit.empty() ? "" : ", in " + literal(input.unit)));
        }
    }
}

void CodeWriter::describe(const Expression& formula)
{
    m_heading += phrase(m_dialect.comment,
                        "It computes " + printed(formula, Language::Text,
                                                 identifiersFor(featureNames(m_encoding)), 6));
}

std::string CodeWriter::assign(const std::string& name, const std::string& value)
{
    m_body += phrase(m_dialect.assignment, name, value);
    return name;
}

void CodeWriter::addArray(const std::string& name, std::span<const double> values)
{
    m_arrays += phrase(m_dialect.array, name, listed(values));
}

std::string CodeWriter::textArray(const std::string& name, const std::vector<std::string>& texts,
                                  std::string (*form)(std::string_view)) const
{
    std::string items;
    for (const auto& text : texts) {
        items += literal(form(text)) + ", ";
    }
    return phrase(m_dialect.textArray, name, items);
}

/// The tables by which the helpers read a cell as the table's reader does.
std::string CodeWriter::spellingTables() const
{
    auto text = phrase(m_dialect.array, "_codes", listed(missingValueCodes));
    if (m_levels.empty()) {
        return text;
    }
    text += textArray("_gaps", m_spellings.gapWords, m_spellings.caseless);
    if (m_dialect.language == Language::C) {
        std::vector<std::string> labels;
        for (const auto& [input, name] : m_levels) {
            std::ranges::copy(m_encoding.inputs[input].levels, std::back_inserter(labels));
        }
        std::vector<std::string> forms;
        for (const auto& character : m_spellings.charactersToSpell(labels)) {
            forms.insert(forms.end(), {character, m_spellings.decomposed(character),
                                       m_spellings.caseless(character)});
        }
        text += textArray("_forms", forms, [](std::string_view form) { return std::string(form); });
    }
    return text;
}

/// The variable that holds the index of a category's level.
std::string CodeWriter::levelOf(int input)
{
    const auto [entry, isNew] = m_levels.emplace(input, fmt::format("_level{}", input));
    if (const auto& coding = m_encoding.inputs[input]; isNew) {
        m_arrays +=
            textArray(fmt::format("_levels{}", input), coding.levels, m_spellings.decomposed) +
            textArray(fmt::format("_caseless{}", input), coding.levels, m_spellings.caseless);
        assign(entry->second,
               fmt::format("_level({0}, _levels{1}, _caseless{1}, {2}, {3})", m_parameters[input],
                           input, coding.levels.size(), std::lround(coding.usual)));
    }
    return entry->second;
}

std::string CodeWriter::feature(int index)
{
    const int owner = m_encoding.featureInputs()[index];
    const auto& input = m_encoding.inputs[owner];
    if (input.isCategory()) {
        return fmt::format("({} == {})", levelOf(owner), featureLevel(m_encoding, index));
    }
    const auto style = m_encoding.style.columns.find(input.name());
    const double codesBelow = style != m_encoding.style.columns.end()
                                  ? std::max(style->second.codesBelow, missingValueCodes.back())
                                  : missingValueCodes.back();
    auto value = fmt::format("_given({}, {}, {})", m_parameters[owner], realLiteral(input.usual),
                             realLiteral(codesBelow));
    const auto& axis = input.axis;
    if (axis.logarithmic) {
        value = fmt::format("_log({}, {})", value, realLiteral(input.least()));
    }
    return axis.offset == 0 && axis.scale == 1
               ? value
               : fmt::format("({} - {}) / {}", value, realLiteral(axis.offset),
                             realLiteral(axis.scale));
}

std::string CodeWriter::isAmong(const KnownGroups& groups)
{
    const auto owners = m_encoding.featureInputs();
    const auto first = std::ranges::find(owners, groups.input) - owners.begin();
    const auto group =
        assign(fmt::format("_group{}", groups.input), m_encoding.inputs[groups.input].isCategory()
                                                          ? levelOf(groups.input)
                                                          : feature(static_cast<int>(first)));
    std::string test = "0";
    for (const double value : groups.values) {
        test += fmt::format(" + ({} == {})", group, realLiteral(value));
    }
    return test;
}

std::string CodeWriter::source(const std::string& helpers,
                               const std::vector<std::string>& outputs) const
{
    std::vector<std::string> classes;
    for (const auto& axis : m_encoding.outputAxes()) {
        classes.push_back(literal(axis.name));
    }
    auto declared = m_parameters;
    for (std::size_t i = 0; i < declared.size(); ++i) {
        declared[i] = phrase(m_encoding.inputs[i].isCategory() ? m_dialect.textParameter
                                                               : m_dialect.numberParameter,
                             declared[i]);
    }
    const char* form = m_encoding.classifies() ? m_dialect.classOutput
                       : outputs.size() > 1    ? m_dialect.severalOutputs
                                               : m_dialect.oneOutput;
    return m_heading + m_dialect.preamble + "\n" + spellingTables() + m_dialect.basicHelpers +
           (m_levels.empty() ? "" : m_dialect.levelHelper) + helpers + "\n" +
           (m_arrays.empty() ? "" : m_arrays + "\n") +
           phrase(form, listed(declared), m_body, listed(outputs), outputs.size(), listed(classes));
}

} // namespace vitrine
