#include "core/sources/image_source.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/sources/idx.h"

#include "core/sources/picture_folder.h"

namespace vitrine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageShape, channels, height, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PictureReading, white, firstRelease)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageFacts, shape, classes, trainCount, fingerprint)

namespace {

Json described(const ImageFacts& facts)
{
    Json description = facts;
    storeReading(description, facts.reading);
    return description;
}

} // namespace

void storeReading(Json& description, PictureReading reading)
{
    description["reading"] = reading;
}

PictureReading storedReading(const Json& description)
{
    return description.value("reading", firstReleaseReading);
}

SettingSpec ImageSource::sizeSetting()
{
    return orAuto({"image_size", "Picture size",
                   "The side that PNG and JPEG files are scaled and cropped to. With auto, small "
                   "ones of one size stay as they are, and others become 32.",
                   SettingSpec::Type::Integer, "auto", 4, maxImageSide, SettingSpec::Rare});
}

int ImageSource::sideIn(const Settings& settings)
{
    return settings.isAuto("image_size") ? 0 : settings.integer("image_size");
}

Json ImageSource::describeMnist()
{
    return described({{1, 28, 28}, {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}, 58'000, 0});
}

ImageSource::ImageSource(DataSpec data, int side, const Json* saved)
    : m_data(std::move(data)), m_asked{0, side, side}
{
    if (saved == nullptr) {
        m_set = loadImageSet(m_data.source, m_asked);
        m_facts = m_set->facts;
        return;
    }
    m_facts = saved->get<ImageFacts>();
    m_facts.reading = storedReading(*saved);
    const auto [channels, height, width] = m_facts.shape;
    if ((channels != 1 && channels != 3) || std::min(height, width) < 1 ||
        std::max(height, width) > maxImageSide || m_facts.classes.empty() ||
        m_facts.trainCount < 1 || m_facts.reading.white < 0) {
        throw Error("The description of its images is invalid.");
    }
}

Json ImageSource::describe() const
{
    return described(m_facts);
}

const std::shared_ptr<const ImageSet>& ImageSource::shared() const
{
    if (!m_set) {
        // The same pictures give the same white, and so share the copy that a new run has read.
        const auto reading = m_facts.reading.firstRelease ? m_facts.reading : PictureReading();
        auto set = loadImageSet(m_data.source, m_asked, reading);
        const auto& found = set->facts;
        if ((m_facts.fingerprint != 0 && found.fingerprint != m_facts.fingerprint) ||
            found.shape != m_facts.shape || found.trainCount != m_facts.trainCount ||
            found.classCount() != m_facts.classCount()) {
            throw Error("The images in {} are not the ones that this run was trained on. Name the "
                        "originals with --data or File › Locate data, or train a new run.",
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
    if (isPictureFolder(other.source)) {
        return picturesToScore(other.source);
    }
    const auto set = loadImageSet(other.source);
    if (set->facts.shape != m_facts.shape || set->facts.classCount() > m_facts.classCount()) {
        throw Error("The images in {} differ from this run's in their size or their classes.",
                    other.source);
    }
    return set->test;
}

Images ImageSource::picturesToScore(const std::string& folder) const
{
    // The run's own folder, wherever it is now, holds pictures that it was trained on.
    std::shared_ptr<const ImageSet> own;
    if (succeeds([&] { own = loadImageSet(folder, m_facts.shape, m_facts.reading); }) &&
        own->facts.fingerprint == m_facts.fingerprint) {
        return own->test;
    }
    const auto contents = PictureFolder(folder).read(m_facts.shape, m_facts.reading);
    auto images = contents.test.count() > 0 ? contents.test : contents.train;
    if (images.count() == 0) {
        throw Error("No picture in {} can be read.", folder);
    }
    for (int& label : images.labels) {
        const auto& name = contents.classes[label];
        label = m_facts.classCount() == 1 ? 0 : findText(m_facts.classes, name);
        if (label < 0) {
            throw Error(R"({} has the class "{}", which this run does not know.)", folder, name);
        }
    }
    return images;
}

} // namespace vitrine
