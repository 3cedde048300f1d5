#include "core/alignment/aligned_items.h"
#include "core/base/indices.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/generation.h"
#include "core/run/run.h"
#include "tests/support/judgements.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

#include <QImage>

using namespace vitrine;

namespace {

/// Another value for each setting that is neither a flag nor a choice.
const SettingValues otherValues{{"epochs", "2"},
                                {"steps", "77"},
                                {"lr", "0.0001"},
                                {"hidden", "3"},
                                {"batch", "3"},
                                {"image_size", "23"},
                                {"lambda", "0.5"},
                                {"grid", "3"},
                                {"order", "2"},
                                {"products", "1"},
                                {"grid_update_every", "2"},
                                {"grid_evenness", "0.5"},
                                {"grid_range", "-2,2"},
                                {"lambda_l1", "3"},
                                {"lambda_entropy", "5"},
                                {"lambda_coef", "1"},
                                {"lambda_coefdiff", "1"},
                                {"small_magnitude", "0.1"},
                                {"small_factor", "9"},
                                {"timesteps", "50"},
                                {"beta_start", "0.01"},
                                {"beta_end", "0.05"},
                                {"betas", "0.01,0.05"},
                                {"heads", "2"},
                                {"context_tokens", "2"},
                                {"norm_groups", "2"},
                                {"channels", "8"},
                                {"attention_levels", "2"},
                                {"label_dropout", "0.9"},
                                {"muon_lr", "0.5"},
                                {"adam_beta2", "0.5"},
                                {"average", "0.01"},
                                {"sample_steps", "2"},
                                {"guidance", "5"},
                                {"anchor", "100"},
                                {"dimensions", "3"},
                                {"classes_weight", "0.1"}};

/// What must hold for a setting to have anything to act on.
const std::map<std::string, SettingValues> needs{
    {"lambda_l1", {{"lambda", "0.1"}}},
    {"lambda_entropy", {{"lambda", "0.1"}}},
    {"lambda_coef", {{"lambda", "0.1"}}},
    {"lambda_coefdiff", {{"lambda", "0.1"}}},
    {"small_magnitude", {{"lambda", "0.1"}, {"small_factor", "5"}}},
    {"small_factor", {{"lambda", "0.1"}, {"small_magnitude", "0.1"}}},
    {"grid_evenness", {{"grid_update_every", "2"}}},
    {"tails", {{"grid_range", "-0.01,0.01"}}},
    {"beta_start", {{"schedule", "linear"}}},
    {"beta_end", {{"schedule", "linear"}}},
    {"betas", {{"schedule", "custom"}}},
    {"heads", {{"attention", "linear"}}},
    {"attention_levels", {{"attention", "linear"}}},
    {"context_tokens", {{"attention", "transformer"}}},
    {"norm_groups", {{"attention", "transformer"}}},
    {"guidance", {{"label_dropout", "0.5"}}},
    {"clip", {{"prediction", "noise"}}},
    {"variance", {{"sampler", "ddpm"}}}};

/// What a user gets from a run. It holds no setting, and none of the optimiser's state.
struct Result {
    Arrays weights;
    std::int64_t plannedSteps = 0;
    Array samples = {};
    std::string firstName = {};
    std::vector<std::uint8_t> firstPicture = {};

    bool operator==(const Result&) const = default;
};

Result resultOf(Run& run)
{
    run.apply(Plan());
    run.apply(Train{3});
    Result result{run.state(Contents::WeightsOnly).model.arrays, run.record().stretch.length};
    if (const auto* generator = run.find<ImageGenerator>()) {
        result.samples = generator->generate(generator->quickRequest(1))->finish().back().exact;
    }
    if (const auto* aligned = run.find<AlignedItems>()) {
        const auto item = aligned->neighbours(0).item;
        result.firstName = item.name;
        result.firstPicture = item.image.pixels;
    }
    return result;
}

/// A live setting is changed in a run that exists, so that this way of setting it is tried too.
Result resultWith(RunSpec spec, const SettingSpec& setting, const std::string& value)
{
    const bool live = setting.has(SettingSpec::Live);
    if (!live) {
        spec.settings[setting.key] = value;
    }
    Run run(catalogue(), spec);
    if (live) {
        run.apply(ChangeSetting{setting.key, value});
    }
    return resultOf(run);
}

Result resultOf(const RunSpec& spec)
{
    Run run(catalogue(), spec);
    return resultOf(run);
}

} // namespace

