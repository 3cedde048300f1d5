#include "widgets/diffusion/denoise_view.h"

#include "core/numeric/statistics.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/images/to_qimage.h"

namespace vitrine {

DenoiseView::DenoiseView(QStringList classes)
    : m_classes(std::move(classes)),
      m_noisy(new ImageGrid("Samples", "Press Generate to watch images emerge from noise.", 5)),
      m_noise(new ImageGrid("Predicted noise", {}, 5)),
      m_clean(new ImageGrid("Predicted clean images", {}, 5)),
      m_strip(new ImageGrid("Filmstrip", "Click a sample to follow it here.")),
      m_scrubber(new Scrubber("Denoising"))
{
    m_strip->setFixedHeight(9 * em(this) / 2);
    auto* estimates = column({mutedLabel("Predicted noise"),
                              {m_noise, 1},
                              mutedLabel("Predicted clean image"),
                              {m_clean, 1}});
    setLayout(flush(column({m_scrubber, {row({{m_noisy, 5}, {estimates, 2}}), 1}, m_strip})));

    connect(m_scrubber, &Scrubber::positionChanged, this, &DenoiseView::showFrame);
    for (auto* grid : {m_noisy, m_noise, m_clean}) {
        connect(grid, &ImageGrid::imageClicked, this, &DenoiseView::selectSample);
    }
    connect(m_strip, &ImageGrid::imageClicked, this, [this](int index) {
        m_scrubber->setPlaying(false);
        m_scrubber->setPosition(m_stripFrames.at(index));
    });
}

void DenoiseView::begin(int steps, int every)
{
    m_frames.clear();
    m_steps = steps;
    m_totalFrames = 1 + (steps + every - 1) / every;
    m_scrubber->setFrames(0, m_totalFrames);
    m_scrubber->setPosition(0);
    m_scrubber->setPlaying(true);
}

void DenoiseView::addFrame(Frame frame)
{
    m_frames.push_back(std::move(frame));
    m_scrubber->setFrames(static_cast<int>(m_frames.size()), m_totalFrames);
    showFrame();
}

void DenoiseView::end()
{
    m_totalFrames = static_cast<int>(m_frames.size());
    m_scrubber->setFrames(m_totalFrames, m_totalFrames);
    emit ended();
}

void DenoiseView::setBrightness(double gain)
{
    m_gain = gain;
    showFrame();
}

void DenoiseView::selectSample(int sample)
{
    m_sample = sample;
    showFrame();
}

Scrubber* DenoiseView::makeTwinScrubber(const QString& name)
{
    auto* twin = new Scrubber(name);
    connect(this, &DenoiseView::currentChanged, twin, [this, twin] {
        const QSignalBlocker quiet(twin);
        twin->setFrames(static_cast<int>(m_frames.size()), m_totalFrames);
        twin->setPosition(position());
        twin->setCaption(m_scrubber->caption());
    });
    connect(twin, &Scrubber::positionChanged, this, [this](int frame) {
        m_scrubber->setPlaying(false);
        m_scrubber->setPosition(frame);
    });
    return twin;
}

void DenoiseView::showFrame()
{
    constexpr int longestStrip = 11;
    if (position() >= std::ssize(m_frames)) {
        return;
    }
    const auto& frame = m_frames[position()];
    m_noisy->setImages(frame.noisy, m_classes, m_gain);
    m_noisy->setSelected(m_sample);
    m_noise->setImages(frame.predictedNoise, {});
    m_clean->setImages(frame.predictedClean, {}, m_gain);
    m_scrubber->setCaption(QString("Step %1 of %2").arg(frame.step).arg(m_steps) +
                           (frame.timestep >= 0 ? QString(" · t = %1").arg(frame.timestep) : ""));

    std::vector<QImage> strip;
    QStringList captions;
    m_stripFrames.clear();
    for (const double place :
         evenlySpaced({0, m_totalFrames - 1.0}, std::min(longestStrip, m_totalFrames))) {
        if (const int index = qRound(place); index < std::ssize(m_frames)) {
            m_stripFrames.push_back(index);
            strip.push_back(toQImage(m_frames[index].noisy, m_sample, m_gain));
            captions.append(QString::number(m_frames[index].step));
        }
    }
    m_strip->setImages(std::move(strip), captions);
    emit currentChanged();
}

} // namespace vitrine
