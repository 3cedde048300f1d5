#include "core/sources/image_set.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/base/weak_cache.h"
#include "core/sources/built_in_sets.h"
#include "core/sources/idx.h"
#include "core/sources/picture_folder.h"

#include <functional>
#include <set>

namespace vitrine {
namespace {

namespace fs = std::filesystem;

constexpr int minImages = 10;
constexpr int maxValidationImages = 2000;

/// Archives often unpack each of these files into a folder of its own.
std::set<Path> idxFilesIn(const Path& folder)
{
    std::set<Path> found;
    fs::recursive_directory_iterator walk(folder, fs::directory_options::skip_permission_denied);
    for (const auto& entry : walk) {
        if (isIdxFile(entry.path())) {
            found.insert(entry.path());
        }
        if (walk.depth() > 0) {
            walk.disable_recursion_pending();
        }
    }
    return found;
}

/// Mirrors spell these names in several ways.
Path findIdxFile(const Path& folder, std::string_view part, std::string_view contents)
{
    const auto matches = [&](const Path& path) {
        const auto name = lowerCase(path.filename().string());
        const auto has = [&](std::string_view word) { return name.find(word) != name.npos; };
        return (has(part) || (part == "t10k" && has("test"))) && has(contents);
    };
    auto found = idxFilesIn(folder);
    std::erase_if(found, std::not_fn(matches));
    if (found.empty()) {
        throw Error("{} has no {}-{}-idx{}-ubyte file, gzipped or not.", folder.string(), part,
                    contents, contents == "images" ? 3 : 1);
    }
    const auto setOf = [](const Path& path) {
        const auto name = lowerCase(path.filename().string());
        return name.substr(0, name.find("idx") - 1);
    };
    if (setOf(*found.begin()) != setOf(*found.rbegin())) {
        throw Error("{} holds more than one set ({} and {}). Give each its own folder.",
                    folder.string(), found.begin()->filename().string(),
                    found.rbegin()->filename().string());
    }
    return *found.begin();
}

std::uint32_t fingerprintOf(const Images& images, std::uint32_t previous)
{
    return checksum(bytesOf(images.labels), checksum(bytesOf(images.pixels), previous));
}

ImageSet assemble(const Images& train, Images test, std::vector<std::string> classes)
{
    const int classCount =
        1 + std::max(std::ranges::max(train.labels), std::ranges::max(test.labels));
    while (std::ssize(classes) < classCount) {
        classes.push_back(std::to_string(classes.size()));
    }
    const auto order = shuffledIndices(train.count(), randomFor(0, Stream::Split));
    const int held = std::min(maxValidationImages, train.count() / 10);
    const auto fingerprint = fingerprintOf(test, fingerprintOf(train, 0));
    std::vector<int> places(order.size());
    for (int place = 0; place < train.count(); ++place) {
        places[order[place]] = place;
    }
    return {{train.shape, std::move(classes), train.count() - held, fingerprint},
            train.subset(std::span(order).subspan(held)),
            train.subset(std::span(order).first(held)),
            std::move(test),
            {},
            std::move(places)};
}

} // namespace

Images ImageSet::items(std::span<const int> indices) const
{
    Images chosen{facts.shape, {}, {}};
    for (const int index : indices) {
        if (index >= itemCount()) {
            throw Error("There is no image {} in a set of {}.", index, itemCount());
        }
        int place = index < std::ssize(places) ? places[index] : index;
        for (const auto* part : {&validation, &train, &test}) {
            if (place >= 0 && place < part->count()) {
                const auto image = part->image(place);
                chosen.pixels.insert(chosen.pixels.end(), image.begin(), image.end());
                chosen.labels.push_back(part->labels[place]);
            }
            place -= part->count();
        }
    }
    return chosen;
}

bool isPictureFolder(const std::string& source)
{
    return !findBuiltInSet(source) && fs::is_directory(source) && idxFilesIn(source).empty();
}

std::shared_ptr<const ImageSet> loadImageSet(const std::string& source, ImageShape shape,
                                             PictureReading reading)
{
    const auto builtIn = findBuiltInSet(source);
    const Path folder = builtIn ? builtIn->folder : Path(source);
    if (builtIn && (!fs::is_directory(folder) || !builtIn->missingDownloads().empty())) {
        throw Error("{} is not in {}. {}", builtIn->title, folder.string(), builtIn->advice);
    }
    if (!fs::is_directory(folder)) {
        throw Error("{} {}. Images come from a folder, mnist or fashion-mnist.", source,
                    fs::exists(folder) ? "is not a folder" : "does not exist");
    }
    static WeakCache<ImageSet> cache;
    if (isPictureFolder(source)) {
        const PictureFolder pictures(folder);
        const auto key =
            fmt::format("{} {} {} {} {} {} {}", source, pictures.stamp(), shape.channels,
                        shape.height, shape.width, reading.white, reading.firstRelease);
        return cache.get(key, [&] {
            auto [train, test, classes, notes, used] = pictures.readForTraining(shape, reading);
            if (train.count() < minImages) {
                throw Error("Too few of the pictures in {} differ from one another.", source);
            }
            auto set = assemble(train, std::move(test), std::move(classes));
            set.notes = std::move(notes);
            set.facts.reading = used;
            return set;
        });
    }

    auto key = source;
    for (const auto& file : idxFilesIn(folder)) {
        key += fileStamp(file);
    }
    return cache.get(key, [&] { return readIdxSet(source); });
}

ImageSet readIdxSet(const std::string& source)
{
    const auto builtIn = findBuiltInSet(source);
    const Path folder = builtIn ? builtIn->folder : Path(source);
    const std::array files{
        findIdxFile(folder, "train", "images"), findIdxFile(folder, "train", "labels"),
        findIdxFile(folder, "t10k", "images"), findIdxFile(folder, "t10k", "labels")};
    const auto train = readIdx(files[0], files[1]);
    auto test = readIdx(files[2], files[3]);
    if (train.shape != test.shape) {
        throw Error("The images in {} and {} differ in size.", files[0].string(),
                    files[2].string());
    }
    if (train.count() < minImages) {
        throw Error("{} holds {} images, and training needs at least {}.", files[0].string(),
                    train.count(), minImages);
    }
    return assemble(train, std::move(test),
                    builtIn ? builtIn->classes : std::vector<std::string>());
}

} // namespace vitrine
