#pragma once

#include "core/storage/files.h"

#include <string>

namespace vitrine {

enum class DataKind { Images, Table };

/// Where a run's data comes from.
struct DataSpec {
    std::string source; ///< the name of a built-in set, or an absolute path
    DataKind kind = DataKind::Images;

    bool operator==(const DataSpec&) const = default;
};

/// What the user typed, as a source that stays valid in any working folder.
DataSpec dataAt(const std::string& typed);

/// A source whose rows are made from a typed formula: see synthesiseTable().
inline bool isFormulaSource(const std::string& source)
{
    return source.starts_with("formula:");
}

/// The source of judgements that are made by a rule: see brightnessTriplets().
constexpr auto syntheticJudgements = "synthetic:brightness";

/// Throws if writing `output` would replace some of the data.
void requireApartFrom(const DataSpec& data, const Path& output);

/// A short name for labels.
std::string sourceTitle(const std::string& source);

} // namespace vitrine
