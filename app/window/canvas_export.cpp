#include "app/window/canvas_export.h"

#include "app/io/image_files.h"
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

void savePicture(Canvas& canvas, const Path& path)
{
    const auto extension = extensionOf(path);
    if (extension == ".png") {
        writePng(path, imageOf(canvas, pictureScale));
        return;
    }
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const int resolution = canvas.logicalDpiX();
    if (extension == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(resolution);
        svg.setSize(canvas.size());
        svg.setViewBox(canvas.rect());
        canvas.paintOn(svg);
    } else if (extension == ".pdf") {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(resolution);
        pdf.setPageSize(QPageSize(QSizeF(canvas.size()) / resolution, QPageSize::Inch, {},
                                  QPageSize::ExactMatch));
        pdf.setPageMargins({});
        canvas.paintOn(pdf);
    } else {
        throw Error("Pictures are saved as .png, .svg or .pdf, and {} is none of these.",
                    path.string());
    }
    writeFile(path, buffer.data().toStdString());
}

} // namespace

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
                   [&canvas](const std::string& path) { savePicture(canvas, path); });
    });
    if (canvas.hasTable()) {
        menu->addAction("Save numbers…", &canvas, [&canvas, &messages] {
            exportFile(messages, canvas.objectName() + ".csv", "CSV table (*.csv)",
                       [&canvas](const std::string& path) { writeFile(path, canvas.csv()); });
        });
    }
    menu->addActions(canvas.actions());
    menu->popup(globalPosition);
}

QImage imageOf(Canvas& canvas, double scale)
{
    QImage image(canvas.size() * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    canvas.paintOn(image);
    return image;
}

} // namespace vitrine
