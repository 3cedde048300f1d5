#pragma once

#include <QColor>
#include <QIcon>
#include <QStyle>

namespace vitrine {

/// Every colour of the window. The palette is made from it.
struct Theme {
    QColor window;
    QColor base;
    QColor button;
    QColor text;
    QColor mutedText;
    QColor line;
    QColor accent;
    QColor danger;
    /// Okabe and Ito's colours, which colour-blind readers can tell apart.
    std::vector<QColor> series;

    QColor seriesColour(int index) const { return series[index % series.size()]; }
};

/// For QApplication::setStyle(), which takes it over.
QStyle* makeStyle();
void applyTheme(bool dark);
const Theme& theme();

/// Enlarges text and lines throughout the program, for a projector.
void setPresenting(bool on);
bool isPresenting();

/// One of the project's line icons. It takes the colour of the text when it is drawn.
QIcon icon(const QString& name);
QIcon accentIcon(const QString& name);

QColor withAlpha(QColor colour, double alpha);

} // namespace vitrine
