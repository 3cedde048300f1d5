#include "tests/support/tensor_checks.h"

#include "core/attention/block_runner.h"
#include "core/attention/checkpoint_blocks.h"
#include "core/attention/spatial_transformer.h"
#include "core/storage/safetensors.h"
#include "tests/support/checkpoints.h"
#include "tests/support/program.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

double worstRowSumError(const Tensor& maps)
{
    return (maps.sum(-1) - 1).abs().max().item<double>();
}

} // namespace

class AttentionTest : public Suite {
    Q_OBJECT

    BlockRequest requestFor(const Arrays& checkpoint, const Arrays& inputs = blockInputs())
    {
        return {write("sd.safetensors", encodeSafetensors(checkpoint)), "mid", 4, 32,
                write("in.safetensors", encodeSafetensors(inputs))};
    }

private slots:
    void bothPathsMatchLabml()
    {
        const auto weights = fixture("goldens/spatial_transformer.safetensors");
        const auto inputs = fixture("goldens/spatial_transformer_io.safetensors");
        const auto expected = toTensor(SafetensorsFile(inputs).read("out"));
        for (const auto maps : {BlockRequest::Maps::None, BlockRequest::Maps::AsTensors}) {
            const auto result = runBlock({weights, "input_blocks.1.1", 4, 32, inputs, maps});
            VERIFY_AT_MOST(
                (toTensor(result.tensors.at("out")) - expected).abs().max().item<double>(), 1e-4);
            QCOMPARE(result.tensors.size(), maps == BlockRequest::Maps::None ? 1U : 3U);
        }
    }

    void pathsAgreeInOutputsAndGradientsAtAnyHeadSize()
    {
        for (const auto [channels, heads, side] :
             {std::array{6, 6, 3}, {20, 4, 5}, {160, 1, 4}, {48, 2, 35}}) {
            Weights weights(
                [](const auto&, at::IntArrayRef shape) { return randomLeaf(shape).detach() / 8; },
                at::kFloat);
            const SpatialTransformer block(weights, "", {channels, heads, 2, 7, 2});
            const auto x = randomLeaf({2, side, side + 1, channels});
            const auto context = randomLeaf({2, 3, 7});
            std::vector leaves{x, context};
            for (const auto& [name, parameter] : weights.parameters()) {
                leaves.push_back(parameter);
            }
            double sumError = 0;
            const auto watch = [&](const AttentionTrace& trace) {
                sumError = std::max(sumError, worstRowSumError(trace.maps));
            };
            VERIFY_AT_MOST(worstDisagreement([&] { return std::vector{block(x, context)}; },
                                             [&] { return std::vector{block(x, context, watch)}; },
                                             leaves),
                           2e-4);
            VERIFY_AT_MOST(sumError, 1e-5);
        }
    }

    void fusedAttentionMatchesTheMaps()
    {
        const at::NoGradGuard noGrad;
        for (const auto [queries, keys, size] :
             {std::array{1, 1, 1}, {5, 77, 40}, {301, 700, 8}, {130, 259, 160}, {49, 4, 19}}) {
            const auto q = splitHeads(3 * randomLeaf({2, queries, 3 * size}), 3);
            const auto k = splitHeads(3 * randomLeaf({2, keys, 3 * size}), 3);
            const auto v = splitHeads(randomLeaf({2, keys, 3 * size}), 3);
            double worst = 0;
            onEverySimdTarget([&] {
                worst += relativeError(fusedAttention(q, k, v), attentionMaps(q, k).matmul(v));
            });
            VERIFY_AT_MOST(worst, 1e-4);
        }
    }

    void inferenceKernelMatchesTheMapsAtAnySize()
    {
        for (const auto [queries, keys, size] : {std::array{1, 1, 1}, {70, 150, 40}, {33, 4, 7}}) {
            const auto q = 4 * randomLeaf({2, 3, queries, size}).detach();
            const auto kv = randomLeaf({2, 2, 3, keys, size}).detach();
            onEverySimdTarget([&] {
                VERIFY_AT_MOST(relativeError(fusedAttention(q, kv[0], kv[1]),
                                             attentionMaps(q, kv[0]).matmul(kv[1])),
                               1e-5);
            });
        }
    }

    void largeDenseLayerMatchesThePlainOne()
    {
        const auto x = randomLeaf({2, 210, 330});
        const auto weight = randomLeaf({500, 330});
        const auto bias = randomLeaf({500});
        VERIFY_AT_MOST(worstDisagreement([&] { return std::vector{dense(x, weight, bias)}; },
                                         [&] { return std::vector{at::linear(x, weight, bias)}; },
                                         {x, weight, bias}),
                       1e-5);
    }

    void linearAttentionEqualsItsMaps()
    {
        const auto v = randomLeaf({2, 4, 49, 32});
        const LinearFactors factors(randomLeaf(v.sizes()), randomLeaf(v.sizes()), v);
        QCOMPARE(factors.context.sizes().vec(), (Shape{2, 4, 32, 32}));
        VERIFY_AT_MOST(worstRowSumError(factors.maps()), 1e-5);
        VERIFY_AT_MOST(relativeError(factors.maps().matmul(v), factors.output()), 1e-5);
    }

