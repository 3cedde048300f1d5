#pragma once

#include "core/diffusion/generation.h"
#include "core/run/model.h"

namespace vitrine {

/// Previews from step 0 to now, in bounded space: when full, it thins out the most crowded.
class PreviewHistory {
public:
    static constexpr int capacity = 40;

    PreviewHistory(const ModelState* saved, ImageShape shape, const std::vector<int>& labels);

    void add(TrainingPreview preview);
    const std::vector<TrainingPreview>& previews() const { return m_previews; }
    void save(ModelState& state) const;

private:
    std::vector<TrainingPreview> m_previews;
};

} // namespace vitrine
