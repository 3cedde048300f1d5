#include "core/attention/attention_cost.h"

#include "core/attention/attention.h"
#include "core/base/stopwatch.h"

namespace vitrine {
namespace {

/// Each takes Q, K and V, and returns the tensors that it makes.
using Made = std::vector<Tensor>;
using Method = Made (*)(const Tensor&, const Tensor&, const Tensor&);

Made explicitSoftmax(const Tensor& q, const Tensor& k, const Tensor& v)
{
    const auto maps = attentionMaps(q, k);
    return {maps, maps.matmul(v)};
}

Made fusedSoftmax(const Tensor& q, const Tensor& k, const Tensor& v)
{
    return {fusedAttention(q, k, v)};
}

Made linear(const Tensor& q, const Tensor& k, const Tensor& v)
{
    const LinearFactors factors(q, k, v);
    return {factors.queries, factors.keys, factors.context, factors.output()};
}

} // namespace

std::vector<AttentionCost> measureAttentionCosts()
{
    constexpr int longest = 4096;
    constexpr double secondsEach = 0.01;
    const auto generator = torchGenerator(randomFor(0, Stream::Preview));
    std::vector<AttentionCost> costs;
    for (const auto& [name, method] :
         {std::pair<const char*, Method>("Softmax, explicit", explicitSoftmax),
          {"Softmax, fused", fusedSoftmax},
          {"Linear", linear}}) {
        auto& cost = costs.emplace_back(AttentionCost{name});
        for (int length = 64; length <= longest; length *= 2) {
            const auto qkv = at::randn({3, 1, 4, length, 32}, generator);
            double best = INFINITY;
            std::size_t bytes = 0;
            for (const Stopwatch all; bytes == 0 || all.seconds() < secondsEach;) {
                const Stopwatch one;
                bytes = qkv.nbytes();
                for (const auto& made : method(qkv[0], qkv[1], qkv[2])) {
                    bytes += made.nbytes();
                }
                best = std::min(best, one.seconds());
            }
            cost.lengths.push_back(length);
            cost.seconds.push_back(best);
            cost.bytes.push_back(static_cast<double>(bytes));
        }
    }
    return costs;
}

} // namespace vitrine
