#include "core/alignment/tuned_classifier.h"

#include "core/run/run.h"
#include "core/run/run_file.h"

namespace vitrine {
namespace {

/// The run that the setting `model` names, or else a conv-kan that is trained here.
RunState startingRun(const ModelSetup& setup, const AlignmentOptions& options)
{
    const auto& file = options.model;
    const auto& images = options.images;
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

TunedClassifier::TunedClassifier(const ModelSetup& setup, const AlignmentOptions& options,
                                 const ModelState* saved)
{
    if (saved == nullptr) {
        const auto run = startingRun(setup, options);
        m_spec = run.spec;
        m_start = classifierFrom(m_spec, setup, run.model);
        m_now = classifierFrom(m_spec, setup, run.model);
    } else {
        m_spec = specFromJson(saved->structure.at("classifier_spec"));
        if (!options.images.empty()) {
            m_spec.data.source = options.images;
        }
        m_start = classifierFrom(m_spec, setup, saved->nested("start"));
        m_now = classifierFrom(m_spec, setup, saved->nested("classifier"));
    }
}

const ImageSet* TunedClassifier::images() const
{
    const auto& own = m_now->images().set();
    if (m_itemReading.firstRelease == m_now->imageFacts().reading.firstRelease) {
        return &own;
    }
    if (!m_items) {
        auto items = loadImageSet(m_spec.data.source, {0, 0, 0}, m_itemReading);
        if (items->facts.shape != own.facts.shape) {
            throw Error("The pictures in {} were judged at {} × {} pixels, and the classifier "
                        "reads them at {} × {}.",
                        m_spec.data.source, items->facts.shape.width, items->facts.shape.height,
                        own.facts.shape.width, own.facts.shape.height);
        }
        m_items = std::move(items);
    }
    return m_items.get();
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

Tensor TunedClassifier::otherLoss(std::int64_t step)
{
    return m_now->lossAt(step);
}

void TunedClassifier::save(ModelState& state) const
{
    state.structure["classifier_spec"] = specToJson(m_spec);
    state.nest("start", m_start->state(Contents::WeightsOnly));
    state.nest("classifier", m_now->state(Contents::WeightsOnly));
}

} // namespace vitrine
