#include "core/search/shortlist.h"

#include "core/search/form_fit.h"

#include <fmt/ranges.h>

namespace vitrine {
namespace {

std::string structureOf(const Expression& node, const Formula& formula)
{
    if (node.is(Expression::Kind::Constant)) {
        return '?' + formula.constants[node.index].level;
    }
    std::vector<std::string> parts(node.operands.size());
    std::ranges::transform(node.operands, parts.begin(),
                           [&](auto& part) { return structureOf(part, formula); });
    if (!node.is(Expression::Kind::Power)) {
        std::ranges::sort(parts);
    }
    return fmt::format("{}.{}.{}({})", static_cast<int>(node.kind), node.index, node.value,
                       fmt::join(parts, ","));
}

} // namespace

std::string Shortlist::keyOf(const Formula& formula)
{
    return structureOf(formula.outline, formula);
}

void Shortlist::offer(Finalist finalist)
{
    if (std::isinf(finalist.length) || (m_maxSize > 0 && finalist.size > m_maxSize)) {
        return;
    }
    auto& entry = m_finalists[keyOf(finalist.formula)];
    if (finalist.length < entry.length) {
        entry = std::move(finalist);
    }
}

std::vector<const Finalist*> Shortlist::ranked() const
{
    std::vector<const Finalist*> all;
    all.reserve(m_finalists.size());
    for (const auto& [key, finalist] : m_finalists) {
        all.push_back(&finalist);
    }
    std::ranges::stable_sort(all, {}, &Finalist::length);
    return all;
}

std::vector<const Finalist*> Shortlist::front() const
{
    auto all = ranked();
    const auto* leader = all.front();
    std::ranges::stable_sort(all, {}, &Finalist::size);
    // Past the best, a closer fit is most likely one to the noise.
    constexpr double mostExtraLength = 12;
    std::vector<const Finalist*> chosen;
    double lowest = INFINITY;
    for (const auto* finalist : all) {
        const bool isBestOfSize = chosen.empty() || chosen.back()->size < finalist->size;
        const bool isOverfitted =
            finalist->loss < leader->loss && finalist->length > leader->length + mostExtraLength;
        if (finalist == leader ||
            (isBestOfSize && !isOverfitted && finalist->loss + exactLoss < 0.9 * lowest)) {
            chosen.push_back(finalist);
            lowest = std::min(lowest, finalist->loss + exactLoss);
        }
    }
    return chosen;
}

} // namespace vitrine
