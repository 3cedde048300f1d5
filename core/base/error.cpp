#include "core/base/error.h"

#include <new>
#include <string_view>

namespace vitrine {

Error asError(const std::exception& exception)
{
    if (const auto* error = dynamic_cast<const Error*>(&exception)) {
        return *error;
    }
    if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
        return {Error::Cause::System, "There is not enough memory for this."};
    }
    const std::string_view text = exception.what();
    return {Error::Cause::System, "{}", text.substr(0, text.find('\n'))};
}

} // namespace vitrine
