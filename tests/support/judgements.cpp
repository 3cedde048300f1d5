#include "tests/support/judgements.h"

namespace vitrine {

JudgedWorld makeJudgedWorld()
{
    JudgedWorld world{{90, 8}, {}};
    auto random = randomFor(1, Stream::Data);
    auto& x = world.features;
    std::ranges::generate(x.values, [&] { return std::normal_distribution()(random); });
    const auto keptSimilarity = [&](const Triplet& t) {
        return std::inner_product(x.row(t[0]), x.row(t[0]) + 3, x.row(t[1]), 0.0);
    };
    for (int t = 0; t < 6000; ++t) {
        const auto i = shuffledIndices(x.rows, Random(random()));
        world.triplets.push_back(
            std::ranges::max({Triplet{i[0], i[1], i[2]}, {i[0], i[2], i[1]}, {i[1], i[2], i[0]}},
                             {}, keptSimilarity));
    }
    return world;
}

} // namespace vitrine
