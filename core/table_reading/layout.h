#pragma once

#include "core/base/error.h"
#include "core/table_reading/body.h"

#include <optional>

namespace vitrine {

/// The user must point out the header and the first row.
class UnclearLayout : public Error {
public:
    using Error::Error;
};

UnclearLayout twoTables(const std::string& name, int line, int otherLine);

/// Where the table lies among a file's rows.
struct Layout {
    Body body;
    std::vector<std::string> names = {}; ///< one for each column; empty where there is none
    std::vector<std::string> units = {}; ///< likewise
    std::vector<Row> heading = {};       ///< the header, and the rows that annotate it
    std::vector<Row> sample = {};        ///< of the data
    int headerLine = 0;                  ///< 0 if there is none
    int firstLine = 1;                   ///< of the data
    std::vector<std::string> notes = {};
};

struct LayoutHints {
    std::optional<int> headerLine; ///< 0 if there is none
    std::optional<int> firstLine;
    std::vector<std::string> names; ///< that the header is expected to have
    bool mayBeEmpty = false;

    /// The lines above this one are of no interest.
    int fromLine() const
    {
        return headerLine == 0 ? firstLine.value_or(1) : headerLine.value_or(1);
    }
};

/// `rows` is a sample from hints.fromLine(), and `name` names the file in errors.
Layout findLayout(const std::vector<Row>& rows, char separator, const LayoutHints& hints,
                  const std::string& name);

} // namespace vitrine
