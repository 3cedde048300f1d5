// A libFuzzer target for the parsers that Vitrine has of its own. docs/architecture.md says how to
// run it. The variable PARSER chooses one: run, idx, npy, workbook or checkpoint.

#include "core/attention/block_runner.h"
#include "core/attention/checkpoint_blocks.h"
#include "core/catalogue/presets.h"
#include "core/kan/picture.h"
#include "core/nn/torch_file.h"
#include "core/rows/rows.h"
#include "core/run/run.h"
#include "core/run/run_file.h"
#include "core/sources/idx.h"
#include "core/storage/npy.h"
#include "core/storage/safetensors.h"

#include <unistd.h>

namespace vitrine {
namespace {

Path scratch(const char* name, std::string_view bytes)
{
    auto path = std::filesystem::temp_directory_path() / fmt::format("fuzz-{}-{}", getpid(), name);
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

void openRun(std::string bytes)
{
    // Otherwise hardly any change would get past the checksum.
    stampChecksum(bytes);
    const Run run(catalogue(), scratch("run", bytes));
    run.snapshot();
    if (const auto* kan = run.find<KanModel>()) {
        pictureOf(*kan);
    }
}

void openCheckpoint(std::string_view bytes)
{
    const auto file = scratch("checkpoint", bytes);
    if (bytes.starts_with("PK")) {
        TorchFile(file).readAll();
        return;
    }
    for (const auto& block : transformerBlocksIn(file)) {
        runBlock(
            {.checkpoint = file, .block = block.prefix, .heads = 2, .groups = 2, .inputs = file});
    }
}

void parse(std::string_view parser, std::string_view bytes)
{
    if (parser == "run") {
        openRun(std::string(bytes));
    } else if (parser == "idx") {
        const auto half = bytes.size() / 2;
        readIdx(scratch("images", bytes.substr(half)), scratch("labels", bytes.substr(0, half)));
    } else if (parser == "npy") {
        decodeNpy(bytes, "array");
    } else if (parser == "workbook") {
        openWorkbook(scratch("workbook", bytes), "")->forEach([](const Row&) { return true; });
    } else {
        openCheckpoint(bytes);
    }
}

} // namespace
} // namespace vitrine

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    const char* parser = std::getenv("PARSER");
    vitrine::succeeds([&] { vitrine::parse(parser != nullptr ? parser : "run", {data, size}); });
    return 0;
}
