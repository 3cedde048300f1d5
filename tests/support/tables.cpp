#include "tests/support/tables.h"

#include "core/base/error.h"
#include "core/base/random.h"

#include <array>

namespace vitrine {

RunSpec formulaRun(const std::string& formula, const SettingValues& settings, int seed)
{
    return {"kan", dataAt(fmt::format("formula: {}; seed = {}", formula, seed)), settings,
            static_cast<std::uint64_t>(seed)};
}

std::string csvOf(const std::string& header, int rows,
                  const std::function<std::string(int, const Uniform&)>& row)
{
    auto random = randomFor(7, Stream::Data);
    auto text = header + '\n';
    for (int r = 0; r < rows; ++r) {
        text += row(r, [&] { return randomUniform(random); }) + '\n';
    }
    return text;
}

std::string fixture(const std::string& name)
{
    return VITRINE_SOURCE_DIR "/tests/fixtures/" + name;
}

std::string plantsCsv(int rows)
{
    return csvOf(
        "id,light (lux),soil,lambda,height,mass,size", rows, [](int r, const Uniform& uniform) {
            constexpr std::array soils{"clay", R"("say ""loam""??/")", "=砂<b>"};
            const double light = std::pow(10, 1 + 3 * uniform());
            const double water = 4 * uniform() - 2;
            const double height = 10 + std::log(light) + water * water + r % 3 + 0.05 * uniform();
            return fmt::format("{},{},{},{},{},{},{}", r + 1, light, soils.at(r % 3),
                               r % 17 == 5 ? "NA" : fmt::to_string(water), height,
                               3 - water + r % 3, height > 18 ? "tall" : "short");
        });
}

} // namespace vitrine
