#include "core/nn/optimiser.h"

#include "core/nn/adam_kernel.h"
#include "core/nn/autograd.h"
#include "core/nn/linear.h"

namespace vitrine {
namespace {

const std::string firstPrefix = "optimiser.first.";
const std::string secondPrefix = "optimiser.second.";
const std::string momentumPrefix = "optimiser.momentum.";
const std::string stepsName = "optimiser.steps";

Tensor savedOrZero(const Arrays* saved, const std::string& name, const Tensor& like)
{
    return saved != nullptr && saved->contains(name)
               ? savedTensor(*saved, name, like.sizes()).to(like.options())
               : at::zeros(like.sizes(), like.options());
}

NamedTensors stateFor(const NamedTensors& parameters, const Arrays* saved,
                      const std::string& prefix)
{
    NamedTensors state;
    for (const auto& [name, parameter] : parameters) {
        state[name] = savedOrZero(saved, prefix + name, parameter);
    }
    return state;
}

Tensor takeGradient(const Tensor& parameter)
{
    return std::exchange(parameter.mutable_grad(), Tensor());
}

/// Five Newton-Schulz steps X ← X (a I + b A + c A²), with A = XᵀX. x: [rows ≥ columns, columns]
/// Every factor is a polynomial in the first A, so the steps run on small square matrices alone.
Tensor orthogonalised(const Tensor& x)
{
    constexpr double a = 3.4445;
    constexpr double b = -4.7750;
    constexpr double c = 2.0315;
    constexpr int steps = 5;
    auto gram = matrixProduct(x.t(), x);
    const auto squaredNorm = gram.trace().add_(1e-20);
    gram.div_(squaredNorm);
    Tensor whole;
    for (int i = 0; i < steps; ++i) {
        const auto factor = matrixProduct(gram, gram).mul_(c).add_(gram, b);
        factor.diagonal().add_(a);
        whole = i == 0 ? factor * squaredNorm.rsqrt() : matrixProduct(whole, factor);
        if (i + 1 < steps) {
            gram = matrixProduct(factor, matrixProduct(gram, factor));
        }
    }
    return matrixProduct(x, whole);
}

} // namespace

Adam::Adam(NamedTensors parameters, const Arrays* saved, Decay decay)
    : m_parameters(std::move(parameters)), m_decay(decay),
      m_first(stateFor(m_parameters, saved, firstPrefix)),
      m_second(stateFor(m_parameters, saved, secondPrefix)),
      m_steps(savedOrZero(saved, stepsName, at::empty({}, m_parameters.begin()->second.device())))
{
}

void Adam::step(double rate)
{
    const at::NoGradGuard noGrad;
    std::vector<Tensor> parameters;
    std::vector<Tensor> gradients;
    std::vector<Tensor> first;
    std::vector<Tensor> second;
    for (const auto& [name, parameter] : m_parameters) {
        if (parameter.grad().defined()) {
            parameters.push_back(parameter);
            gradients.push_back(takeGradient(parameter).contiguous());
            first.push_back(m_first.at(name));
            second.push_back(m_second.at(name));
        }
    }
    m_steps.add_(1);
    constexpr double epsilon = 1e-8;
    if (!suitsKernels(m_parameters.begin()->second)) {
        at::_fused_adam_(parameters, gradients, first, second, {},
                         std::vector(parameters.size(), m_steps), rate, m_decay.first,
                         m_decay.second, /*weight_decay=*/0, epsilon, /*amsgrad=*/false,
                         /*maximize=*/false);
        return;
    }
    // LibTorch's step wakes every thread for each tensor, however small.
    const auto steps = m_steps.item<double>();
    const AdamUpdate update{
        static_cast<float>(1 - m_decay.first), static_cast<float>(1 - m_decay.second),
        static_cast<float>(rate / (1 - std::pow(m_decay.first, steps))),
        static_cast<float>(1 / std::sqrt(1 - std::pow(m_decay.second, steps))), epsilon};
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        applyAdam(update, parameters[i].numel(), dataOf(gradients[i]), dataOf(first[i]),
                  dataOf(second[i]), dataOf(parameters[i]));
    }
}

void Adam::save(Arrays& arrays) const
{
    store(arrays, m_first, firstPrefix);
    store(arrays, m_second, secondPrefix);
    arrays[stepsName] = toArray(m_steps);
}

Muon::Muon(NamedTensors parameters, const Arrays* saved)
    : m_parameters(std::move(parameters)), m_momentum(stateFor(m_parameters, saved, momentumPrefix))
{
}

void Muon::step(double rate)
{
    constexpr double decay = 0.9;
    std::vector<std::pair<Tensor, Tensor>> work;
    for (const auto& [name, parameter] : m_parameters) {
        work.emplace_back(parameter, m_momentum.at(name));
    }
    // The matrices are too small to share among threads, so each thread takes some of them.
    const int threads = threadCount();
    std::ranges::stable_sort(work, {}, [](const auto& item) { return item.first.numel(); });
    parallelFor(threads, 1, [&](std::int64_t begin, std::int64_t end) {
        const at::NoGradGuard noGrad;
        for (int i = 0; i < std::ssize(work); ++i) {
            if (i % threads < begin || i % threads >= end) {
                continue;
            }
            auto& [parameter, momentum] = work[i];
            const auto gradient = takeGradient(parameter);
            momentum.lerp_(gradient, 1 - decay);
            const auto ahead = gradient.lerp(momentum, decay).reshape({-1, parameter.size(-1)});
            const bool tall = ahead.size(0) >= ahead.size(1);
            const auto update = tall ? orthogonalised(ahead) : orthogonalised(ahead.t()).t();
            const double widening = std::max(1.0, 1.0 * ahead.size(1) / ahead.size(0));
            parameter.sub_(update.reshape_as(parameter), rate * std::sqrt(widening));
        }
    });
}

void Muon::save(Arrays& arrays) const
{
    store(arrays, m_momentum, momentumPrefix);
}

} // namespace vitrine
