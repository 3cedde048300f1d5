#include "tests/support/checkpoints.h"

#include "core/base/random.h"

namespace vitrine {
namespace {

Array randomArray(const Shape& shape, Random& random)
{
    std::vector<float> values(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies()));
    std::ranges::generate(values, [&] { return std::normal_distribution<float>(0, 0.3F)(random); });
    return {ElementType::F32, shape, std::string(bytesOf(values))};
}

} // namespace

Arrays blockTensors(const std::string& prefix)
{
    constexpr int c = 32;
    auto random = randomFor(checksum(prefix), Stream::Weights);
    Arrays arrays;
    const auto add = [&](const std::string& name, const Shape& shape, bool biased = true) {
        arrays[prefix + name + ".weight"] = randomArray(shape, random);
        if (biased) {
            arrays[prefix + name + ".bias"] = randomArray({shape[0]}, random);
        }
    };
    const std::string layer = "transformer_blocks.0.";
    for (const auto& norm :
         {std::string("norm"), layer + "norm1", layer + "norm2", layer + "norm3"}) {
        add(norm, {c});
    }
    add("proj_in", {c, c, 1, 1});
    add("proj_out", {c, c, 1, 1});
    for (const auto& [name, width] : {std::pair(layer + "attn1", c), {layer + "attn2", 12}}) {
        add(name + ".to_q", {c, c}, false);
        add(name + ".to_k", {c, width}, false);
        add(name + ".to_v", {c, width}, false);
        add(name + ".to_out.0", {c, c});
    }
    add(layer + "ff.net.0.proj", {8 * c, c});
    add(layer + "ff.net.2", {c, 4 * c});
    return arrays;
}

Arrays blockInputs(int height, int width)
{
    auto random = randomFor(0, Stream::Data);
    return {{"x", randomArray({1, 32, height, width}, random)},
            {"cond", randomArray({1, 3, 12}, random)}};
}

Path storedCheckpoint(const std::string& name)
{
    return Path(VITRINE_SOURCE_DIR) / "tests/fixtures/checkpoints" / name;
}

} // namespace vitrine
