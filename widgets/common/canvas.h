#pragma once

#include <QWidget>

namespace vitrine {

/// A plot or a picture. Right-clicking one opens a menu that exports it, with its own actions last.
class Canvas : public QWidget {
    Q_OBJECT
public:
    explicit Canvas(const QString& name);

    /// Draws what is on screen, at its size there, on a picture or a page.
    virtual void paintOn(QPaintDevice& device);
    /// The numbers behind the picture, if it has any to offer.
    virtual bool hasTable() const { return false; }
    virtual std::string csv() const { return {}; }

protected:
    virtual void paint(QPainter& /*painter*/) {}
    void paintEvent(QPaintEvent* event) override;
    /// One muted sentence in the middle, for when there is nothing to show yet.
    void paintPlaceholder(QPainter& painter, const QString& text) const;

private:
    void paintAll(QPaintDevice& device);
};

} // namespace vitrine
