#pragma once

#include <stop_token>
#include <string_view>

/// The standard streams and the signals of the program.
namespace vitrine {

constexpr int failureStatus = 1;
constexpr int badInputStatus = 2;

/// Call before any file is opened. Afterwards a stream that is closed, full or unread only makes
/// writes to it fail, and no file can take its descriptor.
void guardStandardStreams();

/// A message that cannot be written is dropped, since the work matters more.
void printMessage(std::string_view text);

/// Call before any thread starts. From then on Ctrl-C or SIGTERM ends the program at once, though
/// never in the middle of writing a file.
void exitOnInterruption();

/// For work that has something to save. While one of these exists, the first Ctrl-C only asks for
/// a stop.
class DeferredInterruption {
public:
    DeferredInterruption();
    DeferredInterruption(const DeferredInterruption&) = delete;
    DeferredInterruption& operator=(const DeferredInterruption&) = delete;
    ~DeferredInterruption();

    std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
};

} // namespace vitrine
