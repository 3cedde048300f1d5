#pragma once

#include "core/search/findings.h"
#include "core/storage/json.h"

/// Formulas in a run file; docs/formats.md has the form. What is not finite is stored as null.
namespace vitrine {

/// Without the variables and the target, which the run's encoding gives.
Json findingsToJson(const Findings& findings);
/// Throws unless they are well-formed formulas of these variables.
Findings findingsFromJson(const Json& json, std::vector<std::string> variables, std::string target);

Json scoreToJson(const HeldOutScore& score);
HeldOutScore scoreFromJson(const Json& json);

} // namespace vitrine
