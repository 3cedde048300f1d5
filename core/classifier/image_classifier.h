#pragma once

#include "core/numeric/matrix.h"
#include "core/sources/image_set.h"

namespace vitrine {

constexpr int leastSideForConvolutions = 23;

/// What a classifier makes of the test images.
struct Confusion {
    std::shared_ptr<const ImageSet> set;
    std::vector<int> predicted; ///< for each test image
    Matrix counts;              ///< [true class, predicted class]

    /// The test images behind one cell.
    std::vector<int> imagesAt(int actual, int guess) const
    {
        std::vector<int> found;
        for (int i = 0; i < set->test.count(); ++i) {
            if (set->test.labels[i] == actual && predicted[i] == guess) {
                found.push_back(i);
            }
        }
        return found;
    }
};

/// The facet of a model that sorts images into classes.
class ImageClassifier {
public:
    static constexpr auto description = "an image classifier";

    virtual ~ImageClassifier() = default;

    virtual const ImageFacts& imageFacts() const = 0;
    /// [images, classes]. Works without the training data.
    virtual Matrix probabilities(const Images& images) const = 0;
    virtual Confusion confusion() const = 0;
};

} // namespace vitrine
