#include "app/window/canvas_export.h"

#include "app/io/image_files.h"
#include "app/window/figure_dialog.h"
#include "app/window/file_dialogs.h"
#include "core/base/error.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QMenu>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace vitrine {
namespace {

constexpr double pictureScale = 2;

Picture pictureOf(Canvas& canvas)
{
    return {canvas.size(), canvas.logicalDpiX(),
            [&canvas](QPaintDevice& device) { canvas.paintOn(device); }};
}

} // namespace

void savePicture(const Picture& picture, const Path& path)
{
    const auto extension = extensionOf(path);
    if (extension == ".png") {
        constexpr double metresPerInch = 0.0254;
        auto image = imageOf(picture, pictureScale);
        image.setDotsPerMeterX(qRound(pictureScale * picture.dotsPerInch / metresPerInch));
        image.setDotsPerMeterY(image.dotsPerMeterX());
        writePng(path, image);
        return;
    }
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const int resolution = picture.dotsPerInch;
    if (extension == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(resolution);
        svg.setSize(picture.dots);
        svg.setViewBox(QRect({}, picture.dots));
        picture.paint(svg);
    } else if (extension == ".pdf") {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(resolution);
        pdf.setPageSize(QPageSize(QSizeF(picture.dots) / resolution, QPageSize::Inch, {},
                                  QPageSize::ExactMatch));
        pdf.setPageMargins({});
        picture.paint(pdf);
    } else {
        throw Error("Pictures are saved as .png, .svg or .pdf, and {} is none of these.",
                    path.string());
    }
    writeFile(path, buffer.data().toStdString());
}

void showExportMenu(Canvas& canvas, QPoint globalPosition, MessageBar& messages)
{
    auto* menu = new QMenu(&canvas);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Copy picture", &canvas, [&canvas] {
        QApplication::clipboard()->setImage(imageOf(canvas, pictureScale));
    });
    menu->addAction("Save picture…", &canvas, [&canvas, &messages] {
        exportFile(messages, canvas.objectName() + ".png",
                   "PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)",
                   [&canvas](const std::string& path) { savePicture(pictureOf(canvas), path); });
    });
    if (auto* plot = qobject_cast<Plot*>(&canvas)) {
        menu->addAction("Save figure…", plot,
                        [plot, &messages] { askToSaveFigure(*plot, messages); });
    }
    if (canvas.hasTable()) {
        menu->addAction("Save numbers…", &canvas, [&canvas, &messages] {
            exportFile(messages, canvas.objectName() + ".csv", "CSV table (*.csv)",
                       [&canvas](const std::string& path) { writeFile(path, canvas.csv()); });
        });
    }
    menu->addActions(canvas.actions());
    menu->popup(globalPosition);
}

QImage imageOf(const Picture& picture, double scale)
{
    QImage image(picture.dots * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    picture.paint(image);
    return image;
}

QImage imageOf(Canvas& canvas, double scale)
{
    return imageOf(pictureOf(canvas), scale);
}

} // namespace vitrine
