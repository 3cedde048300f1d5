// `vitrine bench` without the window's jobs, for machines that have no Qt.

#include "core/base/error.h"
#include "core/bench/bench.h"
#include "core/nn/device.h"

int main(int argc, char** argv)
{
    using namespace vitrine;
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() < 3 || (words[0] != "cpu" && words[0] != "cuda")) {
        std::fputs("Usage: core_bench cpu|cuda IMAGES SCRATCH_FOLDER [JOB…]\n", stderr);
        return 2;
    }
    try {
        prepareThread();
        const BenchSetup setup{dataAt(words[1]), words[0] == "cpu" ? Device::Cpu : Device::Cuda,
                               words[2]};
        fmt::print("{}\n", benchHeading());
        runBench(coreJobs(setup), {words.begin() + 3, words.end()}, setup.device,
                 [](const BenchResult& result) { fmt::print("{}\n", benchLine(result)); });
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", asError(error).what());
        return 1;
    }
}
