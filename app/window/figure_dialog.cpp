#include "app/window/figure_dialog.h"

#include "app/window/canvas_export.h"
#include "app/window/file_dialogs.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QSettings>

namespace vitrine {
namespace {

constexpr double centimetresPerInch = 2.54;
constexpr int dotsPerInch = 300;
const QString widthKey = "figureWidth";

Picture figureOf(const Plot& plot, QSizeF centimetres, const QString& xLabel, const QString& yLabel)
{
    const auto dots = (centimetres * dotsPerInch / centimetresPerInch).toSize();
    return {dots, dotsPerInch, [=, &plot](QPaintDevice& device) {
                plot.paintFigure(device, dots, dotsPerInch, xLabel, yLabel);
            }};
}

QDoubleSpinBox* lengthField(const QString& name, double value)
{
    auto* field = named(new QDoubleSpinBox, name);
    field->setRange(3, 40);
    field->setDecimals(1);
    field->setSingleStep(0.5);
    field->setSuffix(" cm");
    field->setValue(value);
    return field;
}

} // namespace

void askToSaveFigure(Plot& plot, MessageBar& messages)
{
    constexpr double shape = 0.8;
    auto* dialog = new QDialog(&plot);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Save figure");
    auto* width = lengthField("Figure width", QSettings().value(widthKey, 8).toDouble());
    auto* height = lengthField("Figure height", shape * width->value());
    auto* xTitle = named(new QLineEdit(plot.content().xLabel.simplified()), "X axis title");
    auto* yTitle = named(new QLineEdit(plot.content().yLabel.simplified()), "Y axis title");
    auto* preview = named(new QLabel, "Figure preview");
    preview->setAlignment(Qt::AlignCenter);
    preview->setFixedSize(QSize(32, 26) * em(&plot));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    named(buttons->addButton("Save…", QDialogButtonBox::AcceptRole), "Save the figure");
    dialog->setLayout(column(
        {preview, row({new QLabel("X axis"), xTitle, new QLabel("Y axis"), yTitle}),
         row({new QLabel("Width"), width, new QLabel("Height"), height, Cell::space(), buttons})}));

    const auto figure = [=, &plot] {
        return figureOf(plot, {width->value(), height->value()}, xTitle->text(), yTitle->text());
    };
    const auto showPreview = [=] {
        const double ratio = preview->devicePixelRatio();
        auto image =
            imageOf(figure(), 1)
                .scaled(preview->size() * ratio, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        image.setDevicePixelRatio(ratio);
        preview->setPixmap(QPixmap::fromImage(image));
    };
    QObject::connect(width, &QDoubleSpinBox::valueChanged, dialog, [=](double centimetres) {
        const QSignalBlocker quiet(height);
        height->setValue(shape * centimetres);
        showPreview();
    });
    QObject::connect(height, &QDoubleSpinBox::valueChanged, dialog, showPreview);
    for (auto* title : {xTitle, yTitle}) {
        QObject::connect(title, &QLineEdit::textChanged, dialog, showPreview);
    }
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, &plot, &messages] {
        QSettings().setValue(widthKey, width->value());
        dialog->accept();
        exportFile(messages, plot.objectName() + ".pdf",
                   "PDF document (*.pdf);;SVG drawing (*.svg);;PNG image (*.png)",
                   [picture = figure()](const std::string& path) { savePicture(picture, path); });
    });
    showPreview();
    dialog->open();
}

} // namespace vitrine
