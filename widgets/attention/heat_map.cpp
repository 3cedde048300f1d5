#include "widgets/attention/heat_map.h"

#include <algorithm>
#include <array>

namespace vitrine {
namespace {

QRgb mixed(QRgb from, QRgb to, double share)
{
    const auto part = [&](int (*channel)(QRgb)) {
        return qRound(std::lerp(channel(from), channel(to), share));
    };
    return qRgb(part(qRed), part(qGreen), part(qBlue));
}

QRgb along(std::span<const QRgb> stops, double level)
{
    const auto last = static_cast<int>(stops.size()) - 1;
    const double place = level > 0 ? std::min(level, 1.0) * last : 0;
    const int low = std::min(static_cast<int>(place), last - 1);
    return mixed(stops[low], stops[low + 1], place - low);
}

constexpr std::array<QRgb, 5> heat{0x000004, 0x57106e, 0xbc3754, 0xf98e09, 0xfcffa4};
constexpr std::array<QRgb, 3> bySign{0x2166ac, 0xf7f7f7, 0xb2182b};

} // namespace

int cellAt(QPoint pixel, QSize image, GridSize grid)
{
    // A network pads an image until its cells are whole.
    const auto cell = [](int place, int side, int cells) {
        return place / ((side + cells - 1) / cells);
    };
    return cell(pixel.y(), image.height(), grid.height) * grid.width +
           cell(pixel.x(), image.width(), grid.width);
}

QImage heatOver(const QImage& backdrop, std::span<const float> weights, GridSize grid, float top)
{
    constexpr double backdropShare = 0.25;
    auto image = backdrop.convertToFormat(QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x) {
            const float weight = weights[cellAt({x, y}, image.size(), grid)];
            line[x] = mixed(along(heat, weight / top), line[x], backdropShare);
        }
    }
    return image;
}

QImage matrixImage(std::span<const float> values, GridSize size)
{
    const auto [low, high] = std::ranges::minmax(values);
    const double top = std::max(-low, high);
    QImage image(size.width, size.height, QImage::Format_RGB32);
    for (int y = 0; y < size.height; ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < size.width; ++x) {
            const double level = values[y * size.width + x] / top;
            // The root shows a map's faint weights beside its peaks.
            line[x] = low < 0 ? along(bySign, (1 + level) / 2) : along(heat, std::sqrt(level));
        }
    }
    return image;
}

} // namespace vitrine
