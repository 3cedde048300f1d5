#pragma once

#include "core/table_models/table_model.h"

namespace vitrine {

/// An ordinary network on a table's features, in float64 on LibTorch.
class TableMlp : public TableModel {
public:
    TableMlp(ModelSetup setup, const ModelState* saved);

    std::int64_t parameterCount() const override;
    ModelState state(Contents contents) const override;
    Matrix outputs(const Matrix& features) const override;

private:
    class MlpTrainer;

    const MlpTrainer& mlp() const;
};

} // namespace vitrine
