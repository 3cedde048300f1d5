#include "core/diffusion/reverse_process.h"

namespace vitrine {
namespace {

SampleRequest checked(SampleRequest request, const SamplingModel& model)
{
    constexpr double mostGuidance = 100;
    if (request.steps < 1) {
        throw Error("Sampling takes at least 1 step, not {}.", request.steps);
    }
    if (!(request.guidance >= 0 && request.guidance <= mostGuidance)) {
        throw Error("Guidance runs from 0 to {}, not {}.", mostGuidance, request.guidance);
    }
    if (request.guidance != 1 && model.conditional && !model.knowsAnyClass) {
        throw Error("Guidance must be 1 for this run, which was trained without label dropout.");
    }
    const int classes = model.images.classCount();
    if (request.labels.empty() || std::ranges::min(request.labels) < 0 ||
        std::ranges::max(request.labels) >= classes) {
        throw Error("Choose at least one of the run's {} classes.", classes);
    }
    requireMemory(40.0 * std::ssize(request.labels) * model.images.shape.size(), "This sample");
    return request;
}

} // namespace

ReverseProcess::ReverseProcess(SamplingModel model, SampleRequest request)
    : m_model(std::move(model)), m_request(checked(std::move(request), m_model)),
      m_timesteps(m_model.schedule.timesteps(m_request.steps)),
      m_sampler(m_request.sampler, m_model.variance),
      m_generator(torchGenerator(randomFor(m_request.seed, Stream::Sample))),
      m_labels(toIndices(m_request.labels).to(m_model.device)), m_noisy(freshNoise())
{
}

Tensor ReverseProcess::freshNoise()
{
    const auto [channels, height, width] = m_model.images.shape;
    return at::randn({m_labels.size(0), height, width, channels}, m_generator).to(m_model.device);
}

/// Classifier-free guidance (Ho and Salimans 2022): any + guidance · (asked - any).
Tensor ReverseProcess::guidedOutput(const Tensor& noisy, const Tensor& labels) const
{
    const auto forward = [&](const Tensor& x, const Tensor& classes) {
        return m_model.denoiser->forward({x, at::full_like(classes, timestep(m_taken)), classes});
    };
    const auto any = at::full_like(labels, m_model.images.classCount());
    if (!m_model.conditional || m_request.guidance == 1) {
        return forward(noisy, m_model.conditional ? labels : any);
    }
    const auto both = forward(at::cat({noisy, noisy}), at::cat({any, labels})).chunk(2);
    return both[0].lerp(both[1], m_request.guidance);
}

const Estimate& ReverseProcess::estimate()
{
    if (!m_estimate) {
        // On a CPU each thread takes whole images, so none waits for another between layers.
        const auto count = m_noisy.size(0);
        const int threads =
            m_model.device.is_cpu() && count >= 4 * threadCount() ? threadCount() : 1;
        const auto pixelsAtOnce = m_model.device.is_cpu() ? 12'500 : 1'000'000; // for the cache
        const auto batch =
            std::max<std::int64_t>(4, pixelsAtOnce / (m_noisy.size(1) * m_noisy.size(2)));
        const auto parts = threads * ((count - 1) / (threads * batch) + 1);
        auto outputs = m_noisy.tensor_split(parts);
        const auto labels = m_labels.tensor_split(parts);
        parallelFor(parts, parts / threads, [&](std::int64_t begin, std::int64_t end) {
            const at::NoGradGuard noGrad;
            for (auto i = begin; i < end; ++i) {
                outputs[i] = guidedOutput(outputs[i], labels[i]);
            }
        });
        const double alphaBar = m_model.schedule.alphaBar(timestep(m_taken));
        m_estimate.emplace(m_model.prediction, at::cat(outputs), m_noisy, alphaBar);
        if (const auto scale = m_model.denoiser->pixelScale(); m_model.clips) {
            m_estimate->clip(scale(0), scale(1), m_noisy, alphaBar);
        }
    }
    return *m_estimate;
}

void ReverseProcess::advance()
{
    m_noisy = m_sampler.step(m_model.schedule, timestep(m_taken), timestep(m_taken + 1), m_noisy,
                             estimate(), [this] { return freshNoise(); });
    if (++m_taken < steps()) {
        m_estimate.reset();
    }
}

Frame ReverseProcess::frame()
{
    const auto scale = m_model.denoiser->pixelScale();
    const auto& labels = m_request.labels;
    const PixelScale noiseScale{0.5, 1.0 / 6};
    return {m_taken,
            timestep(m_taken),
            scale.toImages(m_noisy, labels),
            noiseScale.toImages(estimate().noise, labels),
            scale.toImages(estimate().clean, labels),
            toArray(m_noisy)};
}

DenoiserInput ReverseProcess::inputFor(const Frame& frame, int sample) const
{
    const auto label = m_labels.narrow(0, sample, 1);
    return {toTensor(frame.exact).narrow(0, sample, 1).to(m_model.device),
            at::full_like(label, std::max(0, frame.timestep)),
            m_model.conditional ? label : at::full_like(label, m_model.images.classCount())};
}

std::vector<BlockOutput> ReverseProcess::lookInside(const Frame& frame, int sample) const
{
    constexpr int mostMaps = 64;
    std::vector<BlockOutput> blocks;
    const auto keep = [&](const std::string& name, const Tensor& output) {
        auto maps = output.slice(3, 0, mostMaps).transpose(0, 3);
        maps = maps - maps.amin({1, 2}, true);
        maps = maps / (maps.amax({1, 2}, true) + 1e-12);
        blocks.push_back({name, static_cast<int>(output.size(3)),
                          PixelScale{0, 1}.toImages(maps, std::vector<int>(maps.size(0)))});
    };
    const at::NoGradGuard noGrad;
    auto input = inputFor(frame, sample);
    input.watcher = keep;
    keep("input", input.noisy);
    keep("output", m_model.denoiser->forward(input));
    return blocks;
}

std::vector<AttentionPicture> ReverseProcess::attentionIn(const Frame& frame, int sample) const
{
    const at::NoGradGuard noGrad;
    std::vector<AttentionPicture> pictures;
    auto input = inputFor(frame, sample);
    input.attentionWatcher = [&](const AttentionTrace& trace) {
        pictures.push_back(trace.picture());
    };
    m_model.denoiser->forward(input);
    return pictures;
}

} // namespace vitrine
