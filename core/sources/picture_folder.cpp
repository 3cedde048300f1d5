#include "core/sources/picture_folder.h"

#include "core/base/compute.h"
#include "core/base/error.h"
#include "core/base/indices.h"
#include "core/base/text.h"
#include "core/sources/idx.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

namespace vitrine {
namespace {

namespace fs = std::filesystem;

constexpr int usualSide = 32;
constexpr int leastPictures = 12;

PictureDecoder decoder;

bool isOneOf(const std::string& word, std::string_view list)
{
    return std::ranges::count(splitText(list, ' '), lowerCase(word)) != 0;
}

std::string listOf(const std::vector<std::string>& items)
{
    constexpr std::size_t most = 20;
    const auto shown = std::span(items).first(std::min(most, items.size()));
    return fmt::format("{}{}", fmt::join(shown, "; "),
                       items.size() > most ? fmt::format("; and {} more", items.size() - most)
                                           : "");
}

/// JPEG leaves a trace of colour in a grey picture.
bool isGrey(const std::vector<std::uint8_t>& colours)
{
    const auto area = colours.size() / 3;
    for (std::size_t i = area; i < colours.size(); ++i) {
        if (std::abs(colours[i] - colours[i % area]) > 3) {
            return false;
        }
    }
    return true;
}

void append(Images& images, const std::vector<std::uint8_t>& colours, int label)
{
    const auto area = colours.size() / 3;
    images.labels.push_back(label);
    if (images.shape.channels == 3) {
        images.pixels.insert(images.pixels.end(), colours.begin(), colours.end());
        return;
    }
    for (std::size_t i = 0; i < area; ++i) {
        images.pixels.push_back((colours[i] + 2 * colours[area + i] + colours[2 * area + i] + 2) /
                                4);
    }
}

/// Goes by checksum, which is as good as random and keeps copies of a picture on one side.
void holdOutTenth(Images& train, Images& test)
{
    std::vector<std::uint32_t> sums(train.count());
    for (int i = 0; i < train.count(); ++i) {
        sums[i] =
            checksum({reinterpret_cast<const char*>(train.image(i).data()), train.image(i).size()});
    }
    auto order = allIndices(train.count());
    std::ranges::stable_sort(order, {}, [&](int i) { return sums[i]; });
    const auto lastHeld = sums[order[train.count() / 10 - 1]];
    const auto kept = std::ranges::find_if(order, [&](int i) { return sums[i] > lastHeld; });
    test = train.subset({order.begin(), kept});
    train = train.subset({kept, order.end()});
}

} // namespace

void setPictureDecoder(PictureDecoder given)
{
    decoder = given;
}

PictureFolder::PictureFolder(const Path& folder) : m_folder(folder)
{
    std::vector<std::string> strays;
    std::set visited{fs::canonical(folder)};
    fs::recursive_directory_iterator walk(folder,
                                          fs::directory_options::skip_permission_denied |
                                              fs::directory_options::follow_directory_symlink);
    for (const auto& entry : walk) {
        const auto relative = entry.path().lexically_relative(folder);
        if (const auto name = relative.filename().string();
            name.starts_with('.') || name == "__MACOSX" ||
            (entry.is_directory() && !visited.insert(fs::canonical(entry)).second)) {
            walk.disable_recursion_pending();
        } else if (entry.is_regular_file() &&
                   isOneOf(extensionOf(name), ".png .jpg .jpeg .jpe .jfif")) {
            const auto parents = relative.parent_path();
            m_entries.push_back({entry.path(), {parents.begin(), parents.end()}});
        } else if (!entry.is_directory()) {
            strays.push_back(relative.string());
        }
        if (m_entries.size() + strays.size() > maxImageCount) {
            throw Error("{} holds more than {} files.", folder.string(), maxImageCount);
        }
    }
    if (m_entries.empty()) {
        throw Error(
            "{} has no PNG or JPEG files, and no IDX files such as train-images-idx3-ubyte.",
            folder.string());
    }
    std::ranges::sort(m_entries, {}, &Entry::file);
    std::ranges::sort(strays);
    if (!strays.empty()) {
        m_notes.push_back("Skipped, since they are not PNG or JPEG files: " + listOf(strays) + ".");
    }
    findClasses();
}

/// Goes down through folders that wrap everything, or that divide it into parts, to the classes.
void PictureFolder::findClasses()
{
    std::vector<std::string> loose;

    auto onlyClass = m_folder.filename().string();
    while (true) {
        const auto isLoose = [](const Entry& entry) { return entry.folders.empty(); };
        if (2 * std::ranges::count_if(m_entries, isLoose) >= std::ssize(m_entries)) {
            std::ranges::for_each(m_entries, [&](Entry& entry) { entry.folders = {onlyClass}; });
            break;
        }
        std::set<std::string> names;
        for (const auto& entry : m_entries) {
            if (isLoose(entry)) {
                loose.push_back(entry.file.lexically_relative(m_folder).string());
            } else {
                names.insert(entry.folders.front());
            }
        }
        std::erase_if(m_entries, isLoose);
        const auto has = [&](const char* words) {
            return std::ranges::count_if(names,
                                         [&](const auto& name) { return isOneOf(name, words); });
        };
        const auto* testNames = has("test testing") > 0 ? "test testing" : "val valid validation";
        const bool areParts =
            has("train training") > 0 &&
            has("train training val valid validation test testing") == std::ssize(names);
        onlyClass = names.size() == 1 ? *names.begin() : onlyClass;
        if (names.size() > 1 && !areParts) {
            break;
        }
        for (auto& entry : m_entries) {
            entry.isTest = entry.isTest || (areParts && isOneOf(entry.folders.front(), testNames));
            entry.folders.erase(entry.folders.begin());
        }
    }
    if (!loose.empty()) {
        m_notes.push_back("Skipped, since they are in no class's folder: " + listOf(loose) + ".");
    }
}

std::string PictureFolder::stamp() const
{
    auto sum = checksum(fmt::to_string(fmt::join(m_notes, "")));
    for (const auto& entry : m_entries) {
        sum = checksum(fileStamp(entry.file), sum);
    }
    return fmt::to_string(sum);
}

ImageShape PictureFolder::naturalSize(PictureReading reading) const
{
    std::optional<ImageShape> common;
    for (const auto& entry : m_entries) {
        ImageShape size;
        if (!succeeds([&] { size = decoder.measure(entry.file, reading); })) {
            continue;
        }
        if (size != common.value_or(size) || std::max(size.height, size.width) > maxImageSide) {
            common.reset();
            break;
        }
        common = size;
    }
    return common.value_or(ImageShape{3, usualSide, usualSide});
}

std::vector<std::vector<std::uint8_t>>
PictureFolder::decodeAll(ImageShape size, PictureReading& reading,
                         std::vector<std::string>& notes) const
{
    const int count = static_cast<int>(m_entries.size());
    std::vector<std::vector<std::uint8_t>> pictures(count);
    std::vector<int> peaks(count);
    std::vector<std::string> failures(count);
    const auto decode = [&](int i) {
        try {
            auto decoded = decoder.decode(m_entries[i].file, size, reading);
            pictures[i] = std::move(decoded.pixels);
            peaks[i] = decoded.deepPeak;
        } catch (const Error& error) {
            failures[i] = fmt::format(
                "{} ({})", m_entries[i].file.lexically_relative(m_folder).string(), error.what());
        }
    };
    parallelEach(count, decode);

    // One white serves the whole folder, so that a dim picture stays dimmer than a bright one.
    const int bits = std::bit_width(static_cast<unsigned>(std::ranges::max(peaks)));
    if (reading.white == 0 && bits > 0) {
        reading.white = (1 << bits) - 1;
        if (reading.white < UINT16_MAX) {
            notes.push_back(fmt::format(
                "The 16-bit pictures use only {} of their bits, so {} is white in all of them.",
                bits, reading.white));
            parallelEach(count, [&](int i) {
                if (peaks[i] > 0) {
                    decode(i);
                }
            });
        }
    }
    std::erase(failures, "");
    if (!failures.empty()) {
        notes.push_back("Skipped, since they cannot be read: " + listOf(failures) + ".");
    }
    return pictures;
}

PictureFolder::Contents PictureFolder::read(ImageShape shape, PictureReading reading) const
{
    if (decoder.decode == nullptr) {
        throw Error(Error::Cause::System, "This build cannot read PNG or JPEG files.");
    }
    const auto size =
        shape.height > 0 ? ImageShape{3, shape.height, shape.width} : naturalSize(reading);
    requireMemory(3.0 * size.size() * std::ssize(m_entries), "This folder of pictures");
    auto notes = m_notes;
    const auto pictures = decodeAll(size, reading, notes);

    // Classes that are named by numbers come in their order.
    std::set<std::pair<double, std::string>> names;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        if (const auto& name = m_entries[i].folders.front(); !pictures[i].empty()) {
            names.emplace(parseNumber(name).value_or(INFINITY), name);
        }
    }
    shape = {shape.channels > 0                      ? shape.channels
             : std::ranges::all_of(pictures, isGrey) ? 1
                                                     : 3,
             size.height, size.width};
    Contents contents{{shape, {}, {}}, {shape, {}, {}}, {}, notes, reading};
    std::map<std::string, int> labels;
    for (const auto& [number, name] : names) {
        labels.emplace(name, labels.size());
        contents.classes.push_back(name);
    }
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        if (const auto& entry = m_entries[i]; !pictures[i].empty()) {
            append(entry.isTest ? contents.test : contents.train, pictures[i],
                   labels.at(entry.folders.front()));
        }
    }
    return contents;
}

PictureFolder::Contents PictureFolder::readForTraining(ImageShape shape,
                                                       PictureReading reading) const
{
    auto contents = read(shape, reading);
    if (contents.train.count() < leastPictures) {
        throw Error("{} has {} pictures to train on, and needs at least {}. {}", m_folder.string(),
                    contents.train.count(), leastPictures, fmt::join(contents.notes, " "));
    }
    if (contents.test.count() == 0) {
        holdOutTenth(contents.train, contents.test);
    }
    const std::set trained(contents.train.labels.begin(), contents.train.labels.end());
    for (int label = 0; label < std::ssize(contents.classes); ++label) {
        if (!trained.contains(label)) {
            contents.notes.push_back("There is no training picture of " + contents.classes[label] +
                                     ".");
        }
    }
    return contents;
}

} // namespace vitrine
