#pragma once

#include <QWidget>

namespace vitrine {

/// The edits that apply to a whole KAN.
class ReshapePanel : public QWidget {
    Q_OBJECT
public:
    ReshapePanel();

signals:
    void snapRequested();
    void refineRequested();
    void gridUpdateRequested();
    void nodeRequested(bool product);
    void layerRequested();
};

} // namespace vitrine
