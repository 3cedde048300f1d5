#include "core/search/shortlist.h"

#include "core/search/form_fit.h"

#include <fmt/ranges.h>

#include <algorithm>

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
    std::vector<const Finalist*> chosen;
    for (const auto* finalist : all) {
        const auto* smaller = chosen.empty() ? nullptr : chosen.back();
        // Up to the best, each must have a shorter description than the last. Past it, a closer fit
        // is most likely one to the noise.
        constexpr double mostExtraLength = 12;
        const bool isWorthItsSize =
            smaller == nullptr ||
            (smaller->size < finalist->size && finalist->loss + exactLoss < 0.8 * smaller->loss &&
             finalist->length < std::max(smaller->length, leader->length + mostExtraLength));
        if (finalist == leader || isWorthItsSize) {
            chosen.push_back(finalist);
        }
    }
    return chosen;
}

} // namespace vitrine
