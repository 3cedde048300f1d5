#include "widgets/images/to_qimage.h"

namespace vitrine {

QImage toQImage(const Images& images, int index, double gain)
{
    const auto [channels, height, width] = images.shape;
    const auto* pixel = images.image(index).data();
    const int plane = channels == 3 ? height * width : 0;
    const auto level = [gain](int value) { return std::min(255, static_cast<int>(value * gain)); };
    QImage image(width, height, QImage::Format_RGB32);
    for (int y = 0; y < height; ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < width; ++x, ++pixel) {
            line[x] = qRgb(level(pixel[0]), level(pixel[plane]), level(pixel[2 * plane]));
        }
    }
    return image;
}

} // namespace vitrine
