#pragma once

#include "core/kan/kan_model.h"
#include "core/table_kan/gradient_descent.h"
#include "core/table_kan/shape_search.h"

namespace vitrine {

struct TableKanOptions {
    /// Where these two are left open, least squares searches for them.
    std::optional<std::vector<int>> hidden = {};
    std::optional<int> intervals = {}; ///< in place of those of `form`
    KanForm form{{.tails = Tails::Linear, .base = BaseFunction::Identity}, 0, {-2, 2}};
    KanTraining training{.penalties = {}, .gridEvenness = 0.5};
};

/// With Trainer::lowestLoss(), all that a paused training needs to go on as if it had not been.
struct KanTrainerState {
    KanNetwork network;
    ShapeSearch search = {};
    std::optional<KanNetwork> average = {}; ///< of the search's members so far
    std::optional<KanNetwork> best = {};
    std::optional<AdamMoments> adam = {};
};

/// A KAN on a table, in float64. Every optimiser lowers the same loss and penalties, and each step
/// may be by another.
class KanTrainer : public Trainer, public KanModel {
public:
    /// Goes on from `saved`, or else makes an untrained network.
    KanTrainer(Dataset data, const TrainingOptions& options, TableKanOptions kanOptions,
               std::optional<KanTrainerState> saved = {});

    const KanTrainerState& state() const { return m_state; }
    const TableKanOptions& kanOptions() const { return m_kan; }
    void setTraining(const KanTraining& training);
    /// After an edit. It ends the search, and forgets all earlier states.
    void setNetwork(KanNetwork network);

    /// Left to itself, it takes least squares for a small problem, unless an option is set that
    /// only Adam has.
    Optimiser optimiser() const override;
    void finishStretch() override;

    KanNetwork network() const override { return m_state.network; }
    int candidate() const override
    {
        return m_state.search.widths.empty() ? -1 : m_state.search.current;
    }
    std::vector<Axis> featureAxes() const override { return encoding().featureAxes(); }
    std::vector<Axis> outputAxes() const override { return encoding().outputAxes(); }
    bool hasData() const override;
    Matrix probe() const override;
    std::function<Validation(const KanNetwork&)> validator() const override;
    int refit(KanNetwork& network, int steps, const Progress& progress) const override;
    /// A formula's constants come from rows without gaps.
    Examples fittingExamples(const KanNetwork& network, int mostRows) const;

private:
    std::unique_ptr<Trainer> untrainedOn(Dataset data) const override;
    Matrix outputsForFew(const Matrix& inputs) const override;
    TrainingStep takeStep(std::int64_t index, double rateFactor) override;
    void keepAsBest() override { m_state.best = m_state.network; }
    void returnToBest() override;
    bool isCandidate() const override { return m_state.search.membersBefore() < 0; }

    KanNetwork untrained(const std::vector<int>& hidden) const;
    TrainingStep leastSquaresStep();
    void updateGrids(const Observations& rows);
    /// Leaves the network that the search has come to.
    void endSearch();
    void restartOptimiser();

    TableKanOptions m_kan;
    KanTrainerState m_state;
    std::optional<GradientDescent> m_descent;
};

} // namespace vitrine
