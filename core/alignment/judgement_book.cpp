#include "core/alignment/judgement_book.h"

#include "core/base/error.h"

namespace vitrine {
namespace {

/// A few hundred judgements say something only if the same items keep coming up.
constexpr int questionPoolSize = 100;

/// Some of the training part's items, the same each time.
std::vector<int> poolOf(const ImageSet& images, std::size_t size)
{
    auto pool = shuffledIndices(static_cast<int>(images.places.size()), randomFor(0, Stream::Data));
    if (pool.size() < 3) {
        throw Error("Judging takes at least three training images.");
    }
    pool.resize(std::min(size, pool.size()));
    return pool;
}

Triplet threeOf(const std::vector<int>& pool, Random& random)
{
    Triplet triplet{-1, -1, -1};
    for (int& item : triplet) {
        int drawn = -1;
        while (drawn < 0 || std::ranges::count(triplet, drawn) != 0) {
            drawn = pool[random() % pool.size()];
        }
        item = drawn;
    }
    return triplet;
}

constexpr std::string_view bookPrefix = "judgements-";

std::string bookName(const ImageSet& images)
{
    return fmt::format("{}{:08x}.txt", bookPrefix, images.facts.fingerprint);
}

/// A picture's index depends on its pixels, so a book holds for one reading of a folder only.
/// Tries the usual reading and then 0.1's. Null if neither gives a book that `isWanted`.
template <class Test>
std::shared_ptr<const ImageSet> imagesWithBook(const std::string& source, Test isWanted)
{
    auto images = loadImageSet(source);
    if (!isWanted(bookName(*images)) && isPictureFolder(source)) {
        succeeds([&] { images = loadImageSet(source, {0, 0, 0}, firstReleaseReading); });
    }
    return isWanted(bookName(*images)) ? images : nullptr;
}

} // namespace

JudgementBook::JudgementBook(const Path& folder, std::shared_ptr<const ImageSet> images)
    : m_images(std::move(images)), m_file(folder / bookName(*m_images)),
      m_pool(poolOf(*m_images, questionPoolSize))
{
    reload();
}

Triplet JudgementBook::question() const
{
    auto random = randomFor(m_images->facts.fingerprint, Stream::Order, m_judgements.size());
    return threeOf(m_pool, random);
}

void JudgementBook::answer(int odd)
{
    auto triplet = question();
    std::swap(triplet.at(odd), triplet[2]);
    add({triplet});
}

void JudgementBook::importFrom(const Path& path)
{
    const auto more = readTriplets(path, itemRangeOf(*m_images));
    if (!std::ranges::search(m_judgements, more).empty()) {
        throw Error("The judgements in {} are here already, so nothing was added.", path.string());
    }
    add(more);
}

void JudgementBook::add(const Triplets& more)
{
    reload();
    auto all = m_judgements;
    all.insert(all.end(), more.begin(), more.end());
    write(std::move(all));
    m_additions.push_back(more);
}

void JudgementBook::undo()
{
    reload();
    auto all = m_judgements;
    const auto added = std::ranges::find_end(all, m_additions.back());
    all.erase(added.begin(), added.end());
    write(std::move(all));
    m_additions.pop_back();
}

/// Another window may have added to the file.
void JudgementBook::reload()
{
    if (const auto stamp = fileStamp(m_file); stamp != m_stamp) {
        const bool some = exists(m_file) && file_size(m_file) > 0;
        m_judgements = some ? readTriplets(m_file, itemRangeOf(*m_images)) : Triplets();
        m_stamp = stamp;
    }
}

void JudgementBook::write(Triplets judgements)
{
    create_directories(m_file.parent_path());
    writeFile(m_file, tripletsText(judgements));
    m_judgements = std::move(judgements);
    m_stamp = fileStamp(m_file);
}

std::shared_ptr<const ImageSet> imagesToJudge(const Path& folder, const std::string& source)
{
    const auto usual = loadImageSet(source);
    const auto isThere = [&](const std::string& name) { return exists(folder / name); };
    const auto judged = exists(folder) ? imagesWithBook(source, isThere) : nullptr;
    return judged ? judged : usual;
}

std::shared_ptr<const ImageSet> imagesOfBook(const Path& file, const std::string& source)
{
    const auto own = file.filename().string();
    const auto isOwn = [&](const std::string& name) { return name == own; };
    return own.starts_with(bookPrefix) ? imagesWithBook(source, isOwn) : nullptr;
}

ItemRange itemRangeOf(const ImageSet& images)
{
    return {images.itemCount(), fmt::format("the set has {} images", images.itemCount())};
}

Triplets brightnessTriplets(const ImageSet& images)
{
    constexpr int count = 20'000;
    constexpr int poolSize = 10'000;
    const auto pool = poolOf(images, poolSize);
    const auto pictures = images.items(pool);
    std::vector<int> light(pool.size());
    for (int i = 0; i < pictures.count(); ++i) {
        light[i] = std::accumulate(pictures.image(i).begin(), pictures.image(i).end(), 0);
    }
    const auto places = allIndices(pictures.count());
    auto random = randomFor(0, Stream::Data, 1);
    Triplets triplets(count);
    for (auto& triplet : triplets) {
        auto three = threeOf(places, random);
        std::ranges::sort(three, {}, [&](int place) { return light[place]; });
        const auto [dark, middle, bright] = three;
        triplet = light[middle] - light[dark] < light[bright] - light[middle]
                      ? Triplet{pool[dark], pool[middle], pool[bright]}
                      : Triplet{pool[middle], pool[bright], pool[dark]};
    }
    return triplets;
}

} // namespace vitrine
