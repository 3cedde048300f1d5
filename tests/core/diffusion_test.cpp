#include "tests/support/tensor_checks.h"

#include "core/classifier/image_classifier.h"

#include "core/catalogue/presets.h"
#include "core/diffusion/sampler.h"
#include "core/numeric/statistics.h"
#include "core/run/run.h"
#include "core/sources/nearest_images.h"
#include "tests/support/shapes.h"

#include <QImage>

using namespace vitrine;

namespace {

NoiseSchedule scheduleOf(const SettingValues& values)
{
    static const auto specs = NoiseSchedule::settings();
    return NoiseSchedule(Settings(specs, values));
}

NoiseSchedule linear(const char* steps, const char* last)
{
    return scheduleOf({{"schedule", "linear"}, {"timesteps", steps}, {"beta_end", last}});
}

/// Samples from data that is normal with this deviation, whose ideal denoiser is known.
Tensor sampleGaussian(SamplerKind kind, const NoiseSchedule& schedule, int steps, int count,
                      double spread)
{
    const auto generator = torchGenerator(randomFor(0, Stream::Sample));
    const auto noise = [&] { return at::randn({count}, generator); };
    auto times = schedule.timesteps(steps);
    times.push_back(-1);
    Sampler sampler(kind, Variance::Small);
    auto x = noise();
    for (std::size_t i = 0; i + 1 < times.size(); ++i) {
        const double kept = schedule.alphaBar(times[i]);
        const double total = kept * spread * spread + 1 - kept;
        const auto v = x * (std::sqrt(kept * (1 - kept)) * (1 - spread * spread) / total);
        x = sampler.step(schedule, times[i], times[i + 1], x,
                         Estimate(Prediction::Velocity, v, x, kept), noise);
    }
    return x;
}

} // namespace

class DiffusionTest : public Suite {
    Q_OBJECT
private slots:
    void alphaBarMatchesThePublishedValues()
    {
        VERIFY_AT_MOST(std::abs(linear("1000", "0.01").alphaBar(999) - 0.006302), 1e-6);
        VERIFY_AT_MOST(std::abs(linear("1000", "0.01").alphaBar(2) - 0.999670), 1e-6);
        VERIFY_AT_MOST(std::abs(linear("100", "0.1").alphaBar(99) - 0.0056), 1e-4);
        VERIFY_AT_MOST(std::abs(linear("10", "0.999").alphaBar(2) - 0.69143), 1e-5);
        VERIFY_AT_MOST(std::abs(linear("10", "0.999").alphaBar(9) - 9.5130e-7), 1e-10);
        VERIFY_AT_MOST(std::abs(linear("100", "0.01").alphaBar(99) - 0.60248), 1e-5);
        QVERIFY(linear("1000", "0.01").endsInNoise());
        QVERIFY(!linear("100", "0.01").endsInNoise());
    }

    void estimateUndoesTheNoising()
    {
        const auto clean = randomLeaf({1, 3, 3, 2}, at::kDouble);
        const auto noise = randomLeaf({1, 3, 3, 2}, at::kDouble);
        const auto kept = at::tensor({0.3}, at::kDouble);
        for (const auto prediction : {Prediction::Noise, Prediction::Velocity}) {
            const Estimate estimate(prediction, targetFor(prediction, clean, noise, kept),
                                    addNoise(clean, noise, kept), 0.3);
            VERIFY_AT_MOST(relativeError(estimate.clean, clean), 1e-12);
            VERIFY_AT_MOST(relativeError(estimate.noise, noise), 1e-12);
        }
    }

    void everySamplerRecoversAKnownDistribution()
    {
        for (const auto kind : {SamplerKind::Ddpm, SamplerKind::Ddim, SamplerKind::Dpm}) {
            const auto samples = sampleGaussian(kind, scheduleOf({}), 250, 20000, 0.5);
            VERIFY_AT_MOST(std::abs(samples.std().item<double>() - 0.5), 0.012);
        }
    }

    void everySamplerAgreesWithDiffusers()
    {
        const auto schedule = linear("1000", "0.02");
        const std::map<std::string, SamplerKind> kinds{
            {"ddpm", SamplerKind::Ddpm}, {"ddim", SamplerKind::Ddim}, {"dpm", SamplerKind::Dpm}};
        const auto cases =
            Json::parse(readFile(VITRINE_SOURCE_DIR "/tests/fixtures/diffusers_samples.json"));
        QCOMPARE(cases.size(), 30U);
        for (const auto& given : cases) {
            int waves = 0;
            const auto wave = [&] { return (3 * at::arange(4, at::kDouble) + waves++).cos(); };
            auto times = schedule.timesteps(given[1]);
            times.push_back(-1);
            Sampler sampler(kinds.at(given[0]), Variance::Small);
            auto x = wave();
            for (std::size_t i = 0; i + 1 < times.size(); ++i) {
                const double kept = schedule.alphaBar(times[i]);
                Estimate estimate(given[2].get<std::string>() == "epsilon" ? Prediction::Noise
                                                                           : Prediction::Velocity,
                                  0.8 * x.tanh() + 0.1 * std::sin(times[i] / 100.0), x, kept);
                if (given[3].get<bool>()) {
                    estimate.clip(-1, 1, x, kept);
                }
                x = sampler.step(schedule, times[i], times[i + 1], x, estimate, wave);
            }
            QVERIFY2(relativeError(x, toTensor(given[4].get<std::vector<double>>(), {-1})) <= 1e-4,
                     given.dump().c_str());
        }
    }

