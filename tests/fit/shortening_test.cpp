#include "core/formula/parser.h"
#include "core/formula/tidy.h"
#include "core/search/shortening.h"
#include "tests/fit/measured.h"

#include <gtest/gtest.h>

using namespace vitrine;

namespace {

Expression parsed(const std::string& text, const Measurements& data)
{
    Vocabulary vocabulary{data.variables};
    return parseFormula(text, vocabulary);
}

std::string shortenedText(const std::string& text, const Measurements& data)
{
    const auto shorter = shortened(parsed(text, data), data);
    return shorter ? printed(rounded(*shorter, 2), Language::Text, data.variables, 2) : "none";
}

} // namespace

TEST(Shortening, DropsShiftsThatTheRowsDoNotSupport)
{
    const auto data = measured("2.7*x*z", {1, 5}, 300, 0.01, Interval{1, 5});
    EXPECT_EQ(shortenedText("2.69*(x + 0.019)^1.004*(z - 0.0004)^0.997 - 0.026", data), "2.7*x*z");
}

TEST(Shortening, ReplacesAFunctionInDisguise)
{
    const auto data = measured("3.4*exp(-0.6*x^2)", {-2, 2}, 300, 0.01);
    EXPECT_EQ(shortenedText("3.4*exp(12000.5*cos(0.01*x + 0.00002) - 12000.5) + 0.001", data),
              "3.4*exp(-x^2/1.7)");
}

TEST(Shortening, LeavesALawAlone)
{
    const auto data = measured("exp(sin(3*x) + z^2)", {-1, 1}, 300, 0, Interval{-1, 1});
    EXPECT_EQ(shortenedText("exp(sin(3*x) + z^2)", data), "none");
}
