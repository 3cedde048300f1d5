#include "core/alignment/tuned_classifier.h"

#include "core/run/run.h"
#include "core/run/run_file.h"

namespace vitrine {
namespace {

/// The run that the setting `model` names, or else a conv-kan that is trained here.
RunState startingRun(const ModelSetup& setup)
{
    const auto& file = setup.settings.text("model");
    const auto& images = setup.settings.text("images");
    if (file.empty() && images.empty()) {
        throw Error("Fine-tuning needs a classifier as model, or images to train one on.");
    }
    if (file.empty()) {
        Run run(*setup.catalogue, RunSpec{"conv-kan", {images}, {}, setup.seed}, setup.device);
        run.apply(Train());
        return run.state(Contents::WeightsOnly);
    }
    auto state = readRunFile(file);
    if (const auto tuned = state.model.nested("classifier")) {
        state = {specFromJson(state.model.structure.at("classifier_spec")), {}, {}, *tuned};
    }
    if (!images.empty() && state.spec.data.kind == DataKind::Images) {
        state.spec.data.source = images;
    }
    return state;
}

std::unique_ptr<ClassifierModel> classifierFrom(const RunSpec& spec, const ModelSetup& setup,
                                                const std::optional<ModelState>& state)
{
    auto model = state && spec.data.kind == DataKind::Images
                     ? setup.catalogue->makeModel(spec, setup.device, &*state)
                     : nullptr;
    if (dynamic_cast<ClassifierModel*>(model.get()) == nullptr) {
        throw Error("Fine-tuning needs an image classifier, and this is a {} run on {}.",
                    spec.preset, sourceTitle(spec.data.source));
    }
    return std::unique_ptr<ClassifierModel>(static_cast<ClassifierModel*>(model.release()));
}

} // namespace

TunedClassifier::TunedClassifier(const ModelSetup& setup, const ModelState* saved)
{
    if (saved == nullptr) {
        const auto run = startingRun(setup);
        m_spec = run.spec;
        m_start = classifierFrom(m_spec, setup, run.model);
        m_now = classifierFrom(m_spec, setup, run.model);
    } else {
        m_spec = specFromJson(saved->structure.at("classifier_spec"));
        if (const auto& images = setup.settings.text("images"); !images.empty()) {
            m_spec.data.source = images;
        }
        m_start = classifierFrom(m_spec, setup, saved->nested("start"));
        m_now = classifierFrom(m_spec, setup, saved->nested("classifier"));
    }
}

Tensor TunedClassifier::of(std::span<const int> items) const
{
    return m_now->lastHidden(images()->items(items));
}

Tensor TunedClassifier::atStart(std::span<const int> items) const
{
    return m_start->lastHidden(images()->items(items));
}

Tensor TunedClassifier::anchorPenalty() const
{
    const auto flat = [](const ClassifierModel& model) {
        std::vector<Tensor> parts;
        for (const auto& [name, parameter] : model.parameters()) {
            parts.push_back(parameter.flatten());
        }
        return at::cat(parts);
    };
    return (flat(*m_now) - flat(*m_start).detach()).square().sum();
}

Tensor TunedClassifier::otherLoss(const Settings& settings, std::int64_t step)
{
    return settings.number("classes_weight") * m_now->lossAt(step);
}

void TunedClassifier::save(ModelState& state) const
{
    state.structure["classifier_spec"] = specToJson(m_spec);
    state.nest("start", m_start->state(Contents::WeightsOnly));
    state.nest("classifier", m_now->state(Contents::WeightsOnly));
}

} // namespace vitrine
