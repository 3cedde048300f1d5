#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <exception>
#include <stdexcept>
#include <string>

namespace vitrine {

/// A failure whose message is written for the user: what arrived, and what would work.
class Error : public std::runtime_error {
public:
    enum class Cause { Input, System, Cancelled };

    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : Error(Cause::Input, format, std::forward<Args>(args)...)
    {
    }

    template <class... Args>
    Error(Cause cause, fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), m_cause(cause)
    {
    }

    Cause cause() const { return m_cause; }

private:
    Cause m_cause;
};

/// Any exception as an Error, without the stack trace that LibTorch appends.
Error asError(const std::exception& exception);

/// Whether `action` gets through without an Error.
template <class Action>
bool succeeds(Action action)
{
    try {
        action();
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace vitrine