    void nearestTrainingImageRevealsACopy()
    {
        const auto pool = makeShapes(50, 1);
        auto wanted = pool.subset(std::array{31, 7});
        wanted.pixels.back() ^= 0x80;
        const auto found = nearestImages(wanted, pool);
        QVERIFY(found.images.pixels == pool.subset(std::array{31, 7}).pixels);
        QCOMPARE(found.distances, (std::vector{0.0, std::sqrt(128.0 * 128 / 784) / 255}));
    }

    void everySamplerIsFiniteAtEveryStepCount()
    {
        for (const auto& schedule :
             {scheduleOf({{"timesteps", "40"}}), linear("10", "0.999"), linear("60", "0.999")}) {
            for (const auto kind : {SamplerKind::Ddpm, SamplerKind::Ddim, SamplerKind::Dpm}) {
                for (int steps = 1; steps <= schedule.steps() + 2; ++steps) {
                    QVERIFY(sampleGaussian(kind, schedule, steps, 4, 0.5)
                                .isfinite()
                                .all()
                                .item<bool>());
                }
            }
        }
    }

    void trainedModelDrawsTheClassAskedFor()
    {
        const auto data = writeShapes(path("shapes"));
        Run judge(catalogue(), {"conv-mlp", data});
        judge.apply(Train{150});
        Run run(catalogue(), {"diffusion", data, {{"channels", "16,32"}, {"batch", "16"}}});
        run.apply(Train{500});
        const auto& generator = run.facet<ImageGenerator>();
        const auto samples = generator.generate(generator.quickRequest(60))->finish().back().noisy;
        VERIFY_AT_MOST(54, countCorrect(judge.facet<ImageClassifier>().probabilities(samples),
                                        samples.labels));
        QCOMPARE(generator.earlierPreviews().front().step, 0);
        QCOMPARE(generator.earlierPreviews().back().step, 500);

        VERIFY_AT_MOST(0.8, run.record().scores.at("sample_accuracy"));
    }

    void heldOutLossesWeightTimestepsAsTrainingDoes()
    {
        // A network that cannot learn is as good on one part as on another. It predicts next to
        // nothing, so on mid grey its loss falls from 1 to 0 along the schedule.
        for (int i = 0; i < 400; ++i) {
            QImage grey(40, 40, QImage::Format_Grayscale8);
            grey.fill(128);
            grey.bits()[i] = 0;
            create_directories(path("grey"));
            QVERIFY(grey.save(asQString(path(fmt::format("grey/{}.png", i)).string())));
        }
        std::vector<double> losses;
        for (const char* focus : {"true", "false"}) {
            Run run(catalogue(), {"diffusion",
                                  dataAt(path("grey")),
                                  {{"focus", focus},
                                   {"lr", "1e-9"},
                                   {"muon_lr", "0"},
                                   {"batch", "128"},
                                   {"channels", "8,8"},
                                   {"conditional", "false"}}});
            run.apply(Train{1});
            const double loss = losses.emplace_back(run.record().scores.at("loss"));
            VERIFY_AT_MOST(std::abs(run.record().scores.at("validation_loss") / loss - 1), 0.05);
            const auto tested = run.model().scores();
            VERIFY_AT_MOST(std::abs(tested.at("test_loss") / loss - 1), 0.05);
            run.save(path("run.vitrine"));
            QVERIFY(Run(catalogue(), path("run.vitrine")).model().scores() == tested);
        }
        VERIFY_AT_MOST(0.08, std::abs(losses[0] / losses[1] - 1));
    }

    void generationKeepsItsOwnCopyOfTheWeights()
    {
        Run run(catalogue(), {"diffusion", writeShapes(path("odd"), 1, 13), {{"batch", "4"}}});
        run.apply(Train{3});
        const auto start = [&] {
            return run.facet<ImageGenerator>().generate({{0, 2}, SamplerKind::Ddpm, 25});
        };
        const auto frames = start()->finish(10);
        const auto during = start();
        run.apply(Train{20});
        QVERIFY(during->finish().back().noisy.pixels == frames.back().noisy.pixels);
        QCOMPARE(frames.size(), 4U);
        QCOMPARE(frames.back().timestep, -1);
        QCOMPARE(frames.back().noisy.shape.width, 13);
    }
};

VITRINE_TEST_MAIN(DiffusionTest)
#include "diffusion_test.moc"
