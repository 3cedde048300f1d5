#pragma once

#include "core/base/batches.h"
#include "core/features/dataset.h"

#include <memory>

namespace vitrine {

enum class Optimiser { Automatic, Adam, Lbfgs, LeastSquares };

struct TrainingOptions {
    Optimiser optimiser = Optimiser::Automatic;
    std::optional<std::int64_t> steps = {}; ///< of a stretch; otherwise what suits the optimiser
    bool robust = false;
    double rate = 0.01; ///< Adam's, at its peak
    int batch = 256;    ///< Adam's
    std::uint64_t seed = 0;
};

struct TrainingStep {
    double loss = 0;        ///< without the penalties
    bool converged = false; ///< further steps would gain nothing
};

/// Trains a model of a table. A stretch of steps ends on the state that did best on the validation
/// rows. Subclasses hold the model, and take the steps.
class Trainer {
public:
    /// β₁ and β₂
    static constexpr std::pair adamDecay{0.9, 0.99};
    static constexpr int lbfgsIterations = 30; ///< in one step

    Trainer(Dataset data, const TrainingOptions& options);
    virtual ~Trainer() = default;

    const Dataset& data() const { return m_data; }
    const Encoding& encoding() const { return m_data.encoding(); }
    const TrainingOptions& options() const { return m_options; }
    /// The batch size and the seed must stay as they were.
    void setOptions(const TrainingOptions& options) { m_options = options; }

    /// Never Automatic.
    virtual Optimiser optimiser() const = 0;
    std::int64_t stepsPerEpoch() const;
    std::int64_t defaultSteps() const;
    std::int64_t stepsBetweenScores() const;

    /// `index` counts from 0 over the whole run. `rateFactor` is that of a Stretch.
    TrainingStep step(std::int64_t index, double rateFactor);
    virtual void finishStretch();
    /// A whole stretch from step 0, or less if it converges.
    void train(std::int64_t steps);

    /// [rows, inputs], as in Observations → [rows, outputs] on the model's scale
    Matrix outputsFor(const Matrix& inputs) const;
    /// As scoresOf() names them.
    Scores scoresOn(const Observations& rows, const std::string& prefix) const;
    /// The validation loss, and a score on the validation and the test rows, for plots.
    Scores monitor() const;

    /// The scores of each fold's test rows together, each predicted by a model that was made like
    /// this one and trained for `steps` on the rest of its fold.
    Scores crossValidate(std::vector<Dataset> folds, std::int64_t steps) const;

    /// On the validation rows, in this stretch; nothing while no state is kept as the best.
    std::optional<double> lowestLoss() const { return m_lowestLoss; }
    void setLowestLoss(std::optional<double> loss) { m_lowestLoss = loss; }

protected:
    virtual std::unique_ptr<Trainer> untrainedOn(Dataset data) const = 0;
    virtual Matrix outputsForFew(const Matrix& inputs) const = 0;
    virtual TrainingStep takeStep(std::int64_t index, double rateFactor) = 0;
    virtual void keepAsBest() = 0;
    /// Also forgets that state, and starts the optimiser afresh.
    virtual void returnToBest() = 0;
    /// Whether the model is one that training could end on, and not a part of a later one.
    virtual bool isCandidate() const { return true; }

    Observations batchAt(std::int64_t index);
    Loss loss() const { return {encoding().classifies(), m_options.robust}; }
    std::vector<int> widthsWith(std::vector<int> hidden) const;
    double validationLoss() const;

private:
    void keepIfBest();

    Dataset m_data;
    TrainingOptions m_options;
    std::optional<Batches> m_batches;
    std::optional<double> m_lowestLoss;
};

} // namespace vitrine
