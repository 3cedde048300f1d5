#include "core/bench/bench.h"

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "core/nn/tensor_pool.h"
#include "core/numeric/statistics.h"

#include <hwy/targets.h>

#include <algorithm>
#include <malloc.h>

namespace vitrine {
namespace {

void forgetPeakMemory()
{
    emptyTensorPool();
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;
}

double peakMemory()
{
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return 1024 * kilobytes;
}

/// Also gives the job's operations a second.
std::pair<BenchResult, double> measure(const BenchJob& job)
{
    constexpr double warmingSeconds = 0.1;
    constexpr double timingSeconds = 0.6;
    constexpr double longJobSeconds = 1.5;
    forgetPeakMemory();
    const auto trial = job.prepare();
    std::vector<double> times;
    const Stopwatch warming;
    while (warming.seconds() < warmingSeconds) {
        times = {trial.run()};
    }
    if (warming.seconds() < longJobSeconds) {
        times.clear();
        for (const Stopwatch timing; times.size() < 3 || timing.seconds() < timingSeconds;) {
            times.push_back(trial.run());
        }
    }
    const double seconds = median(times);
    return {{job.name, seconds, peakMemory()},
            trial.operations > 0 ? trial.operations / seconds : 0};
}

} // namespace

Trial timed(std::function<void()> work, double operations)
{
    return {[work = std::move(work)] {
                const Stopwatch stopwatch;
                work();
                return stopwatch.seconds();
            },
            operations};
}

void runBench(const BenchJobs& jobs, const std::vector<std::string>& only, Device device,
              const std::function<void(const BenchResult&)>& report)
{
    BenchJobs chosen{{"matrix-product/2048", std::bind_front(matrixProductTrial, device)}};
    std::vector<std::string> names;
    for (const auto& job : jobs) {
        names.push_back(job.name);
        const auto starts = [&](const std::string& start) {
            return (job.name + '/').starts_with(start + '/');
        };
        if (only.empty() || std::ranges::any_of(only, starts)) {
            chosen.push_back(job);
        }
    }
    if (chosen.size() == 1) {
        throw Error("No job is called {}. The jobs are: {}.", fmt::join(only, " or "),
                    fmt::join(names, ", "));
    }
    double machineSpeed = 0;
    for (const auto& job : chosen) {
        auto [result, speed] = measure(job);
        machineSpeed = machineSpeed > 0 ? machineSpeed : speed;
        result.share = speed / machineSpeed;
        report(result);
    }
}

std::string benchHeading()
{
    return fmt::format("{:36}{:>14}{:>13}{:>22}", "Job", "Time", "Peak memory",
                       "Of a matrix product");
}

std::string benchLine(const BenchResult& result)
{
    return fmt::format("{:36}{:11.3f} ms{:10.0f} MB{:>22}", result.name, 1000 * result.seconds,
                       result.peakBytes / 1e6,
                       result.share > 0 ? fmt::format("{:.0f}%", 100 * result.share) : "");
}

void avoidAvx512()
{
    hwy::DisableTargets(HWY_AVX2 - 1); // better targets have lower bits
    setenv("ATEN_CPU_CAPABILITY", "avx2", 1);
    setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2", 1);
    setenv("ONEDNN_MAX_CPU_ISA", "AVX2", 1);
}

} // namespace vitrine