class ImageSettingsTest : public Suite {
    Q_OBJECT

    /// As picture files, since only those have a size to choose. One for each judged item.
    std::string writePictures(const std::string& folder) const
    {
        const auto images = makeShapes(90, 1, 24);
        for (int i = 0; i < images.count(); ++i) {
            const auto file = write(fmt::format("{}/{}/{}.png", folder, images.labels[i], i), "");
            QImage(images.image(i).data(), 24, 24, QImage::Format_Grayscale8).save(file.c_str());
        }
        return path(folder);
    }

    /// `others` gets another file for each setting that names one.
    RunSpec alignmentRun(const std::string& preset, SettingValues& others) const
    {
        auto world = makeJudgedWorld();
        world.triplets.resize(600);
        RunSpec spec{preset, dataAt(write("judged.txt", tripletsText(world.triplets)))};
        others["test"] = write("test.txt", "0 1 2\n3 4 5\n");
        others["images"] = writePictures("pictures");
        others["names"] =
            write("names.txt", fmt::format("thing {}", fmt::join(allIndices(90), "\nthing ")));
        if (preset == "align-features") {
            writeFeatures(spec.settings["features"] = path("first.npy"), {world.features});
            std::ranges::reverse(world.features.values);
            writeFeatures(others["features"] = path("second.npy"), {world.features});
        }
        if (preset == "align-classifier") {
            spec.settings["images"] = others["images"];
            others["model"] = path("mlp.vitrine");
            Run(catalogue(), RunSpec{"conv-mlp", {others["images"]}}).save(others["model"]);
            others["images"] = writeShapes(path("shapes")).source;
        }
        return spec;
    }

    RunSpec tinyRun(const Preset& preset, SettingValues& others) const
    {
        if (preset.kind->data != DataKind::Images) {
            return alignmentRun(preset.name, others);
        }
        RunSpec spec{preset.name, {writePictures("pictures")}, {{"batch", "4"}}};
        if (!preset.name.starts_with("diffusion")) {
            spec.settings["hidden"] = "4";
            return spec;
        }
        spec.settings.insert({{"image_size", "4"}, {"sample_steps", "3"}, {"clip", "false"}});
        others["image_size"] = "5";
        if (preset.name == "diffusion") {
            // Its last layers start at zero, so it needs long steps for the first to matter.
            spec.settings.insert({{"channels", "8,8"}, {"lr", "0.5"}});
        }
        return spec;
    }

private slots:
    void everySettingChangesTheResult_data()
    {
        QTest::addColumn<int>("place");
        for (int i = 0; i < std::ssize(catalogue().presets()); ++i) {
            const auto& preset = catalogue().presets()[i];
            if (preset.kind->data == DataKind::Images || preset.name.starts_with("align")) {
                QTest::newRow(preset.name.c_str()) << i;
            }
        }
    }

    void everySettingChangesTheResult()
    {
        QFETCH(int, place);
        const auto& preset = catalogue().presets()[place];
        auto others = otherValues;
        const auto tiny = tinyRun(preset, others);
        std::map<SettingValues, Result> usual;
        QStringList idle;
        for (const auto& setting : preset.kind->settings) {
            auto spec = tiny;
            if (const auto needed = needs.find(setting.key); needed != needs.end()) {
                spec.settings.insert(needed->second.begin(), needed->second.end());
            }
            if (!usual.contains(spec.settings)) {
                usual[spec.settings] = resultOf(spec);
            }
            auto values = setting.type == SettingSpec::Type::Choice ? setting.choices
                          : setting.type == SettingSpec::Type::Flag
                              ? std::vector<std::string>{"true", "false"}
                              : std::vector{others.at(setting.key)};
            std::erase(values, preset.settings(spec.settings).text(setting.key));
            QVERIFY2(!values.empty(), setting.key.c_str());
            for (const auto& value : values) {
                if (resultWith(spec, setting, value) == usual[spec.settings]) {
                    idle.append(asQString(setting.key + '=' + value));
                }
            }
        }
        QCOMPARE(idle.join(' '), "");
    }
};

VITRINE_TEST_MAIN(ImageSettingsTest)
#include "image_settings_test.moc"
