#include "core/nn/device.h"

#include "core/base/compute.h"
#include "core/nn/tensor_pool.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

#include <malloc.h>

namespace vitrine {
namespace {

thread_local bool countWasGiven = false;

} // namespace

void prepareThread(int threads)
{
    // A training step frees and reallocates the same buffers. Keeping them in the heap spares the
    // page faults of mapping them again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
    mallopt(M_MXFAST, 0); // or each large free() sweeps up all the small ones
    installTensorPool();

    at::init_num_threads();
    countWasGiven = threads > 0;
    if (countWasGiven) {
        at::set_num_threads(threads);
    }
    // Denormals slow convolution many times over, and flushing them is a per-thread mode.
    parallelFor(threadCount(), 1, [](auto, auto) { at::Context::setFlushDenormal(true); });
}

PreferredThreads::PreferredThreads(int threads) : m_before(threadCount())
{
    // Setting the count empties LibTorch's caches, so it is done only where it differs.
    if (threads > 0 && threads != m_before && !countWasGiven) {
        at::set_num_threads(threads);
    }
}

PreferredThreads::~PreferredThreads()
{
    if (threadCount() != m_before) {
        at::set_num_threads(m_before);
    }
}

bool isAvailable(Device device)
{
    return device == Device::Cpu || at::hasCUDA();
}

} // namespace vitrine
