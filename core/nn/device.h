#pragma once

namespace vitrine {

enum class Device { Cpu, Cuda };

/// Readies the calling thread, and the pool under it, to compute. `threads` 0 means every core.
void prepareThread(int threads = 0);

bool isAvailable(Device device);

} // namespace vitrine
