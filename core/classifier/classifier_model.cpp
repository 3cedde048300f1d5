#include "core/classifier/classifier_model.h"

#include "core/nn/cross_entropy.h"
#include "core/numeric/statistics.h"

namespace vitrine {
namespace {

template <class Map>
Tensor inChunks(const Images& images, at::Device device, Map map)
{
    constexpr int chunk = 1024;
    const at::NoGradGuard noGrad;
    auto parts = viewOfPixels(images).split(chunk);
    for (auto& part : parts) {
        part = map(part.to(device));
    }
    return at::cat(parts).cpu();
}

} // namespace

ClassifierModel::ClassifierModel(ModelSetup setup, const ModelState* saved)
    : Model(std::move(setup)), m_options(settings()),
      m_images(this->setup().data, m_options.pictureSide,
               saved != nullptr ? &saved->structure.at("images") : nullptr),
      m_batches(imageFacts().trainCount, m_options.batch, this->setup().seed),
      m_stem(weights(saved, 0), imageFacts().shape, m_options.convolutions)
{
    if (imageFacts().classCount() < 2) {
        throw Error("A classifier needs at least two classes, and {} has one.",
                    this->setup().data.source);
    }
    if (saved != nullptr) {
        m_seen = saved->structure.at("seen");
        m_correct = saved->structure.at("correct");
    }
}

void ClassifierModel::setHead(std::unique_ptr<Head> head, const ModelState* saved)
{
    m_head = std::move(head);
    m_optimiser = std::make_unique<Adam>(parameters(), arraysOf(saved), Adam::Decay());
}

NamedTensors ClassifierModel::parameters() const
{
    auto all = m_head->parameters();
    all.insert(m_stem.parameters().begin(), m_stem.parameters().end());
    return all;
}

Tensor ClassifierModel::stemOutput(const Images& batch) const
{
    // The stem keeps its pixels for the backward pass, which may come after `batch` has gone.
    return m_stem.forward(
        viewOfPixels(batch).to(options().device(), at::kByte, false, /*copy=*/true));
}

Tensor ClassifierModel::lastHidden(const Images& images) const
{
    return m_head->lastHidden(stemOutput(images));
}

Tensor ClassifierModel::lossAt(std::int64_t step)
{
    const auto batch = m_images.set().train.subset(m_batches.rowsAt(step));
    return crossEntropy(m_head->forward(stemOutput(batch)), batch.labels);
}

std::vector<int> ClassifierModel::widths() const
{
    auto widths = m_options.hidden;
    widths.insert(widths.begin(), m_stem.featureCount());
    widths.push_back(imageFacts().classCount());
    return widths;
}

at::TensorOptions ClassifierModel::options() const
{
    return optionsOn(setup().device);
}

Weights ClassifierModel::weights(const ModelState* saved, int part) const
{
    return {arraysOf(saved), randomFor(setup().seed, Stream::Weights, part), options()};
}

std::int64_t ClassifierModel::parameterCount() const
{
    return elementCount(m_stem.parameters()) + m_head->parameterCount();
}

std::int64_t ClassifierModel::defaultSteps() const
{
    return std::llround(std::ceil(m_options.epochs * stepsPerEpoch()));
}

std::int64_t ClassifierModel::stepsBetweenScores() const
{
    return std::max<std::int64_t>(10, stepsPerEpoch() / 4);
}

StepResult ClassifierModel::trainStep(const StepPlace& place)
{
    const auto batch = m_images.set().train.subset(m_batches.rowsAt(place.step));

    const auto [logits, penalty] = m_head->forwardToTrain(stemOutput(batch), place.step);
    const auto loss = crossEntropy(logits, batch.labels);
    (penalty.defined() ? loss + penalty : loss).backward();
    m_optimiser->step(m_options.rate * place.rateFactor);
    m_head->afterStep();

    m_seen += batch.count();
    m_correct += countCorrect(toMatrix(logits), batch.labels);
    return {loss.item<double>()};
}

Scores ClassifierModel::monitor()
{
    auto figures = scores();
    figures["train_accuracy"] = static_cast<double>(m_correct) / static_cast<double>(m_seen);
    m_seen = m_correct = 0;
    return figures;
}

Scores ClassifierModel::scores() const
{
    return accuracyOn(m_images.set().test);
}

Scores ClassifierModel::scoresOn(const DataSpec& data) const
{
    return accuracyOn(m_images.otherTestImages(data));
}

Scores ClassifierModel::accuracyOn(const Images& test) const
{
    const auto outputs = logits(test);
    if (!std::isfinite(outputs.sum().item<double>())) {
        return {{"test_accuracy", NAN}};
    }
    return {{"test_accuracy", 1.0 * countCorrect(toMatrix(outputs), test.labels) / test.count()}};
}

ModelState ClassifierModel::state(Contents contents) const
{
    ModelState state{{{"images", m_images.describe()}, {"seen", m_seen}, {"correct", m_correct}},
                     {}};
    store(state.arrays, m_stem.parameters());
    m_head->save(state);
    if (contents == Contents::Everything) {
        m_optimiser->save(state.arrays);
    }
    return state;
}

Tensor ClassifierModel::features(const Images& images) const
{
    return inChunks(images, options().device(), [&](const Tensor& x) { return m_stem.forward(x); });
}

Tensor ClassifierModel::logits(const Images& images) const
{
    return inChunks(images, options().device(),
                    [&](const Tensor& x) { return m_head->forward(m_stem.forward(x)); });
}

Matrix ClassifierModel::probabilities(const Images& images) const
{
    const auto shape = imageFacts().shape;
    if (images.shape != shape) {
        throw Error("This run reads images of {} × {} pixels in {} channels.", shape.width,
                    shape.height, shape.channels);
    }
    return toMatrix(logits(images).softmax(1));
}

Confusion ClassifierModel::confusion() const
{
    const auto& test = m_images.set().test;
    const int classes = imageFacts().classCount();
    Confusion confusion{m_images.shared(), rowMaxima(toMatrix(logits(test))), {classes, classes}};
    for (int i = 0; i < test.count(); ++i) {
        ++confusion.counts(test.labels[i], confusion.predicted[i]);
    }
    return confusion;
}

} // namespace vitrine
