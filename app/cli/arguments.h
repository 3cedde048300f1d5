#pragma once

#include "core/base/compute.h"
#include "core/diffusion/generation.h"
#include "core/formula/notation.h"
#include "core/kan/edits.h"
#include "core/nn/device.h"

#include <optional>
#include <string>
#include <vector>

namespace vitrine {

/// Everything that the command line can say. Each subcommand reads its own part.
struct Arguments {
    std::vector<std::string> files;
    std::string run;
    std::string data;
    std::string out;

    std::optional<std::uint64_t> seed;
    int threads = 0;
    Device device = Device::Cpu;
    bool json = false;

    std::string preset;
    std::vector<std::string> settings;
    std::vector<std::string> targets;
    std::vector<std::string> inputs;
    std::vector<std::string> keep;
    std::string test;
    std::optional<std::int64_t> steps;
    double epochs = 0;
    double seconds = 0;
    std::optional<std::int64_t> stopAfter;
    bool weightsOnly = false;

    double threshold = -1;
    PrunedParts parts = PrunedParts::Edges;
    int grid = 0;
    std::vector<std::string> functions;
    std::string script;
    bool thenTrain = false;

    Language language = Language::Text;
    bool spreadsheet = false;
    bool namesConstants = false;
    int digits = 0;
    std::optional<double> level;

    std::vector<std::string> formulas;
    std::string input;
    std::string weights;
    std::string errors;
    std::vector<std::string> starts;
    std::vector<std::string> bounds;
    std::vector<std::string> fixed;
    std::string group;
    std::vector<std::string> separate;
    bool listCurves = false;
    std::optional<int> maxSize;
    bool asKan = false;

    int count = 25;
    std::optional<SamplerKind> sampler;
    std::optional<int> sampleSteps;
    std::optional<double> guidance;
    std::optional<int> every;

    std::string block;
    std::optional<int> heads;
    int groups = 32;
    std::string tensors;
    bool maps = false;

    std::string features;
    std::string names;
    std::string model;
    std::string images;
    bool measure = false;

    std::vector<std::string> only;
    bool noAvx512 = false;
    bool launchOnly = false;
};

} // namespace vitrine
