#include "core/sources/data_spec.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/sources/built_in_sets.h"
#include "core/sources/idx.h"
#include "core/storage/safetensors.h"

#include <algorithm>

namespace vitrine {

namespace fs = std::filesystem;

DataSpec dataAt(const std::string& typed)
{
    if (const auto set = findBuiltInSet(typed)) {
        return {set->name};
    }
    if (isFormulaSource(typed) || typed == syntheticJudgements) {
        return {typed, DataKind::Table};
    }
    if (fs::is_other(typed)) {
        throw Error("{} is a pipe or a device, and Vitrine reads data more than once. Save it to a "
                    "file first.",
                    typed);
    }

    const auto path = fs::weakly_canonical(fs::current_path() / typed);
    if (!fs::exists(path)) {
        throw Error(
            "{} does not exist. Data is a table, a folder of images, mnist or fashion-mnist.",
            typed);
    }
    // A run is a safetensors file too, under any name, and some settings take one.
    if (isTensorFile(path) &&
        !(isSafetensorsFile(path) && SafetensorsFile(path).metadata().contains("checksum"))) {
        throw Error("{} is a checkpoint, and data is a table or a folder of images. To see what it "
                    "holds, open it in the window or give it to vitrine inspect.",
                    typed);
    }
    if (isIdxFile(path)) {
        return {path.parent_path().string()};
    }
    return {path.string(), fs::is_directory(path) ? DataKind::Images : DataKind::Table};
}

void requireApartFrom(const DataSpec& data, const Path& output)
{
    if (isFormulaSource(data.source)) {
        return;
    }
    const auto set = findBuiltInSet(data.source);
    const auto source = fs::weakly_canonical(set ? set->folder : Path(data.source));
    const auto target = fs::weakly_canonical(output);
    const bool inside = std::ranges::mismatch(source, target).in1 == source.end();
    if (inside && fs::exists(target) && (target == source || extensionOf(target) != ".vitrine")) {
        throw Error("{} is part of the data being read. Choose another name.", output.string());
    }
}

std::string sourceTitle(const std::string& source)
{
    if (isFormulaSource(source)) {
        return std::string(
            splitText(std::string_view(source).substr(source.find(':') + 1), ';').front());
    }
    const auto set = findBuiltInSet(source);
    return set ? set->title : Path(source).filename().string();
}

} // namespace vitrine
