#pragma once

#include "core/kan/kan_model.h"
#include "core/kan_model/kan_head.h"
#include "core/table_models/shape_search.h"
#include "core/table_models/table_model.h"

namespace vitrine {

class TableKan : public TableModel, public KanModel {
public:
    TableKan(ModelSetup setup, const ModelState* saved, int fold = -1);

    std::optional<std::string> edit(const Command& command, const Progress& progress) override;
    void finishStretch() override;
    ModelState state(Contents contents) const override;

    KanNetwork network() const override { return static_cast<const KanHead&>(head()).network(); }
    int candidate() const override { return m_search.widths.empty() ? -1 : m_search.current; }
    std::vector<Axis> featureAxes() const override { return encoding().featureAxes(); }
    std::vector<Axis> outputAxes() const override { return encoding().outputAxes(); }
    bool hasData() const override { return source().isAvailable(); }
    Matrix probe() const override;
    std::function<Validation(const KanNetwork&)> validator() const override;
    int refit(KanNetwork& network, int steps, const Progress& progress) const override;

protected:
    std::unique_ptr<Head> loadHead(const ModelState& saved) const override;
    std::unique_ptr<TableModel> untrainedOnFold(int fold) const override;
    Optimiser optimiser() const override;
    StepResult leastSquaresStep() override;
    bool isCandidate() const override { return m_search.membersBefore() < 0; }
    std::vector<int> usedInputs() const override;

private:
    std::unique_ptr<Head> headOf(KanNetwork network) const;
    std::vector<int> inputsOf(const std::vector<int>& features) const;
    KanNetwork networkFor(const std::string& formula) const;
    void endSearch();
    KanNetwork untrained(const std::vector<int>& hidden) const;
    /// A formula's constants come from rows without gaps.
    Examples fittingExamples(const KanNetwork& network, int mostRows) const;

    ShapeSearch m_search;
    std::optional<KanNetwork> m_average; ///< of the members so far
};

} // namespace vitrine
