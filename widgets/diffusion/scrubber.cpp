#include "widgets/diffusion/scrubber.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

namespace vitrine {

Scrubber::Scrubber(const QString& name)
    : m_play(named(new QToolButton, "Play " + name, "Play or pause")),
      m_slider(named(new QSlider(Qt::Horizontal), name, "Drag, or use the arrow keys.")),
      m_caption(named(plainLabel(), name + " caption"))
{
    m_caption->setWordWrap(false);
    m_caption->setMinimumWidth(11 * em(this));
    m_slider->setPageStep(1);
    setLayout(flush(row({m_play, {m_slider, 1}, m_caption})));
    connect(m_play, &QToolButton::clicked, this, [this] {
        if (!isPlaying() && position() == m_slider->maximum()) {
            setPosition(0);
        }
        setPlaying(!isPlaying());
    });
    connect(m_slider, &QSlider::actionTriggered, this, [this] {
        setPlaying(false);
        m_slider->setSliderPosition(std::min(m_slider->sliderPosition(), m_ready - 1));
    });
    connect(m_slider, &QSlider::valueChanged, this, &Scrubber::positionChanged);
    connect(&m_timer, &QTimer::timeout, this, &Scrubber::advance);
    setFrames(0, 0);
    setPlaying(false);
}

void Scrubber::setFrames(int ready, int total)
{
    constexpr int wholePlayMilliseconds = 2500;
    m_ready = ready;
    m_slider->setMaximum(std::max(0, total - 1));
    if (const int pace = std::clamp(wholePlayMilliseconds / std::max(1, total), 34, 250);
        pace != m_timer.interval()) {
        m_timer.setInterval(pace);
    }
    setEnabled(ready > 0);
}

void Scrubber::setPlaying(bool playing)
{
    playing ? m_timer.start() : m_timer.stop();
    m_play->setIcon(icon(playing ? "pause" : "play"));
}

void Scrubber::advance()
{
    setPosition(std::min(position() + 1, m_ready - 1));
    if (position() == m_slider->maximum()) {
        setPlaying(false);
    }
}

} // namespace vitrine
