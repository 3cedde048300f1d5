#pragma once

#include "core/table_kan/trainer.h"
#include "core/table_models/table_predictor.h"
#include "core/table_models/table_source.h"

namespace vitrine {

/// Those that TrainingOptions come from, after `hidden`.
SettingSpecs trainingSettings(SettingSpec hidden, const std::vector<Optimiser>& optimisers);

/// A Trainer as the model of a run: it gives it the table and its options, and saves its state.
class TableModel : public Model, public TablePredictor {
public:
    void requireData() const override { data(); }
    /// Also names the settings that have been changed to no effect.
    std::vector<std::string> dataNotes() const override;
    std::int64_t stepsPerEpoch() const override { return m_trainer->stepsPerEpoch(); }
    std::int64_t defaultSteps() const override { return m_trainer->defaultSteps(); }
    std::int64_t stepsBetweenScores() const override { return m_trainer->stepsBetweenScores(); }

    StepResult trainStep(const StepPlace& place) override;
    Scores monitor() override { return m_trainer->monitor(); }
    void finishStretch() override;
    Scores scores() const override;
    Scores scoresOn(const DataSpec& other) const override;
    ModelState state(Contents contents) const override;

    const Encoding& encoding() const override { return m_source.encoding(); }
    const TableData& data() const override { return m_source.data(); }
    Table readOther(OtherTable other) const override;

protected:
    /// A subclass's constructor must call setTrainer().
    TableModel(ModelSetup setup, const ModelState* saved);

    /// Its rows are read when they are first needed.
    Dataset dataset() const;
    TrainingOptions trainingOptions() const;
    void setTrainer(std::unique_ptr<Trainer> trainer, const ModelState* saved);
    Trainer& trainer() const { return *m_trainer; }
    void rereadSettings() override { m_trainer->setOptions(trainingOptions()); }
    /// After an edit, the folds' scores describe another model.
    void forgetCrossValidation();

private:
    Scores crossValidate() const;

    TableSource m_source;
    std::unique_ptr<Trainer> m_trainer;
    bool m_isFresh = true;     ///< it has had neither an edit nor a whole stretch
    std::int64_t m_budget = 0; ///< the steps that it has had, or was allowed if it converged sooner
    Scores m_crossValidation;
};

} // namespace vitrine
