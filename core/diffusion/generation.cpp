#include "core/diffusion/generation.h"

#include "core/base/compute.h"
#include "core/base/indices.h"

#include <numeric>

namespace vitrine {

std::vector<int> cycledLabels(int count, const std::vector<int>& classes)
{
    if (count < 1 || count > maxSamples) {
        throw Error("Vitrine draws from 1 to {} images at once, not {}.", maxSamples, count);
    }
    std::vector<int> labels(count);
    for (int i = 0; i < count; ++i) {
        labels[i] = classes.at(i % classes.size());
    }
    return labels;
}

std::vector<int> cycledLabels(int count, int classCount)
{
    auto classes = allIndices(classCount);
    return cycledLabels(count, classes);
}

std::vector<Frame> Generation::finish(int every, const Progress& progress)
{
    std::vector<Frame> frames;
    if (every > 0) {
        requireMemory(8.0 * steps() / every * static_cast<double>(frame().noisy.pixels.size()),
                      "Keeping so many frames");
    }
    for (; !isFinished(); advance()) {
        progress.report("Sampling", 1.0 * stepsTaken() / steps());
        if (every > 0 && isFrameDue(every)) {
            frames.push_back(frame());
        }
    }
    frames.push_back(frame());
    return frames;
}

} // namespace vitrine
