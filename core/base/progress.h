#pragma once

#include "core/base/error.h"

#include <functional>
#include <stop_token>
#include <string_view>

namespace vitrine {

/// How a long operation says where it stands, and learns that it should stop.
struct Progress {
    std::function<void(std::string_view task, double fraction)> listener;
    std::stop_token stop;

    /// Throws once the operation has been cancelled.
    void report(std::string_view task, double fraction) const
    {
        if (stop.stop_requested()) {
            throw Error(Error::Cause::Cancelled, "Cancelled.");
        }
        if (listener) {
            listener(task, fraction);
        }
    }
};

} // namespace vitrine
