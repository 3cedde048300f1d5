#include "tests/support/tensor_checks.h"

#include "core/catalogue/presets.h"
#include "core/diffusion/checkpoint_import.h"
#include "core/diffusion/reference_unet.h"
#include "core/diffusion/sampler.h"
#include "core/nn/torch_file.h"
#include "core/storage/pickle.h"
#include "core/storage/safetensors.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

/// The weights that tests/fixtures/make_goldens.py gives PyTorch.
Tensor scrambled(const std::string& name, at::IntArrayRef shape)
{
    constexpr std::int64_t prime = 65521;
    const auto count = c10::multiply_integers(shape);
    const auto place = at::arange(count, at::kLong) + checksum(name) % prime;
    const auto even = (place * place % prime).to(at::kDouble).view(shape) * 2 / prime - 1;
    const double scale = std::sqrt(3.0 * shape[0] / count);
    return (name.ends_with("running_var") ? 1 + even / 2 : even * scale).to(at::kFloat);
}

} // namespace

class ReferenceUnetTest : public Suite {
    Q_OBJECT
private slots:
    void matchesPyTorchInOutputsGradientsAndSteps()
    {
        const auto io = SafetensorsFile(fixture("goldens/unet_io.safetensors")).readAll();
        const auto tensor = [&](const std::string& name) { return toTensor(io.at(name)); };
        const auto image = [&](const char* name) { return tensor(name).permute({0, 2, 3, 1}); };
        const auto settings = catalogue().find("diffusion-reference", DataKind::Images).settings();
        Weights weights(scrambled, at::kFloat);
        const auto unet = makeReferenceUnet(UnetOptions(settings), weights,
                                            {{1, 12, 12}, std::vector<std::string>(10)});

        DenoiserInput input{image("xt"), tensor("t"), tensor("label")};
        VERIFY_AT_MOST(relativeError(unet->forward(input), image("predicted_noise")), 1e-4);
        input.training = true;
        const auto loss = at::mse_loss(unet->forward(input), image("noise"));
        loss.backward();
        VERIFY_AT_MOST(relativeError(loss.view(1), tensor("train_loss")), 1e-4);
        for (const std::string name :
             {"attention1.to_out.1.g", "block1.conv1.weight", "out.weight"}) {
            VERIFY_AT_MOST(
                relativeError(weights.parameters().at(name).grad(), tensor("grad." + name)), 1e-4);
        }

        const NoiseSchedule schedule(settings);
        const auto kept = toTensor(schedule.alphaBars(), {-1});
        VERIFY_AT_MOST(relativeError(kept.to(at::kFloat), tensor("alpha_bar")), 1e-5);
        VERIFY_AT_MOST(
            relativeError(addNoise(image("x0"), image("noise"), kept.index_select(0, tensor("t"))),
                          image("xt")),
            1e-4);
        const Estimate estimate(Prediction::Noise, image("predicted_noise"), image("xt"),
                                schedule.alphaBar(500));
        for (const auto& [kind, name] : {std::pair(SamplerKind::Ddpm, "ddpm_step_at_500"),
                                         {SamplerKind::Ddim, "ddim_step_at_500"}}) {
            const auto next =
                Sampler(kind, Variance::Large).step(schedule, 500, 499, image("xt"), estimate, [&] {
                    return image("z");
                });
            VERIFY_AT_MOST(relativeError(next, image(name)), 1e-4);
        }
    }

    void importedCheckpointSavesAndReopens()
    {
        const auto checkpoint = fixture("goldens/unet.pth");
        const auto run = importCheckpoint(catalogue(), checkpoint).run;
        QCOMPARE(run->record().step, 643);
        run->save(path("run.vitrine"), Contents::WeightsOnly);
        const auto original = TorchFile(checkpoint).readAll();
        const auto arrays =
            Run(catalogue(), path("run.vitrine")).state(Contents::WeightsOnly).model.arrays;
        QVERIFY(arrays.contains("block3.feat.0.running_var"));
        for (const auto& [name, array] : arrays) {
            QVERIFY2(array == original.at(name), name.c_str());
        }
        const auto cut = write("cut.pth", readFile(checkpoint).substr(0, 20'000));
        VERIFY_CONTAINS(errorOf([&] { importCheckpoint(catalogue(), cut); }), "cut short");
    }

    void pickleRecordsACallAndDoesNotMakeIt()
    {
        const Pickle pickle(std::string_view("\x80\x02"
                                             "cmath\nsqrt\nK\x04\x85R."));
        QVERIFY(pickle.root().kind == Pickle::Value::Kind::Call);
        QCOMPARE(pickle.root().text, "math.sqrt");
        QCOMPARE(pickle.item(pickle.root(), 0).integer, 4);
        VERIFY_CONTAINS(errorOf([] { Pickle("\x80\x02R.").root(); }), "damaged");
    }

    void trainsAndResumesExactlyWithAndWithoutClasses()
    {
        const auto data = writeShapes(path("shapes"), 1, 10);
        for (const char* conditional : {"true", "false"}) {
            Run whole(
                catalogue(),
                {"diffusion-reference", data, {{"batch", "4"}, {"conditional", conditional}}});
            const auto untrained = whole.state().model.arrays;
            whole.apply(Plan{100});
            whole.apply(Train{2});
            whole.save(path("half.vitrine"));
            whole.apply(Train{2});
            Run resumed(catalogue(), path("half.vitrine"));
            resumed.apply(Train{2});
            const auto arrays = whole.state().model.arrays;
            QVERIFY(resumed.state().model.arrays == arrays);
            for (const char* name : {"block2.feat.0.running_mean", "down1.weight"}) {
                QVERIFY(arrays.at(name) != untrained.at(name));
            }
            QCOMPARE(arrays.contains("label_emb1.lemb.weight"), conditional[0] == 't');
        }
    }
};

VITRINE_TEST_MAIN(ReferenceUnetTest)
#include "reference_unet_test.moc"
