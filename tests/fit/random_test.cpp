#include "core/base/random.h"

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
