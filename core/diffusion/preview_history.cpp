#include "core/diffusion/preview_history.h"

#include <cmath>

namespace vitrine {

PreviewHistory::PreviewHistory(const ModelState* saved, ImageShape shape,
                               const std::vector<int>& labels)
{
    if (saved == nullptr || !saved->arrays.contains("previews")) {
        return;
    }
    const auto& bytes = saved->arrays.at("previews").bytes;
    const auto& steps = saved->structure.at("previewSteps");
    const auto size = labels.size() * shape.size();
    if (bytes.size() != steps.size() * size) {
        throw Error("Its previews do not match their list of steps.");
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const char* first = bytes.data() + i * size;
        m_previews.push_back({steps[i], {shape, {first, first + size}, labels}});
    }
}

void PreviewHistory::add(TrainingPreview preview)
{
    m_previews.push_back(std::move(preview));
    if (std::ssize(m_previews) <= capacity) {
        return;
    }
    // On a square-root scale, since a model changes fastest at the start.
    const auto gapWithout = [&](int i) {
        return std::sqrt(m_previews[i + 1].step) - std::sqrt(m_previews[i - 1].step);
    };
    int crowded = 1;
    for (int i = 2; i < capacity; ++i) {
        crowded = gapWithout(i) < gapWithout(crowded) ? i : crowded;
    }
    m_previews.erase(m_previews.begin() + crowded);
}

void PreviewHistory::save(ModelState& state) const
{
    if (m_previews.empty()) {
        return;
    }
    const auto& first = m_previews.front().images;
    Array all{ElementType::U8,
              {std::ssize(m_previews), first.count(), first.shape.channels, first.shape.height,
               first.shape.width},
              {}};
    for (const auto& [step, images] : m_previews) {
        state.structure["previewSteps"].push_back(step);
        all.bytes.append(reinterpret_cast<const char*>(images.pixels.data()), images.pixels.size());
    }
    state.arrays["previews"] = std::move(all);
}

} // namespace vitrine
