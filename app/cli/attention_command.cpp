#include "app/cli/console.h"
#include "app/cli/subcommands.h"
#include "core/attention/block_runner.h"
#include "core/storage/safetensors.h"

namespace vitrine {

void attentionCommand(const Arguments& arguments)
{
    const BlockRequest request{
        arguments.data,
        arguments.block,
        arguments.heads,
        arguments.groups,
        arguments.tensors,
        arguments.maps ? BlockRequest::Maps::AsTensors : BlockRequest::Maps::None,
        arguments.device};
    requireWritable(arguments.out);
    requireApartFrom(request, arguments.out);
    const auto result = runBlock(request);
    writeFile(arguments.out, encodeSafetensors(result.tensors));
    printNotes({result.headsNote});
    auto written = Json::array();
    for (const auto& [name, array] : result.tensors) {
        written.push_back({{"name", name}, {"shape", array.shape}});
    }
    printResult(arguments, {{"out", arguments.out}, {"heads", result.heads}, {"tensors", written}});
}

} // namespace vitrine
