#pragma once

#include "core/exports/code_dialects.h"
#include "core/exports/spellings.h"
#include "core/features/known_groups.h"

namespace vitrine {

/// A number that both languages read as a double.
std::string realLiteral(double value);

/// What the source files of all models share: the heading, and a function `predict` that reads its
/// arguments as the table's reader does.
class CodeWriter {
public:
    /// `encoding` and `spellings` must outlive this.
    CodeWriter(std::string_view title, const Encoding& encoding, Language language,
               const Spellings& spellings);

    /// Says in the heading that it computes this formula of the features.
    void describe(const Expression& formula);
    /// The code for a feature's value, on the model's scale.
    std::string feature(int index);
    /// Code that is 1 for a row of one of these groups, and otherwise 0.
    std::string isAmong(const KnownGroups& groups);
    /// Adds a statement to `predict`, and returns the name.
    std::string assign(const std::string& name, const std::string& value);
    void addArray(const std::string& name, std::span<const double> values);

    /// `outputs` are in the user's units, or the scores of the classes.
    std::string source(const std::string& helpers, const std::vector<std::string>& outputs) const;

private:
    std::string textArray(const std::string& name, const std::vector<std::string>& texts,
                          std::string (*form)(std::string_view)) const;
    std::string spellingTables() const;
    std::string levelOf(int input);

    const Encoding& m_encoding;
    const Spellings& m_spellings;
    const Dialect& m_dialect;
    std::vector<std::string> m_parameters;
    std::map<int, std::string> m_levels;
    std::string m_heading;
    std::string m_arrays;
    std::string m_body;
};

} // namespace vitrine
