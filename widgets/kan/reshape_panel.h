#pragma once

#include <QWidget>

namespace vitrine {

/// The edits that apply to a whole KAN.
class ReshapePanel : public QWidget {
    Q_OBJECT
public:
    explicit ReshapePanel(bool canRefit);

signals:
    void snapRequested();
    void refitRequested();
    void refineRequested();
    void gridUpdateRequested();
    void nodeRequested(bool product);
    void layerRequested();
};

} // namespace vitrine
