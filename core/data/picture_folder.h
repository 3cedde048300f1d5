#pragma once

#include "core/data/images.h"
#include "core/storage/files.h"

namespace vitrine {

/// Reads PNG and JPEG files. Core has no image library, so the program supplies this at its start.
/// Both throw an Error that gives the cause, and may be called from several threads.
struct PictureDecoder {
    /// The size as it is shown, after any rotation that the file asks for.
    ImageShape (*measure)(const Path& file) = nullptr;
    /// Scaled to cover `size` and cropped to it: [3, height, width].
    std::vector<std::uint8_t> (*decode)(const Path& file, ImageShape size) = nullptr;
};

void setPictureDecoder(PictureDecoder decoder);

/// The pictures under a folder, which may have a subfolder for each class, or the subfolders train
/// and test with those inside.
class PictureFolder {
public:
    struct Contents {
        Images train;
        Images test; ///< empty unless the folder has a test part
        std::vector<std::string> classes;
        std::vector<std::string> notes;
    };

    /// Lists the files. Throws if there is no picture among them.
    explicit PictureFolder(const Path& folder);

    /// Changes whenever a picture does.
    std::string stamp() const;
    /// Whatever is 0 in `shape` is chosen to suit the pictures.
    Contents read(ImageShape shape) const;

    /// The same, with a tenth held out if there is no test part. Throws if too few are left.
    Contents readForTraining(ImageShape shape) const;

private:
    struct Entry {
        Path file;
        std::vector<std::string> folders; ///< that lead to it; in the end, only its class
        bool isTest = false;
    };

    void findClasses();
    ImageShape naturalSize() const;

    Path m_folder;
    std::vector<Entry> m_entries;
    std::vector<std::string> m_notes;
};

} // namespace vitrine
