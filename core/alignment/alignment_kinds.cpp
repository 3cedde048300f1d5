#include "core/alignment/alignment_kinds.h"

#include "core/alignment/alignment_model.h"
#include "core/alignment/judgement_book.h"
#include "core/alignment/tuned_classifier.h"

#include <set>

namespace vitrine {
namespace {

void noteOverlap(AlignmentParts& parts)
{
    auto train = parts.judgements.train;
    std::ranges::transform(train, train.begin(), sorted);
    std::ranges::sort(train);
    const auto& test = parts.judgements.test;
    const auto shared = std::ranges::count_if(
        test, [&](const Triplet& t) { return std::ranges::binary_search(train, sorted(t)); });
    if (20 * shared > std::ssize(test)) {
        parts.notes.push_back(fmt::format("{} of the {} test judgements are of triplets that "
                                          "training sees too, so they flatter a trained model.",
                                          shared, test.size()));
    }
}

/// Reads the judgements and the names. `images` is for judgements that are made by a rule.
void readParts(AlignmentParts& parts, const ModelSetup& setup, const ItemRange& range,
               const ImageSet* images)
{
    const auto read = [&](const std::string& source) {
        if (source != syntheticJudgements) {
            return readTriplets(source, range);
        }
        if (images == nullptr) {
            throw Error("{} judges images, and this run has none.", source);
        }
        return brightnessTriplets(*images);
    };
    const auto& options = parts.options;
    auto random = randomFor(setup.seed, Stream::Split);
    const auto all = read(setup.data.source);
    parts.fingerprint = checksum(bytesOf(all));
    parts.judgements = options.test.empty() ? TripletSplit::atRandom(all, options.split, random)
                                            : TripletSplit{all, read(options.test)};
    shuffle(parts.judgements.train, random);
    if (!options.test.empty()) {
        noteOverlap(parts);
    }
    if (const auto& file = options.names; !file.empty()) {
        const auto own = std::exchange(parts.names, readNames(file));
        if (own != parts.names && std::multiset(own.begin(), own.end()) ==
                                      std::multiset(parts.names.begin(), parts.names.end())) {
            throw Error("The features and {} list the same names in different orders. Sort the "
                        "features into the order that the judgements use.",
                        file);
        }
    }
}

/// How the judgements cover the items.
struct Coverage {
    explicit Coverage(const TripletSplit& judgements)
    {
        auto all = judgements.train;
        all.insert(all.end(), judgements.test.begin(), judgements.test.end());
        const UsedItems used(all);
        first = used.items.front();
        count = used.items.back() + 1;
        unjudged = count - static_cast<int>(used.items.size());
        isComplete = std::ssize(UsedItems(judgements.train).items) == count &&
                     std::ssize(used.places) > 20L * count;
    }

