#include "core/alignment/triplet_similarity.h"

#include "core/alignment/triplet_kernel.h"
#include "core/nn/autograd.h"

namespace vitrine {
namespace {

TripletRows rowsOf(const Tensor& x, const Tensor& places)
{
    return {dataOf(x), x.size(1), dataOf<std::int64_t>(places), places.numel() / 3};
}

struct FusedSimilarities : torch::autograd::Function<FusedSimilarities> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& places)
    {
        context->save_for_backward({x, places});
        auto similarities = at::empty({places.numel() / 3, 3});
        tripletForward(rowsOf(x, places), dataOf(similarities));
        return similarities;
    }

    static variable_list backward(AutogradContext* context, const variable_list& grads)
    {
        const auto saved = context->get_saved_variables();
        auto gradX = at::zeros_like(saved[0]);
        tripletBackward(rowsOf(saved[0], saved[1]), dataOf(grads[0].contiguous()), dataOf(gradX));
        return {gradX, {}};
    }
};

} // namespace

Tensor pairSimilarities(const Tensor& x, std::span<const int> places)
{
    return suitsKernels(x) ? FusedSimilarities::apply(x.contiguous(), toIndices(places))
                           : plainPairSimilarities(x, places);
}

Tensor plainPairSimilarities(const Tensor& x, std::span<const int> places)
{
    const auto rows =
        x.index_select(0, toIndices(places).to(x.device())).unflatten(0, {-1, 3}).unbind(1);
    const auto dot = [&](int i, int j) { return (rows[i] * rows[j]).sum(1); };
    return at::stack({dot(0, 1), dot(0, 2), dot(1, 2)}, 1);
}

} // namespace vitrine
