#pragma once

namespace vitrine {

enum class Device { Cpu, Cuda };

/// Readies the calling thread, and the pool under it, to compute. `threads` 0 means every core.
void prepareThread(int threads = 0);

constexpr int maxThreads = 1024;

/// While it lives, the calling thread computes on `threads` threads. It changes nothing if that is
/// 0, or if prepareThread() was given a count.
class PreferredThreads {
public:
    explicit PreferredThreads(int threads);
    ~PreferredThreads();
    PreferredThreads(const PreferredThreads&) = delete;
    PreferredThreads& operator=(const PreferredThreads&) = delete;

private:
    int m_before;
};

bool isAvailable(Device device);

} // namespace vitrine