    void halfPrecisionCheckpointsGiveWhatTheirValuesDo()
    {
        for (const auto type : {at::kHalf, at::kBFloat16}) {
            auto narrow = blockTensors("mid.");
            auto widened = narrow;
            for (auto& [name, array] : narrow) {
                array = toArray(toTensor(array).to(type));
                widened[name] = toArray(toTensor(array).to(at::kFloat));
            }
            const auto expected = runBlock(requestFor(widened)).tensors;
            QVERIFY(runBlock(requestFor(narrow)).tensors == expected);
        }
    }

    void listsBlocksInOrderUnderEitherNaming()
    {
        const std::vector<std::string> prefixes{"down_blocks.0.attentions.1.",
                                                "model.diffusion_model.output_blocks.3.1.",
                                                "model.diffusion_model.output_blocks.10.1."};
        Arrays all;
        for (const auto& prefix : prefixes) {
            all.merge(blockTensors(prefix));
        }
        const auto file = requestFor(all).checkpoint;
        const auto blocks = transformerBlocksIn(file);
        QVERIFY(std::ranges::equal(blocks, prefixes, {}, &CheckpointBlock::prefix));
        QCOMPARE(blocks[0].channels, 32);
        QCOMPARE(blocks[0].contextWidth, 12);
        QCOMPARE(findBlock(file, "output_blocks.10.1").prefix, prefixes[2]);
        VERIFY_CONTAINS(errorOf([&] { findBlock(file, "1"); }), "more than one");
    }

    void largeMapsArePooledForTheWindow()
    {
        auto request = requestFor(blockTensors("mid."), blockInputs(40, 33));
        request.maps = BlockRequest::Maps::AsPictures;
        for (const auto& picture : runBlock(request).pictures) {
            QVERIFY((picture.pixels == GridSize{20, 17}));
            QCOMPARE(picture.stages.front().size.height, 40 * 33);
            const auto maps = at::tensor(picture.maps.values).view({4, 20 * 17, -1});
            VERIFY_AT_MOST(worstRowSumError(maps), 1e-5);
        }
    }

    void faultsAreNamed()
    {
        const auto whole = blockTensors("mid.");
        const auto errorFor = [&](const Arrays& tensors, const Arrays& inputs = blockInputs()) {
            return errorOf([&] { runBlock(requestFor(tensors, inputs)); });
        };
        for (const auto& [name, array] : whole) {
            auto changed = whole;
            changed.erase(name);
            VERIFY_CONTAINS(errorFor(changed), asQString("no tensor \"" + name));
            changed[name] = toArray(at::zeros({5, 3}));
            VERIFY_CONTAINS(errorFor(changed), asQString(name + "\" has the shape [5, 3]"));
        }
        auto inputs = blockInputs();
        inputs["cond"] = toArray(at::zeros({1, 3, 9}));
        VERIFY_CONTAINS(errorFor(whole, inputs), "needs [1, tokens, 12]");
        inputs.erase("cond");
        VERIFY_CONTAINS(errorFor(whole, inputs), "no tensor \"cond\"");

        auto request = requestFor(whole);
        request.heads = 5;
        VERIFY_CONTAINS(errorOf([&] { runBlock(request); }), "5 heads do not divide");
        write("sd.safetensors", encodeSafetensors(whole).replace(40, 2, "}{\""));
        VERIFY_CONTAINS(errorOf([&] { runBlock(request); }), "is damaged");
    }

    void commandWritesTheOutputAndTheMaps()
    {
        requestFor(blockTensors("mid."));
        const QString command =
            "attention sd.safetensors --block mid. --heads 4 --inputs in.safetensors --maps --out ";
        QCOMPARE(runVitrine(path(""), command + "out.safetensors").status, 0);
        SafetensorsFile out(path("out.safetensors"));
        QCOMPARE(out.shapeOf("out"), (Shape{1, 32, 6, 5}));
        QCOMPARE(out.shapeOf("transformer_blocks.0.attn2.maps"), (Shape{1, 4, 30, 3}));
        VERIFY_AT_MOST(worstRowSumError(toTensor(out.read("transformer_blocks.0.attn1.maps"))),
                       1e-5);
        QCOMPARE(runVitrine(path(""), command + "in.safetensors").status, 2);
        QCOMPARE(runVitrine(path(""), command + "out.safetensors").status, 0);
        write("notes.txt", "mine");
        VERIFY_CONTAINS(runVitrine(path(""), command + "notes.txt").err, "left as it is");
        QCOMPARE(runVitrine(path(""), "inspect sd.safetensors --json").json()["blocks"][0]["name"],
                 "mid.");
    }
};

VITRINE_TEST_MAIN(AttentionTest)
#include "attention_test.moc"
