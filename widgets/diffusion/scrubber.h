#pragma once

#include <QLabel>
#include <QSlider>
#include <QTimer>
#include <QToolButton>

namespace vitrine {

/// Play, pause and a slider over frames, of which more may still be on their way.
class Scrubber : public QWidget {
    Q_OBJECT
public:
    /// The slider is called `name`, and the button "Play " + name.
    explicit Scrubber(const QString& name);

    /// `ready` of `total` frames can be shown; playing waits for the rest.
    void setFrames(int ready, int total);
    void setCaption(const QString& caption) { m_caption->setText(caption); }
    QString caption() const { return m_caption->text(); }

    int position() const { return m_slider->value(); }
    void setPosition(int frame) { m_slider->setValue(frame); }
    bool isPlaying() const { return m_timer.isActive(); }
    void setPlaying(bool playing);

signals:
    void positionChanged(int frame);

private:
    void advance();

    QToolButton* m_play;
    QSlider* m_slider;
    QLabel* m_caption;
    QTimer m_timer;
    int m_ready = 0;
};

} // namespace vitrine
