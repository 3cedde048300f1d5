#pragma once

#include "core/run/run_state.h"
#include "core/storage/files.h"

namespace vitrine {

/// docs/formats.md describes the file.
constexpr int runFormatVersion = 2;

/// Whether the file is named as a run or starts like one.
bool isRunFile(const Path& path);

/// Throws unless a run can be written there without replacing a file of another kind.
void requireRoomForRun(const Path& path);

void writeRunFile(const Path& path, const RunState& state);
RunState readRunFile(const Path& path);

/// Replaces the checksum in a whole file with that of the file where it is blank.
/// Returns whether it was right already.
bool stampChecksum(std::string& bytes);

/// For a model that holds another.
Json specToJson(const RunSpec& spec);
RunSpec specFromJson(const Json& json);

} // namespace vitrine
