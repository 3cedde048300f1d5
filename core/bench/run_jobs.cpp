#include "core/bench/bench.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/generation.h"
#include "core/kan/picture.h"
#include "core/kan/snapping.h"
#include "core/kan_model/commands.h"
#include "core/run/run.h"
#include "core/sources/image_set.h"
#include "core/table_reading/table_reader.h"

namespace vitrine {
namespace {

using SharedRun = std::shared_ptr<Run>;

SharedRun trainedRun(const BenchSetup& setup, const char* preset)
{
    auto run = std::make_shared<Run>(catalogue(), RunSpec{preset, setup.images}, setup.device);
    run->apply(Plan{.epochs = 1});
    run->apply(Train());
    return run;
}

/// A whole stretch on a new run, with its scoring.
Trial training(const RunSpec& spec, Device device, Plan plan, double operations = 0)
{
    return {[=] {
                Run run(catalogue(), spec, device);
                run.apply(plan);
                run.apply(Train());
                return run.record().seconds;
            },
            operations};
}

/// `work` is timed, and `after` is not.
Trial onRun(const SharedRun& run, const std::function<void(Run&)>& work,
            const std::function<void(Run&)>& after = {})
{
    return {[=, trial = timed([=] { work(*run); })] {
        const double seconds = trial.run();
        if (after) {
            after(*run);
        }
        return seconds;
    }};
}

void addEpochs(BenchJobs& jobs, const BenchSetup& setup)
{
    // Multiplications and additions for one 28 × 28 image, forward and backward.
    for (const auto& [preset, epochs, perImage] : {std::tuple("conv-mlp", 1, 1.4e5),
                                                   {"conv-kan", 1, 1.5e5},
                                                   {"conv-kan", 10, 1.5e5},
                                                   {"kan", 1, 5.1e5}}) {
        jobs.push_back({fmt::format("epochs/{}/{}", preset, epochs),
                        [=, preset = preset, epochs = epochs, perImage = perImage] {
                            return training({preset, setup.images}, setup.device,
                                            {.epochs = 1.0 * epochs},
                                            perImage * epochs *
                                                loadImageSet(setup.images.source)->train.count());
                        }});
    }
}

void addEdits(BenchJobs& jobs, const BenchSetup& setup)
{
    const auto add = [&](const char* name, const char* preset,
                         const std::function<Trial(const SharedRun&)>& make) {
        jobs.push_back({fmt::format("edit/{}/{}", name, preset),
                        [=] { return make(trainedRun(setup, preset)); }});
    };
    for (const auto* preset : {"conv-kan", "kan"}) {
        add("select-edge", preset, [](const SharedRun& run) {
            return onRun(run, [](Run& r) { detailOf(r.facet<KanModel>(), {1, 3, 2}); });
        });
        add("prune-preview", preset, [](const SharedRun& run) {
            return onRun(run, [](Run& r) { previewPrune(r.facet<KanModel>(), 0.01); });
        });
        add("undo", preset, [](const SharedRun& run) {
            run->apply(RemoveEdge{{1, 3, 2}});
            return onRun(run, &Run::undo, &Run::redo);
        });
    }
    add("rank-library", "conv-kan", [](const SharedRun& run) {
        const auto& model = run->facet<KanModel>();
        return timed([network = model.network(), x = model.probe().column(3)] {
            fitterFor(network, {0, 3, 2}, x).rank(functionLibrary());
        });
    });
    add("snap-all", "conv-kan", [](const SharedRun& run) {
        return onRun(run, [](Run& r) { r.apply(SnapAll()); }, &Run::undo);
    });
}

/// One step. A fast machine gets through all of them, and starts again.
Trial samplingTrial(const SharedRun& run, int count, double operations)
{
    const SampleRequest request{cycledLabels(count, 1), SamplerKind::Ddpm, 1000};
    return {[=, process = std::shared_ptr<Generation>()]() mutable {
                if (!process || process->isFinished()) {
                    process = run->facet<ImageGenerator>().generate(request);
                }
                return timed([&] { process->advance(); }).run();
            },
            operations};
}

void addDiffusion(BenchJobs& jobs, const BenchSetup& setup)
{
    // The operations are those of one 28 × 28 image, forward.
    for (const auto& [name, preset, batch, perImage] :
         {std::tuple("reference", "diffusion-reference", 256, 361e6),
          {"compact", "diffusion", 32, 31.5e6}}) {
        const auto newRun = [setup, preset = preset] {
            return std::make_shared<Run>(catalogue(), RunSpec{preset, setup.images}, setup.device);
        };
        jobs.push_back({fmt::format("unet/{}/train-step/{}", name, batch),
                        [=, operations = 3 * perImage * batch] {
                            const auto run = newRun();
                            run->step();
                            return timed([run] { run->step(); }, operations);
                        }});
        for (const int count : {25, 250}) {
            jobs.push_back(
                {fmt::format("unet/{}/sample-step/{}", name, count), [=, perImage = perImage] {
                     return samplingTrial(newRun(), count, perImage * count);
                 }});
        }
    }
}

Path writeCsv(const Path& path, std::size_t bytes)
{
    constexpr int columns = 12;
    auto random = randomFor(0, Stream::Data);
    std::ofstream file(path);
    auto line = fmt::format("x{},site\n", fmt::join(allIndices(columns), ",x"));
    for (std::size_t written = 0; written < bytes; written += line.size()) {
        file << line;
        line.clear();
        for (int c = 0; c < columns; ++c) {
            fmt::format_to(std::back_inserter(line), "{:.5f},", c * randomNormal(random));
        }
        line += fmt::format("site {}\n", random() % 8);
    }
    return path;
}

void addTables(BenchJobs& jobs, const BenchSetup& setup)
{
    for (const int megabytes : {10, 100}) {
        jobs.push_back({fmt::format("open/csv/{}MB", megabytes), [=] {
                            const auto file =
                                writeCsv(setup.scratch / "table.csv", megabytes * 1'000'000UL);
                            return timed([file] { readTable(file.string()); });
                        }});
    }
    for (const int rows : {1000, 10'000, 100'000}) {
        const RunSpec spec{
            "kan", dataAt(fmt::format("formula: f = exp(sin(pi*x) + y^2); rows = {}", rows))};
        jobs.push_back({fmt::format("table/train/{}", rows),
                        [=] { return training(spec, setup.device, {}); }});
        jobs.push_back({fmt::format("table/discover/{}", rows), [=] {
                            return timed(
                                [=] { Run(catalogue(), {"formula", spec.data}).apply(Train()); });
                        }});
    }
}

void addAlignment(BenchJobs& jobs, const BenchSetup& setup)
{
    for (const auto* preset : {"align-embedding", "align-classifier"}) {
        jobs.push_back({preset, [=] {
                            return training({preset,
                                             dataAt(syntheticJudgements),
                                             {{"images", setup.images.source}}},
                                            setup.device, {});
                        }});
    }
}

} // namespace

BenchJobs coreJobs(const BenchSetup& setup)
{
    auto jobs = layerJobs(setup);
    jobs.push_back(
        {"open/images", [setup] { return timed([setup] { readIdxSet(setup.images.source); }); }});
    for (const auto add : {addTables, addEpochs, addEdits, addDiffusion, addAlignment}) {
        add(jobs, setup);
    }
    return jobs;
}

} // namespace vitrine
