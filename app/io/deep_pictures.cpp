#include "app/io/deep_pictures.h"

#include <algorithm>

namespace vitrine {
namespace {

constexpr int alphaChannel = 3;

/// 16-bit samples in a pixel: one of grey, or red, green, blue and alpha.
int deepChannelsOf(const QImage& image)
{
    return image.format() == QImage::Format_Grayscale16 ? 1 : image.depth() == 64 ? 4 : 0;
}

} // namespace

int deepPeakOf(const QImage& image)
{
    constexpr int hotFactor = 16;
    const int channels = deepChannelsOf(image);
    const auto line = [&](int y) { return reinterpret_cast<const quint16*>(image.scanLine(y)); };
    quint16 peak = 0;
    quint16 shared = 0; // the most that two neighbours both reach
    for (int y = 0; channels > 0 && y < image.height(); ++y) {
        const auto* samples = line(y);
        const auto* above = y > 0 ? line(y - 1) : nullptr;
        for (int i = 0; i < channels * image.width(); ++i) {
            if (i % channels != alphaChannel) {
                const auto neighbour = std::max<quint16>(i >= channels ? samples[i - channels] : 0,
                                                         above != nullptr ? above[i] : 0);
                peak = std::max(peak, samples[i]);
                shared = std::max(shared, std::min(samples[i], neighbour));
            }
        }
    }
    return shared > 0 && peak > hotFactor * shared ? shared : peak;
}

void stretchDeep(QImage& image, int white)
{
    constexpr std::uint32_t most = UINT16_MAX;
    const int channels = deepChannelsOf(image);
    if (channels == 0 || white == 0 || white >= UINT16_MAX) {
        return;
    }
    for (int y = 0; y < image.height(); ++y) {
        auto* samples = reinterpret_cast<quint16*>(image.scanLine(y));
        for (int i = 0; i < channels * image.width(); ++i) {
            if (i % channels != alphaChannel) {
                samples[i] = std::min(most, samples[i] * most / white);
            }
        }
    }
}

} // namespace vitrine
