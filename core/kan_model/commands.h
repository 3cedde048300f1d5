#pragma once

#include "core/kan/edits.h"
#include "core/run/command.h"
#include "core/storage/json_by_name.h"

/// The edits of a KAN as commands. docs/command-line.md lists their script forms.
namespace vitrine {

VITRINE_JSON_BY_NAME(PrunedParts, prunedPartsNames)
VITRINE_COMMAND_ARGUMENTS(RemoveEdge, layer, input, output)
VITRINE_COMMAND_ARGUMENTS(RemoveNode, layer, node)
VITRINE_COMMAND_ARGUMENTS(Prune, threshold, parts)
VITRINE_COMMAND_ARGUMENTS(FixEdge, layer, input, output, function)
VITRINE_COMMAND_ARGUMENTS(UnfixEdge, layer, input, output)
VITRINE_COMMAND_ARGUMENTS(SnapAll, functions, library)
VITRINE_COMMAND_ARGUMENTS(Refine, grid)
VITRINE_COMMAND_ARGUMENTS(AddNode, layer, product, count)

/// Nothing for any other command.
std::optional<KanEdit> kanEditIn(const Command& command);

/// Replaces a table's network with one of symbolic edges that computes a formula of its inputs.
struct UseFormula {
    static constexpr auto verb = "use-formula";
    std::string formula;
};
VITRINE_COMMAND_ARGUMENTS(UseFormula, formula)

/// Replaces a table's snapped network with that of a shorter formula, if one fits as well.
struct Simplify {
    static constexpr auto verb = "simplify";
};

} // namespace vitrine