    int first = 0;
    int count = 0;    ///< up to the last that is judged
    int unjudged = 0; ///< among those
    /// Training meets each of them many times over, which leaves no doubt about their number.
    bool isComplete = false;
};

void requireNames(const AlignmentParts& parts, int items)
{
    if (!parts.names.empty() && std::ssize(parts.names) != items) {
        throw Error(
            "{} has {} names, and there are {} items. It needs one on each line, and no header.",
            parts.options.names, parts.names.size(), items);
    }
}

/// Reads the pictures as the judgements number them. A saved run does without any that have gone.
void readPictures(AlignmentParts& parts, const ModelSetup& setup, const ModelState* saved)
{
    const auto& source = parts.options.images;
    if (source.empty()) {
        return;
    }
    if (saved != nullptr) {
        succeeds([&] { parts.pictures = loadImageSet(source, {0, 0, 0}, parts.reading); });
        return;
    }
    const auto judged = imagesOfBook(setup.data.source, source);
    parts.pictures = judged ? judged : loadImageSet(source);
    parts.reading = parts.pictures->facts.reading;
}

std::unique_ptr<Model> alignEmbedding(ModelSetup setup, const ModelState* saved)
{
    auto parts = firstParts(setup, saved);
    readPictures(parts, setup, saved);
    if (saved == nullptr) {
        readParts(parts, setup, parts.pictures ? itemRangeOf(*parts.pictures) : ItemRange(),
                  parts.pictures.get());
    }
    const Coverage coverage(parts.judgements);
    const int items = coverage.isComplete
                          ? coverage.count
                          : std::max(coverage.count, static_cast<int>(parts.names.size()));
    requireNames(parts, items);
    if (coverage.unjudged > 0 && !parts.pictures) {
        parts.notes.push_back(fmt::format(
            "Of the items 0 to {}, {} are never judged.{}", coverage.count - 1, coverage.unjudged,
            coverage.first == 1 ? " Item 0 is one: indices count from 0, and these may start at 1."
                                : ""));
    }
    parts.representation = makeEmbedding(setup, items, parts.options.dimensions,
                                         UsedItems(parts.judgements.train), saved);
    return std::make_unique<AlignmentModel>(std::move(setup), std::move(parts), saved);
}

Tensor readFeatureParts(AlignmentParts& parts, const ModelSetup& setup)
{
    const auto& file = parts.options.features;
    if (file.empty()) {
        throw Error("This preset needs a file of features.");
    }
    auto [values, names, blankLine] = readFeatures(file, parts.notes);
    parts.names = std::move(names);
    const auto size = fmt::format(
        "{} has {} rows{}", file, values.rows,
        blankLine > 0 ? fmt::format(", leaving out line {}, which has no values", blankLine) : "");
    readParts(parts, setup, {values.rows, size}, parts.pictures.get());
    requireNames(parts, values.rows);

    if (const Coverage coverage(parts.judgements); coverage.count < values.rows) {
        if (blankLine > 0) {
            throw Error("{}. Fill that line or remove it, so that no later item is misplaced.",
                        size);
        }
        if (coverage.isComplete && parts.names.empty()) {
            throw Error("{}, and the judgements are of {} items. Row {} is the first too many. If "
                        "the rest are further items, give names for them all.",
                        size, coverage.count, coverage.count + 1);
        }
        parts.notes.push_back(
            fmt::format("{}, and no judgement names those after row {}.", size, coverage.count));
    }
    return toTensor(values);
}

std::unique_ptr<Model> alignFeatures(ModelSetup setup, const ModelState* saved)
{
    auto parts = firstParts(setup, saved);
    readPictures(parts, setup, saved);
    const auto features = saved != nullptr ? toTensor(arrayNamed(saved->arrays, "features"))
                                           : readFeatureParts(parts, setup);
    parts.representation = makeLinearMap(setup, features, saved);
    return std::make_unique<AlignmentModel>(std::move(setup), std::move(parts), saved);
}

class AlignedClassifier : public AlignmentModel, public ImageClassifier {
public:
    using AlignmentModel::AlignmentModel;

    const ImageFacts& imageFacts() const override { return classifier().imageFacts(); }
    Confusion confusion() const override { return classifier().confusion(); }
    Matrix probabilities(const Images& images) const override
    {
        return classifier().probabilities(images);
    }

    Scores scoresOn(const DataSpec& data) const override
    {
        return data.kind == DataKind::Images ? classifier().scoresOn(data)
                                             : AlignmentModel::scoresOn(data);
    }

    std::vector<std::string> sources() const override
    {
        auto all = AlignmentModel::sources();
        all.push_back(classifier().setup().data.source);
        return all;
    }

private:
    const ClassifierModel& classifier() const
    {
        return static_cast<const TunedClassifier&>(representation()).classifier();
    }
};

std::unique_ptr<Model> alignClassifier(ModelSetup setup, const ModelState* saved)
{
    auto parts = firstParts(setup, saved);
    auto tuned = std::make_unique<TunedClassifier>(setup, parts.options, saved);
    if (saved == nullptr) {
        const auto& classifier = tuned->classifier();
        const auto judged = imagesOfBook(setup.data.source, classifier.setup().data.source);
        parts.reading = (judged ? judged->facts : classifier.imageFacts()).reading;
    }
    tuned->readItemsWith(parts.reading);
    parts.representation = std::move(tuned);
    if (saved == nullptr) {
        const auto* images = parts.representation->images();
        readParts(parts, setup, itemRangeOf(*images), images);
        requireNames(parts, images->itemCount());
    }
    return std::make_unique<AlignedClassifier>(std::move(setup), std::move(parts), saved);
}

} // namespace

const ModelKind& embeddingAlignmentKind()
{
    static const ModelKind kind{DataKind::Table, embeddingSettings(), alignEmbedding};
    return kind;
}

const ModelKind& featureAlignmentKind()
{
    static const ModelKind kind{DataKind::Table, linearMapSettings(), alignFeatures};
    return kind;
}

const ModelKind& classifierAlignmentKind()
{
    static const ModelKind kind{DataKind::Table, fineTuningSettings(), alignClassifier};
    return kind;
}

} // namespace vitrine
