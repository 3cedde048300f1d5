#include "app/io/image_files.h"

#include "core/base/compute.h"
#include "core/base/error.h"

#include <QBuffer>

#include <span>

#include <cgif.h>
#include <libimagequant.h>

namespace vitrine {
namespace {

struct IndexedFrame {
    std::vector<std::uint8_t> palette; ///< red, green and blue of each entry
    std::vector<std::uint8_t> pixels;
};

/// With the 256 colours that fit the frame best. Empty if that fails.
IndexedFrame quantised(const QImage& frame)
{
    const auto rgba = frame.convertToFormat(QImage::Format_RGBX8888);
    const std::unique_ptr<liq_attr, void (*)(liq_attr*)> options(liq_attr_create(),
                                                                 liq_attr_destroy);
    constexpr int fastestAtFullDepth = 7;
    liq_set_speed(options.get(), fastestAtFullDepth);
    const std::unique_ptr<liq_image, void (*)(liq_image*)> image(
        liq_image_create_rgba(options.get(), rgba.constBits(), rgba.width(), rgba.height(), 0),
        liq_image_destroy);
    liq_result* fitted = nullptr;
    if (!image || liq_image_quantize(image.get(), options.get(), &fitted) != LIQ_OK) {
        return {};
    }
    const std::unique_ptr<liq_result, void (*)(liq_result*)> owner(fitted, liq_result_destroy);
    // Dithering would look like the noise that these pictures are about.
    liq_set_dithering_level(fitted, 0);
    IndexedFrame indexed{{}, std::vector<std::uint8_t>(std::size_t(rgba.width()) * rgba.height())};
    if (liq_write_remapped_image(fitted, image.get(), indexed.pixels.data(),
                                 indexed.pixels.size()) != LIQ_OK) {
        return {};
    }
    const auto* palette = liq_get_palette(fitted);
    for (const auto& colour : std::span(palette->entries, palette->count)) {
        indexed.palette.insert(indexed.palette.end(), {colour.r, colour.g, colour.b});
    }
    return indexed;
}

bool addGifFrame(CGIF* gif, IndexedFrame& frame, int hundredths)
{
    CGIF_FrameConfig config{};
    config.pLocalPalette = frame.palette.data();
    config.numLocalPaletteEntries = frame.palette.size() / 3;
    config.pImageData = frame.pixels.data();
    config.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
    config.delay = hundredths;
    return !frame.pixels.empty() && cgif_addframe(gif, &config) == CGIF_OK;
}

} // namespace

void writePng(const Path& path, const QImage& image)
{
    QBuffer buffer;
    if (!image.save(&buffer, "PNG")) {
        throw Error(Error::Cause::System, "Cannot encode {} as PNG.", path.string());
    }
    writeFile(path, buffer.data().toStdString());
}

void writeGif(const Path& path, const std::vector<QImage>& frames)
{
    std::vector<IndexedFrame> indexed(frames.size());
    parallelEach(static_cast<int>(frames.size()),
                 [&](int i) { indexed[i] = quantised(frames[i]); });
    std::string bytes;
    CGIF_Config config{};
    config.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE;
    config.width = frames.front().width();
    config.height = frames.front().height();
    config.pContext = &bytes;
    config.pWriteFn = [](void* context, const std::uint8_t* data, std::size_t size) {
        static_cast<std::string*>(context)->append(reinterpret_cast<const char*>(data), size);
        return 0;
    };
    CGIF* gif = cgif_newgif(&config);
    bool encoded = gif != nullptr;
    for (auto& frame : indexed) {
        encoded = encoded && addGifFrame(gif, frame, &frame == &indexed.back() ? 200 : 15);
    }
    if (gif == nullptr || cgif_close(gif) != CGIF_OK || !encoded) {
        throw Error(Error::Cause::System, "Cannot encode {} as GIF.", path.string());
    }
    writeFile(path, bytes);
}

} // namespace vitrine
