#include "core/alignment/alignment_options.h"

#include "core/base/name_table.h"
#include "core/run/common_settings.h"

namespace vitrine {
namespace {

const NameTable<TripletSplit::By> holdOutNames{{TripletSplit::By::Triplets, "triplets"},
                                               {TripletSplit::By::Items, "items"},
                                               {TripletSplit::By::Nothing, "nothing"}};

SettingSpec fileSetting(const char* key, const char* label, const char* help)
{
    return {key, label, help, SettingSpec::Type::Text, "", 0, 0, SettingSpec::Data};
}

SettingSpecs alignmentSettings(const char* rate, const char* batch, const char* anchor)
{
    return {
        orAuto(stepsSetting("auto")),
        learningRateSetting(rate),
        {"anchor", "Anchor",
         "How firmly the model is held: near its start, or an embedding near zero. It counts for "
         "less as judgements grow in number.",
         SettingSpec::Type::Number, anchor, 0, 1e9, SettingSpec::Live},
        {"split", "Hold out",
         "Without test judgements: hold out some triplets, or all those among a third of the "
         "items.",
         SettingSpec::Type::Choice, "triplets", 0, 0, 0, holdOutNames.names()},
        batchSetting(batch),
        fileSetting("test", "Test judgements", "A file of judgements that only report."),
        fileSetting("names", "Names", "A text file with an item's name on each line."),
        fileSetting("images", "Images", "The set of images that the indices refer to."),
    };
}

} // namespace

SettingSpecs embeddingSettings()
{
    return joined({alignmentSettings("0.03", "8192", "0.33"),
                   {{"dimensions", "Dimensions", "How many features each item gets.",
                     SettingSpec::Type::Integer, "96", 1, maxWidth}}});
}

SettingSpecs linearMapSettings()
{
    return joined(
        {alignmentSettings("0.005", "8192", "1"),
         {fileSetting("features", "Features", "A table or .npy with a row for each item.")}});
}

SettingSpecs fineTuningSettings()
{
    return joined(
        {alignmentSettings("0.004", "128", "3"),
         {fileSetting("model", "Classifier",
                      "The run to fine-tune. Without one, conv-kan is trained first."),
          {"classes_weight", "Weight of classes", "How much classifying counts, beside agreeing.",
           SettingSpec::Type::Number, "5", 0, 1e6, SettingSpec::Live}}});
}

AlignmentOptions::AlignmentOptions(const Settings& values)
    : steps(values.isAuto("steps") ? 0 : values.integer("steps")), rate(values.number("lr")),
      anchor(values.number("anchor")), split(holdOutNames.at(values.text("split"))),
      batch(values.integer("batch")), test(values.text("test")), names(values.text("names")),
      images(values.text("images"))
{
    const auto& offered = values.values();
    if (offered.contains("dimensions")) {
        dimensions = values.integer("dimensions");
    }
    if (offered.contains("features")) {
        features = values.text("features");
    }
    if (offered.contains("model")) {
        model = values.text("model");
        classesWeight = values.number("classes_weight");
    }
}

} // namespace vitrine
