#include "tests/support/every_preset.h"

#include "core/alignment/features.h"
#include "core/catalogue/presets.h"
#include "tests/support/judgements.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"

#include <QTest>

namespace vitrine {

void addRowForEveryPreset()
{
    QTest::addColumn<int>("preset");
    for (int i = 0; i < std::ssize(catalogue().presets()); ++i) {
        const auto& preset = catalogue().presets()[i];
        if (preset.name == "formula") {
            continue; // its steps are bounded by time, and it has no weights
        }
        QTest::addRow("%s on %s", preset.name.c_str(),
                      preset.kind->data == DataKind::Images ? "images" : "a file")
            << i;
    }
}

RunSpec smallRun(int preset, const Path& folder)
{
    const auto& chosen = catalogue().presets().at(preset);
    RunSpec spec{chosen.name, writeShapes(folder / "shapes"), {{"batch", "8"}}, 5};
    const auto file = [&](const char* name, const std::string& text) {
        writeFile(folder / name, text);
        return dataAt((folder / name).string());
    };
    if (chosen.name.starts_with("align")) {
        const auto world = makeJudgedWorld();
        spec.settings["images"] = spec.data.source;
        spec.data = file("judgements.txt", tripletsText(world.triplets));
        if (chosen.name == "align-features") {
            writeFeatures(folder / "features.npy", {world.features});
            spec.settings["features"] = (folder / "features.npy").string();
        }
    } else if (chosen.kind->data == DataKind::Table) {
        spec.data = file("plants.csv", plantsCsv());
    }
    return spec;
}

} // namespace vitrine
