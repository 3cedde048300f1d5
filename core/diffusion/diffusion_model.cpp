#include "core/diffusion/diffusion_model.h"

#include <numbers>

namespace vitrine {
namespace {

/// The averaged weights have the plain names, since they are the ones that a user wants.
const std::string livePrefix = "live.";
constexpr int previewCount = 25;
constexpr int previewSteps = 8;

/// Bends 0 .. 1 so that most of it lands a little past the middle: the noise levels at which an
/// image's shape is decided.
double focused(double even)
{
    return std::pow(0.5 + std::asin(2 * even - 1) / std::numbers::pi, 0.85);
}

/// The timestep that lies that share of the way through the schedule.
int timestepAt(double share, const NoiseSchedule& schedule)
{
    return std::min(schedule.steps() - 1, static_cast<int>(share * schedule.steps()));
}

bool hasLiveWeights(const ModelState* saved)
{
    return saved != nullptr && std::ranges::any_of(saved->arrays, [](const auto& entry) {
               return entry.first.starts_with(livePrefix);
           });
}

} // namespace

DiffusionModel::DiffusionModel(ModelSetup setup, const ModelState* saved, MakeDenoiser makeDenoiser,
                               double muonRate)
    : Model(std::move(setup)), m_options(settings()), m_makeDenoiser(std::move(makeDenoiser)),
      m_muonRate(muonRate), m_images(this->setup().data, m_options.pictureSide,
                                     saved != nullptr ? &saved->structure.at("images") : nullptr),
      m_batches(imageFacts().trainCount, m_options.batch, this->setup().seed),
      m_schedule(settings()),
      m_live(build(arraysOf(saved), hasLiveWeights(saved) ? livePrefix : "")),
      m_averaged(build(arraysOf(saved), "")),
      m_previews(saved, imageFacts().shape, cycledLabels(previewCount, imageFacts().classCount())),
      m_steps(saved != nullptr ? saved->structure.at("steps").get<std::int64_t>() : 0),
      m_testsWithFocus(saved != nullptr ? saved->structure.value("tests_with_focus", false) : true)
{
    const auto& shape = imageFacts().shape;
    requireMemory(m_live.denoiser->bytesPerPixel() * shape.height * shape.width *
                      std::min(m_options.batch, imageFacts().trainCount),
                  "A batch of this size");
    NamedTensors forAdam;
    NamedTensors forMuon;
    for (const auto& [name, parameter] : m_live.parameters) {
        const bool muon = m_muonRate > 0 && m_live.denoiser->suitsMuon(name);
        (muon ? forMuon : forAdam)[name] = parameter;
    }
    m_adam =
        std::make_unique<Adam>(forAdam, arraysOf(saved), Adam::Decay{0.9, m_options.adamBeta2});
    m_muon = std::make_unique<Muon>(forMuon, arraysOf(saved));
}

DiffusionModel::Network DiffusionModel::build(const Arrays* saved, const std::string& prefix,
                                              bool frozen) const
{
    Weights weights(saved, randomFor(setup().seed, Stream::Weights), optionsOn(setup().device),
                    prefix);
    if (frozen) {
        weights.freeze();
    }
    auto denoiser = m_makeDenoiser(weights, imageFacts());
    return {std::move(denoiser), weights.parameters(), weights.statistics()};
}

std::int64_t DiffusionModel::stepsBetweenScores() const
{
    constexpr int imagesBetweenScores = 4000;
    return std::max(10, imagesBetweenScores / m_options.batch);
}

Tensor DiffusionModel::lossOn(const Denoiser& denoiser, const Images& images,
                              const std::vector<int>& timesteps, Random random, bool training) const
{
    const auto device = torchDevice(setup().device);
    auto labels = images.labels;
    const double dropout = !m_options.conditional ? 1 : training ? m_options.labelDropout : 0;
    for (int& label : labels) {
        label = randomChance(random, dropout) ? imageFacts().classCount() : label;
    }
    const auto t = toIndices(timesteps);
    const auto alphaBar = toTensor(m_schedule.alphaBars(), {-1}).index_select(0, t);
    const auto clean = denoiser.pixelScale().normalised(images).to(device);
    const auto noise = at::randn(clean.sizes(), torchGenerator(random)).to(device);
    const auto output = denoiser.forward(
        {addNoise(clean, noise, alphaBar), t.to(device), toIndices(labels).to(device), training});
    return at::mse_loss(output, targetFor(m_options.prediction, clean, noise, alphaBar));
}

StepResult DiffusionModel::trainStep(const StepPlace& place)
{
    if (m_previews.previews().empty()) {
        m_previews.add({m_steps, preview()});
    }
    const auto batch = m_images.set().train.subset(m_batches.rowsAt(place.step));
    auto random = randomFor(setup().seed, Stream::Step, place.step);
    // A batch covers the timesteps evenly, which steadies the loss.
    const double offset = randomUniform(random);
    std::vector<int> timesteps(batch.count());
    for (int i = 0; i < batch.count(); ++i) {
        const double even = (i + offset) / batch.count();
        timesteps[i] = timestepAt(m_options.focus ? focused(even) : even, m_schedule);
    }
    const auto loss = lossOn(*m_live.denoiser, batch, timesteps, random, true);
    loss.backward();
    const double stepped = place.share < 0.8 ? 1 : 0.1;
    const double factor = m_options.rateSchedule == RateSchedule::Drop ? stepped : place.rateFactor;
    m_adam->step(m_options.rate * factor);
    m_muon->step(m_muonRate * factor);
    ++m_steps;
    updateAverage();
    return {loss.item<double>()};
}

void DiffusionModel::updateAverage()
{
    // The memory grows with the run, so that early averages are not mostly untrained weights.
    const auto steps = static_cast<double>(m_steps);
    const double kept = std::min(m_options.average, steps / (steps + 20));
    const at::NoGradGuard noGrad;
    for (auto& [name, average] : m_averaged.parameters) {
        average.lerp_(m_live.parameters.at(name), 1 - kept);
    }
    for (auto& [name, statistic] : m_averaged.statistics) {
        statistic.copy_(m_live.statistics.at(name));
    }
}

double DiffusionModel::fixedLoss(const Images& images, bool focus, Interval span, int most) const
{
    const at::NoGradGuard noGrad;
    const int count = std::min(most, images.count());
    std::vector<int> chosen(count);
    std::vector<int> timesteps(count);
    for (int i = 0; i < count; ++i) {
        chosen[i] = static_cast<int>(std::int64_t(i) * images.count() / count);
        const double even = std::lerp(span.low, span.high, (i + 0.5) / count);
        timesteps[i] = timestepAt(focus ? focused(even) : even, m_schedule);
    }
    return lossOn(*m_averaged.denoiser, images.subset(chosen), timesteps,
                  randomFor(0, Stream::Preview), false)
        .item<double>();
}

NoiseLosses DiffusionModel::lossByNoise() const
{
    constexpr int imagesEach = 32;
    const double levels = std::min(10, m_schedule.steps());
    NoiseLosses found;
    for (int level = 0; level < levels; ++level) {
        found.timesteps.push_back(std::floor((level + 0.5) / levels * m_schedule.steps()));
        found.losses.push_back(fixedLoss(m_images.set().validation, /*focus=*/false,
                                         {level / levels, (level + 1) / levels}, imagesEach));
    }
    return found;
}

Images DiffusionModel::forwardProcess(const NoiseSchedule& schedule, int stages) const
{
    const auto scale = m_live.denoiser->pixelScale();
    const auto example =
        (m_images.isAvailable() ? trainingImages() : preview()).subset(std::array{0});
    const auto clean = scale.normalised(example);
    const auto noise = at::randn(clean.sizes(), torchGenerator(randomFor(0, Stream::Preview)));
    std::vector<double> kept(stages);
    std::ranges::transform(schedule.spreadTimesteps(stages), kept.begin(),
                           [&](int t) { return schedule.alphaBar(t); });
    return scale.toImages(addNoise(clean, noise, toTensor(kept, {-1})),
                          std::vector(stages, example.labels[0]));
}

Scores DiffusionModel::monitor()
{
    const auto samples = preview();
    m_previews.add({m_steps, samples});
    Scores figures{{"validation_loss", fixedLoss(m_images.set().validation, m_options.focus)}};
    if (m_options.conditional && imageFacts().classCount() > 1) {
        auto& judge = m_judge ? *m_judge : m_judge.emplace(setup(), imageFacts().shape);
        figures["sample_accuracy"] = judge.accuracyOn(samples);
    }
    return figures;
}

Scores DiffusionModel::scores() const
{
    return testScores(m_images.set().test);
}

Scores DiffusionModel::scoresOn(const DataSpec& data) const
{
    return testScores(m_images.otherTestImages(data));
}

Scores DiffusionModel::testScores(const Images& images) const
{
    return {{"test_loss", fixedLoss(images, m_testsWithFocus && m_options.focus)}};
}

ModelState DiffusionModel::state(Contents contents) const
{
    ModelState state{{{"images", m_images.describe()},
                      {"steps", m_steps},
                      {"tests_with_focus", m_testsWithFocus}},
                     {}};
    store(state.arrays, m_averaged.parameters);

    store(state.arrays, m_averaged.statistics);
    if (contents == Contents::Everything) {
        store(state.arrays, m_live.parameters, livePrefix);

        store(state.arrays, m_live.statistics, livePrefix);
        m_adam->save(state.arrays);
        m_muon->save(state.arrays);
        m_previews.save(state);
    }
    return state;
}

SamplingModel DiffusionModel::samplingModel(std::shared_ptr<const Denoiser> denoiser) const
{
    return {
        std::move(denoiser),       m_schedule,         imageFacts(),   torchDevice(setup().device),
        m_options.prediction,      m_options.variance, m_options.clip, m_options.conditional,
        m_options.labelDropout > 0};
}

SampleRequest DiffusionModel::quickRequest(int count) const
{
    return {cycledLabels(count, imageFacts().classCount()), m_options.sampler,
            m_options.sampleSteps, m_options.labelDropout > 0 ? m_options.guidance : 1};
}

std::unique_ptr<Generation> DiffusionModel::generate(const SampleRequest& request) const
{
    const auto weights = state(Contents::WeightsOnly);
    return std::make_unique<ReverseProcess>(
        samplingModel(build(&weights.arrays, "", /*frozen=*/true).denoiser), request);
}

Images DiffusionModel::preview() const
{
    auto request = quickRequest(previewCount);
    request.sampler = SamplerKind::Ddim;
    request.steps = previewSteps;
    return ReverseProcess(samplingModel(m_averaged.denoiser), request).finish().back().noisy;
}

} // namespace vitrine
