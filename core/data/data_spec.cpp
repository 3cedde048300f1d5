#include "core/data/data_spec.h"

#include "core/base/error.h"
#include "core/data/built_in_sets.h"

#include <algorithm>

namespace vitrine {

namespace fs = std::filesystem;

DataSpec dataAt(const std::string& typed)
{
    if (const auto set = findBuiltInSet(typed)) {
        return {set->name};
    }
    return {fs::weakly_canonical(fs::current_path() / typed).string()};
}

void requireApartFrom(const DataSpec& data, const Path& output)
{
    const auto set = findBuiltInSet(data.source);
    const auto source = fs::weakly_canonical(set ? set->folder : Path(data.source));
    const auto target = fs::weakly_canonical(output);
    const bool inside = std::ranges::mismatch(source, target).in1 == source.end();
    if (inside && fs::exists(target) && (target == source || extensionOf(target) != ".vitrine")) {
        throw Error("{} is part of this run's data. Choose another name.", output.string());
    }
}

std::string sourceTitle(const std::string& source)
{
    const auto set = findBuiltInSet(source);
    return set ? set->title : Path(source).filename().string();
}

} // namespace vitrine
