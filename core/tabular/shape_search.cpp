#include "core/tabular/shape_search.h"

namespace vitrine {

static double knob(const char* name, double usual)
{
    const char* v = std::getenv(name);
    return v ? std::atof(v) : usual;
}

ShapeSearch::Move ShapeSearch::next(double unexplained, int intervals, int rows)
{
    constexpr double nearlyExact = 2e-3;
    constexpr int finestGrid = 40;
    constexpr int rowsPerInterval = 10;
    const bool refining = lossBeforeRefining > 0;
    const int patience = refining ? 25 : widthsLeft.empty() ? knob("K_STEPS", 120) : 40;
    if (!memory.hasConverged() && memory.steps < patience) {
        return {};
    }
    if (unexplained > nearlyExact && !widthsLeft.empty() && !refining) {
        const int width = widthsLeft.front();
        widthsLeft.erase(widthsLeft.begin());
        memory = {};
        return {Move::Widen, width};
    }
    const bool pays =
        unexplained < (refining ? lossBeforeRefining / 4 : nearlyExact) && unexplained > 1e-22;
    if (mayRefine && pays && 2 * intervals <= std::min(finestGrid, rows / rowsPerInterval)) {
        lossBeforeRefining = unexplained;
        memory.steps = memory.stalls = 0;
        return {Move::Refine, 2 * intervals};
    }
    return {Move::Stop};
}

std::vector<int> widthsToTry(int features, int outputs, int rows, int parametersPerEdge,
                             bool classifies)
{
    // A step costs about rows · outputs · parameters², and the widest network keeps that in bounds.
    const double affordable = std::min(knob("K_P", 520), std::sqrt(6e8 / (1.0 * rows * outputs)));
    const double width =
        std::min(affordable, 1.0 * rows * outputs) / (parametersPerEdge * (features + outputs));
    const int widest =
        std::max(std::min(outputs, 8),
                 std::clamp(static_cast<int>(width), 2, static_cast<int>(knob("K_W", 10))));
    if (classifies) {
        return {std::min(widest, outputs + 1)};
    }
    std::vector widths{std::min(outputs, widest)};
    for (const int next : {features <= 4 ? outputs + 1 : 0, widest}) {
        widths.insert(widths.end(), next > widths.back() ? 1 : 0, next);
    }
    return widths;
}

} // namespace vitrine
