#include "core/table_models/table_kinds.h"

#include "core/base/interruption.h"
#include "core/base/room.h"
#include "core/nn/head.h"
#include "core/nn/optimiser.h"
#include "core/run/common_settings.h"
#include "core/table_models/table_model.h"
#include "core/table_reading/recipe.h"

#include <torch/optim/lbfgs.h>

namespace vitrine {
namespace {

/// An ordinary network on a table's features, in float64 on LibTorch.
class MlpTrainer : public Trainer {
public:
    MlpTrainer(Dataset data, const TrainingOptions& options, std::vector<int> hidden, Device device,
               const ModelState* saved)
        : Trainer(std::move(data), options), m_hidden(std::move(hidden)), m_device(device),
          m_best(saved != nullptr ? saved->nested("best") : std::nullopt)
    {
        requireRoomFor(widthsWith(m_hidden), 1, options.batch);
        load(saved);
    }

    Optimiser optimiser() const override
    {
        return options().optimiser == Optimiser::Lbfgs ? Optimiser::Lbfgs : Optimiser::Adam;
    }

    const Head& head() const { return *m_head; }

    Matrix predict(const Matrix& features) const
    {
        const at::NoGradGuard noGrad;
        return toMatrix(forward(features));
    }

    void saveProgress(ModelState& state) const
    {
        m_adam->save(state.arrays);
        if (m_best) {
            state.nest("best", *m_best);
        }
    }

private:
    void load(const ModelState* saved)
    {
        m_head = std::make_unique<MlpHead>(Weights(arraysOf(saved),
                                                   randomFor(options().seed, Stream::Weights),
                                                   optionsOn(m_device, at::kDouble)),
                                           widthsWith(m_hidden), MlpHead::Activation::Silu);
        m_adam = std::make_unique<Adam>(m_head->parameters(), arraysOf(saved),
                                        Adam::Decay{adamDecay.first, adamDecay.second});
    }

    std::unique_ptr<Trainer> untrainedOn(Dataset data) const override
    {
        return std::make_unique<MlpTrainer>(std::move(data), options(), m_hidden, m_device,
                                            nullptr);
    }

    void keepAsBest() override { m_head->save(m_best.emplace()); }

    void returnToBest() override
    {
        load(&m_best.value());
        m_best.reset();
    }

    Tensor forward(const Matrix& features) const
    {
        stopIfInterrupted();
        return m_head->forward(toTensor(features).to(optionsOn(m_device, at::kDouble)));
    }

    Matrix outputsForFew(const Matrix& inputs) const override
    {
        return predict(encoding().features(inputs));
    }

    /// Returns the mean loss, and adds its gradient to those of the parameters.
    double backpropagate(const Examples& rows) const
    {
        const auto out = forward(rows.features);
        const auto values = toMatrix(out);
        const auto weights = loss().weightsAt(values, rows);
        out.backward(
            toTensor(loss().slopesOfMean(values, rows.targets, weights)).to(out.options()));
        return loss().mean(values, rows);
    }

    TrainingStep takeStep(std::int64_t index, double rateFactor) override
    {
        if (optimiser() == Optimiser::Lbfgs) {
            return lbfgsStep();
        }
        const double before = backpropagate(batchAt(index).examples(encoding()));
        m_adam->step(options().rate * rateFactor);
        return {before};
    }

    /// One step is a short run of the method on every row, so a run has no history of it to save.
    TrainingStep lbfgsStep()
    {
        requireMemory(40.0 * data().trainingRows() * widthsWith({}).front(),
                      "L-BFGS on this table");
        const auto all = data().all(Part::Train).examples(encoding());
        const double before = loss().mean(predict(all.features), all);
        std::vector<Tensor> parameters;
        for (const auto& [name, parameter] : m_head->parameters()) {
            parameters.push_back(parameter);
        }
        torch::optim::LBFGS method(parameters, torch::optim::LBFGSOptions()
                                                   .max_iter(lbfgsIterations)
                                                   .tolerance_grad(1e-14)
                                                   .tolerance_change(1e-20)
                                                   .line_search_fn("strong_wolfe"));
        method.step([&] {
            method.zero_grad();
            return at::scalar_tensor(backpropagate(all), at::kDouble);
        });
        method.zero_grad();
        const double after = loss().mean(predict(all.features), all);
        return {after, after == before};
    }

    std::vector<int> m_hidden;
    Device m_device;
    std::optional<ModelState> m_best;
    std::unique_ptr<Head> m_head;
    std::unique_ptr<Adam> m_adam;
};

class TableMlp : public TableModel {
public:
    TableMlp(ModelSetup setup, const ModelState* saved) : TableModel(std::move(setup), saved)
    {
        setTrainer(std::make_unique<MlpTrainer>(dataset(), trainingOptions(),
                                                settings().integers("hidden"), this->setup().device,
                                                saved),
                   saved);
    }

    std::int64_t parameterCount() const override { return mlp().head().parameterCount(); }
    Matrix outputs(const Matrix& features) const override { return mlp().predict(features); }

    ModelState state(Contents contents) const override
    {
        auto state = TableModel::state(contents);
        mlp().head().save(state);
        if (contents == Contents::Everything) {
            mlp().saveProgress(state);
        }
        return state;
    }

private:
    const MlpTrainer& mlp() const { return static_cast<const MlpTrainer&>(trainer()); }
};

} // namespace

const ModelKind& tableMlpKind()
{
    static const ModelKind kind{
        DataKind::Table,
        joined({trainingSettings(hiddenSetting("64,64"),
                                 {Optimiser::Adam, Optimiser::Lbfgs, Optimiser::Automatic}),
                tableSettings()}),
        makeModel<TableMlp>};
    return kind;
}

} // namespace vitrine
