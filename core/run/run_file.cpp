#include "core/run/run_file.h"

#include "core/base/text.h"
#include "core/storage/json_by_name.h"
#include "core/storage/safetensors.h"

namespace vitrine {

const NameTable<DataKind> dataKindNames{{DataKind::Images, "images"}, {DataKind::Table, "table"}};

VITRINE_JSON_BY_NAME(DataKind, dataKindNames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataSpec, source, kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSpec, preset, data, settings, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stretch, length, done, seconds, secondsBudget)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, step, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, step, seconds, stretch, scores)

namespace {

const std::string metricPrefix = "metrics.";
const std::string checksumKey = R"("checksum":")";
const std::string blankChecksum = "00000000";

/// Version 1 gave the reference U-Net a Muon rate, which had no effect on it.
void upgradeFromVersion1(RunState& state)
{
    if (state.spec.preset == "diffusion-reference") {
        state.spec.settings.erase("muon_lr");
        state.journal.firstSettings.erase("muon_lr");
    }
}

RunState decode(const Metadata& metadata, Arrays arrays)
{
    RunState state;
    state.spec = Json::parse(metadata.at("spec"));
    const auto record = Json::parse(metadata.at("record"));
    state.record = record;
    for (const auto& mark : record.at("marks")) {
        state.record.marks.push(mark);
    }
    state.model.structure = Json::parse(metadata.at("model"));
    const auto journal = Json::parse(metadata.at("journal"));
    state.journal.firstSettings = journal.at("firstSettings");
    for (const auto& command : journal.at("commands")) {
        state.journal.commands.push(Command::fromJson(command));
    }
    state.journal.threads = journal.value("threads", 0);
    if (state.journal.threads < 0 || state.journal.threads > maxThreads) {
        throw Error("Its thread count is {}, and the most is {}.", state.journal.threads,
                    maxThreads);
    }
    if (state.record.step < 0 || state.record.stretch.done < 0) {
        throw Error("Its step count is negative.");
    }
    for (auto& [name, array] : arrays) {
        if (name.starts_with(metricPrefix)) {
            state.record.metrics[name.substr(metricPrefix.size())] =
                Series::fromMatrix(toMatrix(array));
        } else {
            state.model.arrays[name] = std::move(array);
        }
    }
    if (metadata.at("format_version") == "1") {
        upgradeFromVersion1(state);
    }
    return state;
}

} // namespace

bool stampChecksum(std::string& bytes)
{
    const auto key = bytes.find(checksumKey);
    if (key == std::string::npos) {
        return false;
    }
    const auto place = key + checksumKey.size();
    const auto found = bytes.substr(place, blankChecksum.size());
    bytes.replace(place, found.size(), blankChecksum);
    const auto right = fmt::format("{:08x}", checksum(bytes));
    bytes.replace(place, right.size(), right);
    return found == right;
}

Json specToJson(const RunSpec& spec)
{
    return spec;
}

RunSpec specFromJson(const Json& json)
{
    return json;
}

bool isRunFile(const Path& path)
{
    constexpr std::string_view opening = R"({"__metadata__":{"checksum")";
    std::string start(8 + opening.size(), ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return extensionOf(path) == ".vitrine" || start.ends_with(opening);
}

void requireRoomForRun(const Path& path)
{
    requireWritable(path);
    if (is_regular_file(path) && file_size(path) > 0 && !isRunFile(path)) {
        throw Error("{} exists and is not a run, so it was left as it is. Choose another name.",
                    path.string());
    }
}

void writeRunFile(const Path& path, const RunState& state)
{
    auto arrays = state.model.arrays;
    for (const auto& [name, series] : state.record.metrics) {
        arrays[metricPrefix + name] = toArray(series.toMatrix());
    }
    auto commands = Json::array();
    for (const auto& command : state.journal.commands.items()) {
        commands.push_back(command.json());
    }
    const Json journal{{"firstSettings", state.journal.firstSettings},
                       {"commands", commands},
                       {"threads", state.journal.threads}};
    Json record = state.record;
    record["marks"] = state.record.marks.items();
    auto bytes = encodeSafetensors(arrays, {{"checksum", blankChecksum},
                                            {"format", "vitrine"},
                                            {"format_version", std::to_string(runFormatVersion)},
                                            {"spec", jsonText(state.spec)},
                                            {"record", jsonText(record)},
                                            {"journal", jsonText(journal)},
                                            {"model", jsonText(state.model.structure)}});
    stampChecksum(bytes);
    writeFile(path, bytes);
}

RunState readRunFile(const Path& path)
{
    SafetensorsFile file(path);
    auto metadata = file.metadata();
    if (metadata["format"] != "vitrine") {
        throw Error("{} holds tensors, but it is not a Vitrine run.", path.string());
    }
    const auto& version = metadata["format_version"];
    if (parseNumber(version).value_or(0) > runFormatVersion) {
        throw Error("{} has format version {}, and this Vitrine reads up to {}. It needs a newer "
                    "release.",
                    path.string(), version, runFormatVersion);
    }
    if (auto bytes = readFile(path); !stampChecksum(bytes)) {
        throw Error("{} is damaged: its contents do not match its checksum.", path.string());
    }
    try {
        return decode(metadata, file.readAll());
    } catch (const std::exception& error) {
        throw Error("{} is not a valid run. {}", path.string(), asError(error).what());
    }
}

} // namespace vitrine
