#pragma once

#include "core/settings/settings.h"
#include "core/sources/data_spec.h"
#include "core/sources/image_set.h"
#include "core/storage/json.h"

namespace vitrine {

/// Adds `reading` to a run's description of itself, and takes it from there.
void storeReading(Json& description, PictureReading reading);
PictureReading storedReading(const Json& description);

/// A run's link to its images. A reopened run reads them only when something needs them.
class ImageSource {
public:
    /// Picture files are brought to `side`, or to what suits them if that is 0.
    /// `saved` is what describe() returned, or null for a new run.
    ImageSource(DataSpec data, int side, const Json* saved);

    static SettingSpec sizeSetting();
    static int sideIn(const Settings& settings);

    /// For weights that were trained elsewhere. Any set of MNIST's form fits this.
    static Json describeMnist();

    const ImageFacts& facts() const { return m_facts; }
    Json describe() const;

    /// Throws if the images are missing or are not the ones that the run was trained on.
    const std::shared_ptr<const ImageSet>& shared() const;
    const ImageSet& set() const { return *shared(); }
    bool isAvailable() const;

    /// What reading skipped, if the images have been read.
    std::vector<std::string> notes() const
    {
        return m_set ? m_set->notes : std::vector<std::string>();
    }

    /// The test part of another set, or all of a folder of pictures that has none. Throws unless
    /// it suits this one's shape and classes.
    Images otherTestImages(const DataSpec& other) const;

private:
    Images picturesToScore(const std::string& folder) const;
    DataSpec m_data;

    ImageShape m_asked;
    ImageFacts m_facts;
    mutable std::shared_ptr<const ImageSet> m_set;
};

} // namespace vitrine
