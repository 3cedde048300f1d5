// The part of AlignmentModel that the window's views ask for.

#include "core/alignment/alignment_model.h"

namespace vitrine {
namespace {

/// [items, features] → [items, 2], by subspace iteration. Its start is fixed, so that the picture
/// does not flip from one step to the next.
Matrix principalPlane(const Tensor& features)
{
    const auto x = (features - features.mean(0)).to(at::kDouble);
    auto axes =
        at::randn({2, x.size(1)}, torchGenerator(randomFor(0, Stream::Preview)), x.options());
    for (int i = 0; i < 40; ++i) {
        axes = axes.mm(x.t()).mm(x);
        axes[0].div_(axes[0].norm() + 1e-300);
        axes[1].sub_(axes[0] * axes[0].dot(axes[1]));
        axes[1].div_(axes[1].norm() + 1e-300);
    }
    return toMatrix(x.mm(axes.t()));
}

} // namespace

Item AlignmentModel::describe(int item) const
{
    Item described{item, fmt::format("item {}", item)};
    const auto* set = m_parts.pictures ? m_parts.pictures.get() : representation().images();
    if (set != nullptr && item < set->itemCount()) {
        described.image = set->items({&item, 1});
        described.name =
            fmt::format("{} (#{})", set->facts.classes[described.image.labels[0]], item);
    }
    if (item < std::ssize(m_parts.names)) {
        described.name = m_parts.names[item];
    }
    return described;
}

ItemMap AlignmentModel::map() const
{
    const std::size_t shown = std::min<std::size_t>(m_used.size(), 2000);
    std::vector<int> items;
    ItemMap map;
    for (std::size_t i = 0; i < shown; ++i) {
        items.push_back(m_used[i * m_used.size() / shown]);
        map.items.push_back(describe(items.back()));
    }
    map.before = principalPlane(rows(items, When::Before));
    map.after = principalPlane(rows(items, When::Now));
    return map;
}

Neighbours AlignmentModel::neighbours(int item) const
{
    item = std::ranges::binary_search(m_used, item) ? item : m_used.front();
    auto others = m_used;
    std::erase(others, item);
    const auto nearest = [&](When when) {
        const auto cosines = at::cosine_similarity(rows(others, when), rows({&item, 1}, when));
        const auto best = std::get<1>(cosines.topk(std::min<std::int64_t>(10, cosines.numel())));
        std::vector<Item> found;
        for (const double place : toValues(best)) {
            found.push_back(describe(others[std::lround(place)]));
        }
        return found;
    };
    return {describe(item), nearest(When::Before), nearest(When::Now)};
}

std::vector<Disagreement> AlignmentModel::disagreements() const
{
    constexpr std::size_t most = 50;
    const auto& test = m_parts.judgements.test;
    const auto logits = similarities(test, When::Now) * m_logTemperature.exp().item<double>();
    const auto chances = toMatrix(logits.to(at::kDouble).softmax(1));
    auto order = allIndices(chances.rows);
    std::ranges::stable_sort(order, {}, [&](int t) { return chances(t, 0); });

    std::vector<Disagreement> found;
    Triplets seen;
    for (const int t : order) {
        const auto [a, b, odd] = test[t];
        const Triplet key{std::min(a, b), std::max(a, b), odd};
        const bool agrees = chances(t, 0) > std::max(chances(t, 1), chances(t, 2));
        if (found.size() < most && !agrees && std::ranges::count(seen, key) == 0) {
            seen.push_back(key);
            found.push_back({{describe(a), describe(b), describe(odd)},
                             chances(t, 1) > chances(t, 2) ? 1 : 0,
                             chances(t, 0)});
        }
    }
    return found;
}

Features AlignmentModel::features() const
{
    const int count = representation().itemCount();
    requireMemory(32.0 * count * rows({m_used.data(), 1}, When::Now).size(1),
                  "Exporting these features");
    auto names = m_parts.names;
    names.resize(names.empty() ? 0 : count);
    return {toMatrix(rows(allIndices(count), When::Now)), names};
}

} // namespace vitrine
