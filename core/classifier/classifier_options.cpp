#include "core/classifier/classifier_options.h"

#include "core/run/common_settings.h"
#include "core/sources/image_source.h"

namespace vitrine {

SettingSpecs ClassifierOptions::settings()
{
    return {
        {"epochs", "Epochs", "How many passes over the images the next stretch of training makes.",
         SettingSpec::Type::Number, "5", 0.001, 1e5, SettingSpec::Live},
        learningRateSetting("0.005"),
        hiddenSetting("20"),
        batchSetting("128"),
        ImageSource::sizeSetting(),
        {"convolutions", "Convolutions", "Whether two small convolutions come before the network.",
         SettingSpec::Type::Flag, "true", 0, 0, SettingSpec::Rare},
    };
}

ClassifierOptions::ClassifierOptions(const Settings& values)
    : epochs(values.number("epochs")), rate(values.number("lr")), hidden(values.integers("hidden")),
      batch(values.integer("batch")), pictureSide(ImageSource::sideIn(values)),
      convolutions(values.flag("convolutions"))
{
}

} // namespace vitrine
