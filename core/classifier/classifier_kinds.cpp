#include "core/classifier/classifier_kinds.h"

#include "core/base/indices.h"
#include "core/base/room.h"
#include "core/classifier/classifier_model.h"
#include "core/kan/editor.h"
#include "core/kan_model/commands.h"
#include "core/kan_model/kan_head.h"
#include "core/kan_model/kan_settings.h"
#include "core/kan_model/network_state.h"

namespace vitrine {
namespace {

class MlpClassifier : public ClassifierModel {
public:
    MlpClassifier(ModelSetup setup, const ModelState* saved)
        : ClassifierModel(std::move(setup), saved)
    {
        requireRoomFor(widths(), 1, classifierOptions().batch);
        setHead(std::make_unique<RectifiedHead>(weights(saved, 1), widths()), saved);
    }

private:
    /// The published network rectifies the convolutions' features too.
    struct RectifiedHead : MlpHead {
        RectifiedHead(Weights weights, const std::vector<int>& widths)
            : MlpHead(std::move(weights), widths, Activation::Relu)
        {
        }
        Tensor lastHidden(const Tensor& features) const override
        {
            return MlpHead::lastHidden(features.relu());
        }
    };
};

class KanClassifier : public ClassifierModel, public KanModel {
public:
    KanClassifier(ModelSetup setup, const ModelState* saved)
        : ClassifierModel(std::move(setup), saved), m_training(kanTrainingFrom(settings()))
    {
        const auto [shape, products, range] = kanFormFrom(settings());
        requireRoomFor(widths(), shape.bases() + 3, classifierOptions().batch);
        auto random = randomFor(this->setup().seed, Stream::Weights, 1);
        setNetwork(saved != nullptr
                       ? loadNetwork(*saved, stem().featureCount(), imageFacts().classCount())
                       : randomNetwork(widths(), products, shape, range, random),
                   saved);
    }

    std::optional<std::string> edit(const Command& command, const Progress& progress) override
    {
        const auto edit = kanEditIn(command);
        if (!edit) {
            return std::nullopt;
        }
        auto [network, label] =
            editNetwork(*this, *edit, {setup().seed, m_training.gridEvenness}, progress);
        setNetwork(std::move(network), nullptr);
        return label;
    }

    KanNetwork network() const override { return kan().network(); }

    std::vector<Axis> featureAxes() const override
    {
        std::vector<Axis> axes(stem().featureCount());
        for (int i = 0; i < std::ssize(axes); ++i) {
            axes[i].name = stem().featureName(i);
        }
        return axes;
    }

    std::vector<Axis> outputAxes() const override
    {
        std::vector<Axis> axes;
        for (const auto& name : imageFacts().classes) {
            axes.push_back({name});
        }
        return axes;
    }

    bool hasData() const override { return images().isAvailable(); }

    Matrix probe() const override
    {
        // The set is shuffled, so its first images are a fair sample.
        const auto& train = images().set().train;
        auto first = allIndices(std::min(1000, train.count()));
        return toMatrix(features(train.subset(first)));
    }

    std::function<Validation(const KanNetwork&)> validator() const override
    {
        const auto& held = images().set().validation;
        return [x = toMatrix(features(held)), labels = held.labels](const KanNetwork& network) {
            return Validation{Validation::Measure::Accuracy,
                              1.0 * countCorrect(network.predict(x), labels) / x.rows};
        };
    }

private:
    KanHead& kan() const { return static_cast<KanHead&>(head()); }

    void rereadSettings() override
    {
        ClassifierModel::rereadSettings();
        m_training = kanTrainingFrom(settings());
        kan().setTraining(m_training);
    }

    void setNetwork(KanNetwork network, const ModelState* saved)
    {
        using enum KanHead::Features;
        setHead(std::make_unique<KanHead>(std::move(network), options(),
                                          stem().isLearned() ? Learned : Fixed, m_training),
                saved);
    }

    KanTraining m_training;
};

} // namespace

const ModelKind& mlpClassifierKind()
{
    static const ModelKind kind{DataKind::Images, ClassifierOptions::settings(),
                                makeModel<MlpClassifier>};
    return kind;
}

const ModelKind& kanClassifierKind()
{
    static const ModelKind kind{DataKind::Images,
                                joined({ClassifierOptions::settings(), kanSettings()}),
                                makeModel<KanClassifier>};
    return kind;
}

} // namespace vitrine
