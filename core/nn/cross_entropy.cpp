#include "core/nn/cross_entropy.h"

#include "core/nn/autograd.h"

namespace vitrine {
namespace {

struct FusedCrossEntropy : torch::autograd::Function<FusedCrossEntropy> {
    static Tensor forward(AutogradContext* context, const Tensor& logits, const int* labels)
    {
        const auto gradient = logits.clone(at::MemoryFormat::Contiguous);
        const auto rows = logits.size(0);
        const std::size_t classes = logits.size(1);
        float* next = dataOf(gradient);
        double loss = 0;
        for (std::int64_t r = 0; r < rows; ++r, next += classes) {
            const std::span row(next, classes);
            const float highest = std::ranges::max(row);
            loss += highest - row[labels[r]];
            float total = 0;
            for (float& value : row) {
                value = std::exp(value - highest);
                total += value;
            }
            loss += std::log(total);
            row[labels[r]] -= total;
            std::ranges::for_each(row,
                                  [share = 1 / (total * rows)](float& value) { value *= share; });
        }
        context->save_for_backward({gradient});
        return at::scalar_tensor(loss / static_cast<double>(rows));
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        return {context->get_saved_variables()[0] * grads[0], {}};
    }
};

} // namespace

Tensor crossEntropy(const Tensor& logits, std::span<const int> labels)
{
    constexpr int small = 1 << 14;
    return suitsKernels(logits) && logits.numel() <= small
               ? FusedCrossEntropy::apply(logits, labels.data())
               : at::cross_entropy_loss(logits, toIndices(labels).to(logits.device()));
}

} // namespace vitrine
