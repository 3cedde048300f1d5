#include "core/table_kan/shape_search.h"

namespace vitrine {

void ShapeSearch::plan(int features, int outputs, int rows, int parametersPerEdge, bool classifies)
{
    // A step costs about rows · outputs · parameters², and the members' width keeps that in bounds.
    const double observations = 1.0 * rows * outputs;
    const double affordable = std::min({400.0, std::sqrt(4e8 / observations), observations});
    const int widest =
        std::clamp(static_cast<int>(affordable / (parametersPerEdge * (features + outputs))), 2, 6);
    if (classifies) {
        widths = {std::clamp(outputs + 1, 3, 8)};
        return;
    }
    widths = {outputs};
    if (features <= 4) {
        widths.push_back(outputs + 1);
    }
    members = observations > 4000 || features > 20 ? 3 : 8;
    widths.insert(widths.end(), members, std::max(widest, outputs + 1));
}

ShapeSearch::Move ShapeSearch::next(double unexplained, int intervals, int rows)
{
    constexpr double nearlyExact = 1e-3;
    constexpr int finestGrid = 40;
    constexpr int rowsPerInterval = 10;
    const bool refining = lossBeforeRefining > 0;
    const int patience = widths.size() > 1 && unexplained > nearlyExact ? 40 : 120;
    if (!memory.hasConverged() && memory.steps < patience) {
        return Move::Continue;
    }
    if (unexplained > nearlyExact && !refining && current + 1 < std::ssize(widths)) {
        return Move::StartNext;
    }
    const bool pays =
        unexplained < (refining ? lossBeforeRefining / 4 : nearlyExact) && unexplained > 1e-22;
    if (unexplained <= nearlyExact) {
        members = 0;
    }
    if (mayRefine && pays && 2 * intervals <= std::min(finestGrid, rows / rowsPerInterval)) {
        lossBeforeRefining = unexplained;
        memory.steps = memory.stalls = 0;
        return Move::Refine;
    }
    return Move::Stop;
}

void ShapeSearch::startNext()
{
    ++current;
    memory = {};
}

} // namespace vitrine
