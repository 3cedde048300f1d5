#include "core/data/image_source.h"

#include "core/base/error.h"
#include "core/data/idx.h"

namespace vitrine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageShape, channels, height, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageFacts, shape, classes, trainCount, fingerprint)

ImageSource::ImageSource(DataSpec data, const Json* saved) : m_data(std::move(data))
{
    if (saved == nullptr) {
        m_set = loadImageSet(m_data.source);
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
        auto set = loadImageSet(m_data.source);
        if (set->facts.fingerprint != m_facts.fingerprint || set->facts.shape != m_facts.shape) {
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
    const auto set = loadImageSet(other.source);
    if (set->facts.shape != m_facts.shape || set->facts.classCount() > m_facts.classCount()) {
        throw Error("The images in {} differ from this run's in their size or their classes.",
                    other.source);
    }
    return set->test;
}

} // namespace vitrine
