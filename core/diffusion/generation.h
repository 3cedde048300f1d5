#pragma once

#include "core/attention/attention_picture.h"
#include "core/base/progress.h"
#include "core/diffusion/schedule.h"
#include "core/sources/image_set.h"
#include "core/storage/array.h"

#include <optional>

namespace vitrine {

enum class SamplerKind { Ddpm, Ddim, Dpm };

constexpr int maxSamples = 100'000;

struct SampleRequest {
    std::vector<int> labels; ///< the class of each image
    SamplerKind sampler = SamplerKind::Ddpm;
    int steps = 100;
    double guidance = 1;
    std::uint64_t seed = 0;

    /// The steps to take if `other` is used in place of this request's sampler.
    int stepsFor(SamplerKind other) const
    {
        if ((other == SamplerKind::Ddpm) == (sampler == SamplerKind::Ddpm)) {
            return other == SamplerKind::Ddpm ? std::max(steps, 100) : steps;
        }
        return other == SamplerKind::Ddpm ? 100 : 20;
    }
};

/// Image i gets classes[i mod their number].
std::vector<int> cycledLabels(int count, const std::vector<int>& classes);
std::vector<int> cycledLabels(int count, int classCount);

/// One moment of the reverse process.
struct Frame {
    int step = 0;     ///< how many sampler steps have been taken
    int timestep = 0; ///< of the noise schedule; -1 when no noise is left
    Images noisy;
    Images predictedNoise; ///< mid-grey is 0
    Images predictedClean;
    Array exact; ///< the noisy images as the network gets them
};

/// What one block of the network puts out for one image.
struct BlockOutput {
    std::string name;
    int channels = 0;
    Images maps; ///< the first of them, each stretched from black to white
};

/// A reverse process under way, on its own copy of the weights.
class Generation {
public:
    virtual ~Generation() = default;

    virtual int steps() const = 0;
    virtual int stepsTaken() const = 0;
    virtual void advance() = 0;
    virtual Frame frame() = 0;

    /// Every block, in order, for one sample of any of its frames.
    virtual std::vector<BlockOutput> lookInside(const Frame& frame, int sample) const = 0;
    virtual std::vector<AttentionPicture> attentionIn(const Frame& frame, int sample) const = 0;

    bool isFinished() const { return stepsTaken() == steps(); }
    /// Whether now is the start, the end or a multiple of `every` steps.
    bool isFrameDue(int every) const { return isFinished() || stepsTaken() % every == 0; }
    /// Runs to the end. Returns a frame every so many steps, or only the last if `every` is 0.
    std::vector<Frame> finish(int every = 0, const Progress& progress = {});
};

/// What fixed noise turned into, some way into training.
struct TrainingPreview {
    std::int64_t step = 0;
    Images images;
};

struct NoiseLosses {
    std::vector<double> timesteps;
    std::vector<double> losses;
};

/// The facet of a model that draws images.
class ImageGenerator {
public:
    static constexpr auto description = "a diffusion model";

    virtual ~ImageGenerator() = default;

    virtual const ImageFacts& imageFacts() const = 0;
    /// The run's quick sampler, for `count` images that cycle through the classes.
    virtual SampleRequest quickRequest(int count) const = 0;
    virtual std::unique_ptr<Generation> generate(const SampleRequest& request) const = 0;

    /// What the fixed noise turns into now, and what it did at a bounded number of earlier steps.
    virtual Images preview() const = 0;
    virtual const std::vector<TrainingPreview>& earlierPreviews() const = 0;

    /// These two throw if the run's images are missing.
    virtual const Images& trainingImages() const = 0;
    virtual NoiseLosses lossByNoise() const = 0;
    /// A training image, or failing that a sample, at the schedule's spreadTimesteps(stages).
    virtual Images forwardProcess(const NoiseSchedule& schedule, int stages) const = 0;
};

} // namespace vitrine
