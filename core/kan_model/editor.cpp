#include "core/kan_model/editor.h"

#include "core/kan_model/commands.h"

namespace vitrine {

std::optional<EditedNetwork> editNetwork(const KanModel& model, const ModelSetup& setup,
                                         const Command& command, const Progress& progress)
{
    const auto edit = command.asOneOf<RemoveEdge, RemoveNode, Prune, FixEdge, UnfixEdge, SnapAll,
                                      Refit, Refine, UpdateGrids, AddNode, AddLayer>();
    if (!edit) {
        return std::nullopt;
    }
    return editNetwork(model, *edit, {setup.seed, setup.settings.number("grid_evenness")},
                       progress);
}

} // namespace vitrine
