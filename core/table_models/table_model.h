#pragma once

#include "core/features/losses.h"
#include "core/nn/head.h"
#include "core/nn/optimiser.h"
#include "core/rows/rows.h"
#include "core/run/batches.h"
#include "core/table_models/table_predictor.h"
#include "core/table_models/table_source.h"

namespace vitrine {

/// A head on a table's features, in float64. A stretch of training ends on the state that did best
/// on the validation rows. Subclasses choose the head.
class TableModel : public Model, public TablePredictor {
public:
    void requireData() const override { data(); }
    std::vector<std::string> dataNotes() const override { return data().notes(); }
    std::int64_t parameterCount() const override { return m_head->parameterCount(); }
    std::int64_t stepsPerEpoch() const override;
    std::int64_t defaultSteps() const override;
    std::int64_t stepsBetweenScores() const override;

    StepResult trainStep(const StepPlace& place) override;
    Scores monitor() override;
    void finishStretch() override;
    Scores scores() const override;
    Scores scoresOn(const DataSpec& other) const override;
    ModelState state(Contents contents) const override;

    const Encoding& encoding() const override { return m_source.encoding(); }
    Matrix outputs(const Matrix& features) const override;
    const TableData& data() const override { return m_source.data(); }
    Table readOther(OtherTable other) const override;

protected:
    enum class Optimiser { Adam, Lbfgs, LeastSquares, Automatic };

    TableModel(ModelSetup setup, const ModelState* saved, int fold);

    virtual std::unique_ptr<Head> loadHead(const ModelState& saved) const = 0;
    virtual std::unique_ptr<TableModel> untrainedOnFold(int fold) const = 0;
    virtual Optimiser optimiser() const;
    virtual StepResult leastSquaresStep();
    /// Whether the head is one that training could end on, and not a part of a later one.
    virtual bool isCandidate() const { return true; }
    /// The inputs that the head reads; rows with gaps elsewhere are as good as complete.
    virtual std::vector<int> usedInputs() const;

    /// Also starts a new optimiser, from the state in `saved` if there is one.
    void setHead(std::unique_ptr<Head> head, const ModelState* saved = nullptr);
    const Head& head() const { return *m_head; }
    const TableSource& source() const { return m_source; }
    const Examples& examples(Part part, int most = maxRows) const;
    double validationLoss() const;
    Loss loss() const { return {encoding().classifies(), settings().flag("robust")}; }
    std::vector<int> widthsWith(std::vector<int> hidden) const;
    at::TensorOptions options() const;
    /// After an edit, earlier states and scores describe another model.
    void forgetEarlierStates();

private:
    std::pair<Tensor, double> lossOn(const Examples& batch, std::int64_t step);
    StepResult adamStep(const StepPlace& place);
    StepResult lbfgsStep(std::int64_t step);
    void keepIfBest();
    std::pair<Matrix, Matrix> predictedAndActual(const Table& table,
                                                 std::span<const int> rows) const;
    Scores crossValidate() const;

    int m_fold;
    TableSource m_source;
    std::unique_ptr<Head> m_head;
    std::unique_ptr<Adam> m_adam;
    std::optional<Batches> m_batches;
    std::optional<ModelState> m_best;
    double m_lowestLoss = 0;
    bool m_isFresh = true; ///< it has had neither an edit nor a whole stretch
    Scores m_crossValidation;
};

} // namespace vitrine
