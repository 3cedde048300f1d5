#pragma once

#include "core/kan/editor.h"
#include "core/table_kan/kan_trainer.h"
#include "core/table_models/table_model.h"

namespace vitrine {

class TableKan : public TableModel, public KanModel {
public:
    TableKan(ModelSetup setup, const ModelState* saved);

    std::vector<std::string> dataNotes() const override;
    std::int64_t parameterCount() const override { return kan().state().network.parameterCount(); }
    std::optional<std::string> edit(const Command& command, const Progress& progress) override;
    ModelState state(Contents contents) const override;
    Matrix outputs(const Matrix& features) const override;

    KanNetwork network() const override { return kan().network(); }
    int candidate() const override { return kan().candidate(); }
    std::vector<Axis> featureAxes() const override { return kan().featureAxes(); }
    std::vector<Axis> outputAxes() const override { return kan().outputAxes(); }
    bool hasData() const override { return kan().hasData(); }
    Matrix probe() const override { return kan().probe(); }
    std::function<Validation(const KanNetwork&)> validator() const override
    {
        return kan().validator();
    }
    int refit(KanNetwork& network, int steps, const Progress& progress) const override
    {
        return kan().refit(network, steps, progress);
    }

private:
    KanTrainer& kan() const { return static_cast<KanTrainer&>(trainer()); }
    void rereadSettings() override;
    KanNetwork networkFor(const std::string& formula) const;
};

} // namespace vitrine
