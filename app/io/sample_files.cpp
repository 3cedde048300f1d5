#include "app/io/sample_files.h"

#include "app/io/image_files.h"
#include "core/storage/npy.h"
#include "widgets/images/to_qimage.h"

#include <QPainter>

namespace vitrine {
namespace {

QImage gridOf(const Images& images, int classes)
{
    constexpr int gap = 2;
    constexpr int comfortableSide = 700;
    const int square = static_cast<int>(std::ceil(std::sqrt(images.count())));
    const bool byClass = classes > 1 && images.count() % classes == 0;
    const int columns = byClass ? classes * std::max(1, square / classes) : square;
    const int rows = (images.count() + columns - 1) / columns;
    const QSize cell(images.shape.width + gap, images.shape.height + gap);

    QImage grid(columns * cell.width() + gap, rows * cell.height() + gap, QImage::Format_RGB32);
    grid.fill(QColor(48, 48, 48));
    QPainter painter(&grid);
    for (int i = 0; i < images.count(); ++i) {
        painter.drawImage(gap + i % columns * cell.width(), gap + i / columns * cell.height(),
                          toQImage(images, i));
    }
    painter.end();
    return grid.scaled(grid.size() *
                       std::clamp(comfortableSide / std::max(grid.width(), grid.height()), 1, 4));
}

} // namespace

SampleFormat sampleFormatOf(const Path& path)
{
    const std::map<std::string, SampleFormat> formats{
        {".png", SampleFormat::Png}, {".gif", SampleFormat::Gif}, {".npy", SampleFormat::Npy}};
    const auto found = formats.find(extensionOf(path));
    if (found == formats.end()) {
        throw Error("Samples are saved as .png, .gif or .npy, and {} is none of these.",
                    path.string());
    }
    return found->second;
}

void writeSamples(const Path& path, const std::vector<Frame>& frames, int classes)
{
    const auto& last = frames.back().noisy;
    const auto format = sampleFormatOf(path);
    if (format == SampleFormat::Npy) {
        const auto [channels, height, width] = last.shape;
        writeFile(path, encodeNpy({ElementType::U8,
                                   {last.count(), channels, height, width},
                                   {last.pixels.begin(), last.pixels.end()}}));
    } else if (format == SampleFormat::Png) {
        writePng(path, gridOf(last, classes));
    } else {
        std::vector<QImage> grids(frames.size());
        std::ranges::transform(frames, grids.begin(),
                               [&](const Frame& frame) { return gridOf(frame.noisy, classes); });
        writeGif(path, grids);
    }
}

void writeNumberedFrames(const Path& path, const std::vector<Frame>& frames, int classes)
{
    for (const auto& frame : frames) {
        const auto name = fmt::format("{}-{:04}.png", path.stem().string(), frame.step);
        writePng(path.parent_path() / name, gridOf(frame.noisy, classes));
    }
}

} // namespace vitrine
