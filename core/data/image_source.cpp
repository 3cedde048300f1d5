#include "core/data/image_source.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/idx.h"

namespace vitrine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageShape, channels, height, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageFacts, shape, classes, trainCount, fingerprint)

SettingSpec ImageSource::sizeSetting()
{
    return orAuto({"image_size", "Picture size",
                   "The side that PNG and JPEG files are scaled and cropped to. With auto, small "
                   "ones of one size stay as they are, and others become 32.",
                   SettingSpec::Type::Integer, "auto", 4, maxImageSide, SettingSpec::Rare});
}

Json ImageSource::describeMnist()
{
    return ImageFacts{{1, 28, 28}, {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}, 58'000, 0};
}

ImageSource::ImageSource(DataSpec data, const Settings& settings, const Json* saved)
    : m_data(std::move(data))
{
    const int side = settings.isAuto("image_size") ? 0 : settings.integer("image_size");
    m_asked = {0, side, side};
    if (saved == nullptr) {
        m_set = loadImageSet(m_data.source, m_asked);
        m_facts = m_set->facts;
        return;
    }
    m_facts = saved->get<ImageFacts>();
    const auto [channels, height, width] = m_facts.shape;
    if ((channels != 1 && channels != 3) || std::min(height, width) < 1 ||
        std::max(height, width) > maxImageSide || m_facts.classes.empty() ||
        m_facts.trainCount < 1) {
        throw Error("The description of its images is invalid.");
    }
}

Json ImageSource::describe() const
{
    return m_facts;
}

const std::shared_ptr<const ImageSet>& ImageSource::shared() const
{
    if (!m_set) {
        auto set = loadImageSet(m_data.source, m_asked);
        const auto& found = set->facts;
        if ((m_facts.fingerprint != 0 && found.fingerprint != m_facts.fingerprint) ||
            found.shape != m_facts.shape || found.trainCount != m_facts.trainCount ||
            found.classCount() != m_facts.classCount()) {
            throw Error("The images in {} are not the ones that this run was trained on.",
                        m_data.source);
        }
        m_set = std::move(set);
    }
    return m_set;
}

bool ImageSource::isAvailable() const
{
    return succeeds([this] { set(); });
}

Images ImageSource::otherTestImages(const DataSpec& other) const
{
    const auto set = loadImageSet(other.source, m_facts.shape);
    if (set->facts.shape != m_facts.shape || set->facts.classCount() > m_facts.classCount()) {
        throw Error("The images in {} differ from this run's in their size or their classes.",
                    other.source);
    }
    auto test = set->test;
    for (int& label : set->hasNamedClasses ? std::span(test.labels) : std::span<int>()) {
        const auto& name = set->facts.classes[label];
        label = findText(m_facts.classes, name);
        if (label < 0) {
            throw Error(R"({} has the class "{}", which this run does not know.)", other.source,
                        name);
        }
    }
    return test;
}

} // namespace vitrine
