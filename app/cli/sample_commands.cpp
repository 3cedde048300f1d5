#include "app/cli/console.h"
#include "app/cli/subcommands.h"
#include "app/io/sample_files.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/checkpoint_import.h"

namespace vitrine {

void importCommand(const Arguments& arguments)
{
    const auto [run, averaged, account] =
        importCheckpoint(catalogue(), arguments.data, arguments.device);
    run->save(arguments.out, Contents::WeightsOnly);
    printNotes({account});
    printResult(arguments, {{"out", arguments.out},
                            {"averaged", averaged},
                            {"steps", run->record().step},
                            {"parameters", run->model().parameterCount()}});
}

void sampleCommand(const Arguments& arguments)
{
    constexpr int usualFrameGap = 10;
    const auto format = sampleFormatOf(arguments.out);
    requireWritable(arguments.out);
    const auto run = openRun(arguments);
    run.requireApartFromData(arguments.out);
    const auto& generator = run.facet<ImageGenerator>();

    auto request = generator.quickRequest(arguments.count);
    if (arguments.sampler) {
        request.steps = request.stepsFor(*arguments.sampler);
        request.sampler = *arguments.sampler;
    }
    request.steps = arguments.sampleSteps.value_or(request.steps);
    request.guidance = arguments.guidance.value_or(request.guidance);
    request.seed = arguments.seed.value_or(0);

    const auto generation = generator.generate(request);
    // A quick sampler has too few steps to skip ten at a time.
    const int gifGap = std::clamp(generation->steps() / usualFrameGap, 1, usualFrameGap);
    const int every = format == SampleFormat::Npy
                          ? 0
                          : arguments.every.value_or(format == SampleFormat::Gif ? gifGap : 0);
    const auto frames = generation->finish(every, consoleProgress());
    const int columns = generator.imageFacts().classCount();
    if (format == SampleFormat::Png && every > 0) {
        writeNumberedFrames(arguments.out, frames, columns);
    }
    writeSamples(arguments.out, frames, columns);
    printResult(arguments, {{"out", arguments.out},
                            {"count", arguments.count},
                            {"sample_steps", generation->steps()}});
}

} // namespace vitrine
