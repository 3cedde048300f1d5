#include "core/features/elapsed_time.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace vitrine {

namespace {

struct TimeUnit {
    const char* name;
    double seconds;
};
constexpr std::array<TimeUnit, 5> timeUnits{{{"years", 365.25 * 86'400},
                                             {"days", 86'400},
                                             {"hours", 3600},
                                             {"minutes", 60},
                                             {"seconds", 1}}};

} // namespace

ElapsedTime ElapsedTime::over(Interval days)
{
    const auto* unit = std::find_if(timeUnits.begin(), timeUnits.end() - 1, [&](TimeUnit u) {
        return days.span() * 86'400 >= 2.999 * u.seconds;
    });
    return {days.low, unit->seconds};
}

double ElapsedTime::at(double days) const
{
    if (origin == 0 && secondsPerUnit == 86'400) {
        return days;
    }
    // Days from 1970 hold a time to a third of a microsecond, so rounding makes it exact.
    return std::round((days - origin) * 86'400e6) / (1e6 * secondsPerUnit);
}

std::string ElapsedTime::unit() const
{
    const auto* found = std::ranges::find(timeUnits, secondsPerUnit, &TimeUnit::seconds);
    const bool from1970 = origin == 0 && secondsPerUnit == 86'400;
    return fmt::format("{} since {}", found != timeUnits.end() ? found->name : "units",
                       from1970 ? "1970-01-01" : dateText(origin));
}

std::string dateText(double days)
{
    const auto milliseconds = std::llround(days * 86'400'000);
    const auto fraction = (milliseconds % 1000 + 1000) % 1000;
    const auto seconds = (milliseconds - fraction) / 1000;
    const auto decimals = fraction != 0 ? fmt::format(".{:03}", fraction) : "";
    if (days >= 0 && days < 31) {
        return fmt::format("{}:{:02}:{:02}{}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                           decimals);
    }
    return milliseconds % 86'400'000 == 0
               ? fmt::format("{:%F}", fmt::gmtime(seconds))
               : fmt::format("{:%F %T}{}", fmt::gmtime(seconds), decimals);
}

} // namespace vitrine
