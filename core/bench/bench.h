#pragma once

#include "core/base/compute.h"
#include "core/nn/device.h"
#include "core/sources/data_spec.h"

namespace vitrine {

/// A job that is ready to be timed, again and again.
struct Trial {
    /// Does the job once, and returns the seconds that count.
    std::function<double()> run;
    /// Of the job done the direct way; 0 if arithmetic is not what it waits for.
    double operations = 0;
};

/// Times all of `work`.
Trial timed(std::function<void()> work, double operations = 0);

struct BenchJob {
    std::string name;
    std::function<Trial()> prepare;
};
using BenchJobs = std::vector<BenchJob>;

struct BenchSetup {
    DataSpec images;
    Device device = Device::Cpu;
    Path scratch; ///< an empty folder
};

struct BenchResult {
    std::string name;
    double seconds = 0;   ///< the median
    double peakBytes = 0; ///< resident, of the whole process
    double share = 0;     ///< of the matrix product's speed; 0 if the job has no operations
};

/// All that need no window, and those among them that time a single layer.
BenchJobs coreJobs(const BenchSetup& setup);
BenchJobs layerJobs(const BenchSetup& setup);
Trial matrixProductTrial(Device device);

/// Times the jobs whose names start with one of `only`, or all if that is empty. The first result
/// is the matrix product's.
void runBench(const BenchJobs& jobs, const std::vector<std::string>& only, Device device,
              const std::function<void(const BenchResult&)>& report);

std::string benchHeading();
std::string benchLine(const BenchResult& result);

/// Keeps the kernels, and LibTorch's, to AVX2. Call it before anything computes.
void avoidAvx512();

} // namespace vitrine
