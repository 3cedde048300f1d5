#pragma once

#include "core/alignment/alignment_options.h"
#include "core/nn/weights.h"
#include "core/run/model.h"
#include "core/sources/image_set.h"

namespace vitrine {

/// What alignment adjusts: a way to give each item a row of features.
class Representation {
public:
    virtual ~Representation() = default;

    /// [items, features], now and before any alignment.
    virtual Tensor of(std::span<const int> items) const = 0;
    virtual Tensor atStart(std::span<const int> items) const = 0;
    virtual int itemCount() const = 0;
    /// Null if the items have no pictures.
    virtual const ImageSet* images() const { return nullptr; }

    virtual NamedTensors parameters() const = 0;
    /// How far the parameters have strayed from where they are held.
    virtual Tensor anchorPenalty() const = 0;
    /// Whether similarities come in units of their own, so that the softmax needs a temperature.
    virtual bool hasOwnUnits() const { return true; }
    /// The loss of another task that it must stay good at, and its scores there.
    virtual Tensor otherLoss(std::int64_t /*step*/) { return {}; }
    virtual Scores otherScores() const { return {}; }
    virtual void afterStep() {}

    virtual void save(ModelState& state) const = 0;
};

/// Free, non-negative features for each item, as in SPoSE (Hebart et al. 2020).
/// Items outside `judged` have all zeros.
std::unique_ptr<Representation> makeEmbedding(const ModelSetup& setup, int items, int dimensions,
                                              const UsedItems& judged, const ModelState* saved);
/// X W for given features X, with W held near the identity (Muttenthaler et al. 2023).
std::unique_ptr<Representation> makeLinearMap(const ModelSetup& setup, const Tensor& features,
                                              const ModelState* saved);

} // namespace vitrine
