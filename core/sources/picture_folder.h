#pragma once

#include "core/sources/image_set.h"
#include "core/storage/files.h"

namespace vitrine {

struct DecodedPicture {
    std::vector<std::uint8_t> pixels; ///< [3, height, width]
    int deepPeak = 0;                 ///< the brightest sample of a 16-bit file; 0 for any other
};

/// Reads PNG and JPEG files. Core has no image library, so the program supplies this at its start.
/// Both throw an Error that gives the cause, and may be called from several threads.
struct PictureDecoder {
    /// The size as it is shown, after any rotation that the file asks for.
    ImageShape (*measure)(const Path& file, PictureReading reading) = nullptr;
    /// Scaled to cover `size` and cropped to it.
    DecodedPicture (*decode)(const Path& file, ImageShape size, PictureReading reading) = nullptr;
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
        PictureReading reading; ///< with the white that was chosen, if any picture has 16 bits
    };

    /// Lists the files. Throws if there is no picture among them.
    explicit PictureFolder(const Path& folder);

    /// Changes whenever a picture does.
    std::string stamp() const;
    /// Whatever is 0 in `shape` or `reading` is chosen to suit the pictures.
    Contents read(ImageShape shape, PictureReading reading) const;

    /// The same, with a tenth held out if there is no test part. Throws if too few are left.
    Contents readForTraining(ImageShape shape, PictureReading reading) const;

private:
    struct Entry {
        Path file;
        std::vector<std::string> folders; ///< that lead to it; in the end, only its class
        bool isTest = false;
    };

    void findClasses();
    ImageShape naturalSize(PictureReading reading) const;
    /// The pixels of each entry, or none for one that is noted as unreadable. Chooses the white of
    /// `reading` if it has none.
    std::vector<std::vector<std::uint8_t>> decodeAll(ImageShape size, PictureReading& reading,
                                                     std::vector<std::string>& notes) const;

    Path m_folder;
    std::vector<Entry> m_entries;
    std::vector<std::string> m_notes;
};

} // namespace vitrine
