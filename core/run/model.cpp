#include "core/run/model.h"

namespace vitrine {

std::vector<std::string> Model::sources() const
{
    std::vector all{m_setup.data.source};
    const auto& values = settings().values();
    if (const auto test = values.find("test"); test != values.end() && !test->second.empty()) {
        all.push_back(test->second);
    }
    return all;
}

} // namespace vitrine
