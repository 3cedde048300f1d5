#pragma once

#include "core/alignment/triplet_file.h"
#include "core/sources/image_set.h"

namespace vitrine {

/// A person's judgements of one set of images. Each change is on disk when it returns.
class JudgementBook {
public:
    /// Its file in `folder` is named after the images, so it is found again wherever they move.
    JudgementBook(const Path& folder, std::shared_ptr<const ImageSet> images);

    const Path& file() const { return m_file; }
    const ImageSet& images() const { return *m_images; }
    const Triplets& judgements() const { return m_judgements; }

    /// The three items to judge next.
    Triplet question() const;
    /// `odd` is 0, 1 or 2: a place in the question.
    void answer(int odd);
    void importFrom(const Path& path);

    /// Takes back the last answer or import.
    void undo();
    bool canUndo() const { return !m_additions.empty(); }

private:
    void reload();
    void add(const Triplets& more);
    void write(Triplets judgements);

    std::shared_ptr<const ImageSet> m_images;
    Path m_file;
    std::vector<int> m_pool;
    std::string m_stamp;
    Triplets m_judgements;
    std::vector<Triplets> m_additions;
};

/// The images of `source`, read as they were for their book in `folder`, if they have one.
std::shared_ptr<const ImageSet> imagesToJudge(const Path& folder, const std::string& source);
/// The images of `source`, read as they were for `file`. Null unless that is their book.
std::shared_ptr<const ImageSet> imagesOfBook(const Path& file, const std::string& source);

ItemRange itemRangeOf(const ImageSet& images);

/// Synthetic judgements of training images: the pair nearest in mean brightness is kept.
Triplets brightnessTriplets(const ImageSet& images);

} // namespace vitrine
