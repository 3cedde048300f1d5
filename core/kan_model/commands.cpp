#include "core/kan_model/commands.h"

namespace vitrine {

std::optional<KanEdit> kanEditIn(const Command& command)
{
    return command.asOneOf<RemoveEdge, RemoveNode, Prune, FixEdge, UnfixEdge, SnapAll, Refit,
                           Refine, UpdateGrids, AddNode, AddLayer>();
}

} // namespace vitrine
