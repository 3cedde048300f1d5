#pragma once

#include "core/sources/images.h"

#include <memory>
#include <string>

namespace vitrine {

/// How picture files become pixels. A run keeps it, so that it reads every folder alike.
struct PictureReading {
    /// The 16-bit sample that is white. With 0, it is chosen to suit the folder.
    int white = 0;
    /// For a run that 0.1 saved: it took PNG files unturned, and left out those over 128 MB.
    bool firstRelease = false;
};

constexpr PictureReading firstReleaseReading{UINT16_MAX, true};

/// What a run remembers of its images, so that it works without them and notices a change.
struct ImageFacts {
    ImageShape shape;
    std::vector<std::string> classes;
    int trainCount = 0;
    std::uint32_t fingerprint = 0;
    PictureReading reading = {};

    int classCount() const { return static_cast<int>(classes.size()); }
};

struct ImageSet {
    ImageFacts facts;
    Images train;
    Images validation; ///< held out of the set's training part, the same for every seed
    Images test;

    std::vector<std::string> notes = {}; ///< what reading skipped
    /// For each image in the files' order, its place in `validation` and `train` end to end.
    std::vector<int> places = {};

    /// Items are numbered in the files' order: the training part, then the test part.
    int itemCount() const { return static_cast<int>(places.size()) + test.count(); }
    Images items(std::span<const int> indices) const;
};

/// `source` is the name of a built-in set or a folder. Runs on the same files share one copy.
/// Pictures are brought to `shape`, and whatever is 0 in that is chosen to suit them.
std::shared_ptr<const ImageSet>
loadImageSet(const std::string& source, ImageShape shape = {0, 0, 0}, PictureReading reading = {});

/// Reads a set of IDX files afresh.
ImageSet readIdxSet(const std::string& source);

/// Whether `source` is a folder without IDX files.
bool isPictureFolder(const std::string& source);

} // namespace vitrine
