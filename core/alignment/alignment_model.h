#pragma once

#include "core/alignment/aligned_items.h"
#include "core/alignment/representation.h"
#include "core/base/batches.h"
#include "core/nn/optimiser.h"

namespace vitrine {

/// What an alignment run is built on. The run keeps its judgements, so it needs no file later.
struct AlignmentParts {
    AlignmentOptions options;
    std::unique_ptr<Representation> representation = {};
    TripletSplit judgements = {};
    std::uint32_t fingerprint = 0;       ///< of the judgements as they were read
    std::vector<std::string> names = {}; ///< one for each item, or none
    std::vector<std::string> notes = {};
    /// To show beside the items, if the representation has none of its own.
    std::shared_ptr<const ImageSet> pictures = {};
    /// Of the items' pictures. It decides which picture an index stands for.
    PictureReading reading = {};
};

/// The options, and for a saved run what AlignmentModel::state() stored.
AlignmentParts firstParts(const ModelSetup& setup, const ModelState* saved);

/// Fits a representation so that, of three items, the kept pair has the largest dot product:
/// loss = −log softmax(τ · (x_a·x_b, x_a·x_odd, x_b·x_odd))₀ + anchor · penalty / judgements
class AlignmentModel : public Model, public AlignedItems {
public:
    AlignmentModel(ModelSetup setup, AlignmentParts parts, const ModelState* saved);

    void requireData() const override { representation().images(); }
    std::vector<std::string> sources() const override;
    /// `source` holds either the images or the judgements.
    void relocate(RunSpec& spec, const std::string& source) const override;
    std::vector<std::string> dataNotes() const override { return m_parts.notes; }
    std::int64_t parameterCount() const override;
    std::int64_t stepsPerEpoch() const override { return m_batches.stepsPerEpoch(); }
    std::int64_t defaultSteps() const override;
    std::int64_t stepsBetweenScores() const override;

    StepResult trainStep(const StepPlace& place) override;
    Scores monitor() override;
    Scores scores() const override;
    Scores scoresOn(const DataSpec& data) const override;
    ModelState state(Contents contents) const override;

    AgreementBounds bounds() const override { return m_bounds; }
    double agreement() const override;
    ItemMap map() const override;
    Neighbours neighbours(int item) const override;
    std::vector<Disagreement> disagreements() const override;
    Features features() const override;

protected:
    const Representation& representation() const { return *m_parts.representation; }

private:
    enum class When { Before, Now };

    void rereadSettings() override { m_parts.options = AlignmentOptions(settings()); }

    /// These two take no gradient, and give tensors on the CPU.
    Tensor rows(std::span<const int> items, When when) const;
    Tensor similarities(std::span<const Triplet> triplets, When when) const;
    std::span<const Triplet> someTraining() const;
    Item describe(int item) const;

    AlignmentParts m_parts;
    std::vector<int> m_used;
    Batches m_batches;
    AgreementBounds m_bounds;
    Tensor m_logTemperature;
    std::unique_ptr<Adam> m_optimiser;
};

} // namespace vitrine
