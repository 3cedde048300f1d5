#pragma once

#include "core/diffusion/generation.h"
#include "widgets/diffusion/scrubber.h"
#include "widgets/images/image_grid.h"

namespace vitrine {

/// The reverse process, frame by frame: the noisy images, with what the model takes to be their
/// noise and their clean form, and a filmstrip of one of them.
class DenoiseView : public QWidget {
    Q_OBJECT
public:
    /// With no `classes`, the images have no captions.
    explicit DenoiseView(QStringList classes);

    /// Forgets the frames so far, and plays the next ones as they come.
    void begin(int steps, int every);
    void addFrame(Frame frame);
    /// No more frames will come, although some may be missing.
    void end();
    void setBrightness(double gain);
    /// Another scrubber over the same frames, for a view that follows this one.
    Scrubber* makeTwinScrubber(const QString& name);

    const std::vector<Frame>& frames() const { return m_frames; }
    int position() const { return m_scrubber->position(); }
    int selectedSample() const { return m_sample; }
    void selectSample(int sample);

signals:
    void ended();

    /// Another frame, or another sample, is now the current one.
    void currentChanged();

private:
    void showFrame();

    QStringList m_classes;
    std::vector<Frame> m_frames;
    std::vector<int> m_stripFrames;
    int m_steps = 0;
    int m_totalFrames = 0;
    int m_sample = 0;
    double m_gain = 1;
    ImageGrid* m_noisy;
    ImageGrid* m_noise;
    ImageGrid* m_clean;
    ImageGrid* m_strip;
    Scrubber* m_scrubber;
};

} // namespace vitrine
