#include "core/base/random.h"
#include "core/features/split.h"
#include "core/kan/network.h"

#include <gtest/gtest.h>

using namespace vitrine;

// Saved runs rebuild their splits and their formula data from these numbers.
TEST(Random, GivesTheSameNumbersUnderEveryStandardLibrary)
{
    EXPECT_EQ(shuffledIndices(9, randomFor(3, Stream::Split)),
              (std::vector{2, 7, 3, 0, 1, 6, 4, 8, 5}));
    EXPECT_EQ(shuffledIndices(10, randomFor(3, Stream::Split)),
              (std::vector{0, 9, 5, 1, 8, 3, 4, 2, 7, 6}));
    auto random = randomFor(3, Stream::Data);
    EXPECT_EQ(randomUniform(random), 0.56209069312701687);
    EXPECT_DOUBLE_EQ(randomNormal(random), 0.1339646435537214);
}

TEST(Random, SplitsATableAlikeUnderEveryStandardLibrary)
{
    // Rows 12 to 15 repeat rows 0 to 3, and the last column makes groups.
    std::vector<Column> table(3);
    for (int r = 0; r < 16; ++r) {
        table[0].values.push_back(r % 12);
        table[1].values.push_back(0.5 * (r % 12));
        table[2].values.push_back(r % 8);
    }
    const auto partsBy = [&](const SplitOptions& options) {
        const auto [train, validation, test] = splitRows(table, options, "table");
        return fmt::format("{} {} {}", train, validation, test);
    };
    EXPECT_EQ(partsBy({.inputs = {0}, .targets = {1}, .testShare = 0.25, .seed = 3}),
              "[1, 13, 12, 7, 0, 4, 2, 14, 5, 8] [11, 6] [10, 9, 3, 15]");
    EXPECT_EQ(partsBy({.inputs = {0}, .targets = {1}, .seed = 3, .fold = 2}),
              "[15, 11, 9, 1, 14, 4, 13, 6, 3, 10, 2] [5] [8, 7, 0, 12]");
    EXPECT_EQ(partsBy({{0}, {1}, 2, SplitOptions::By::Group}),
              "[14, 2, 3, 15, 7, 11, 10, 6] [0, 4, 8, 12] [1, 5, 9, 13]");
}

TEST(Random, StartsANetworkAlikeUnderEveryStandardLibrary)
{
    auto random = randomFor(3, Stream::Weights);
    const auto network = randomNetwork({2, 2, 1}, 1, {}, {-1, 1}, random);
    EXPECT_EQ(network.layers[0].baseScale(0, 0), 0.15436100151887686);
    EXPECT_EQ(network.layers[0].coef.values.back(), -0.030791873673761423);
    EXPECT_EQ(network.layers[1].baseScale(1, 0), 0.55400701505704164);
    EXPECT_EQ(network.layers[1].coef.values.back(), -0.066196299073044376);
}
