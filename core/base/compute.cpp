#include "core/base/compute.h"

#include "core/base/error.h"
#include "core/base/interruption.h"
#include "core/base/tensor_pool.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

#include <malloc.h>
#include <unistd.h>

#include <atomic>

namespace vitrine {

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
    if (threads > 0) {
        at::set_num_threads(threads);
    }
    // Denormals slow convolution many times over, and flushing them is a per-thread mode.
    parallelFor(threadCount(), 1, [](auto, auto) { at::Context::setFlushDenormal(true); });
}

int threadCount()
{
    return at::get_num_threads();
}

bool isAvailable(Device device)
{
    return device == Device::Cpu || at::hasCUDA();
}

void parallelFor(std::int64_t count, std::int64_t grain,
                 const std::function<void(std::int64_t, std::int64_t)>& body)
{
    const auto& mustStop = Interruptible::current();
    at::parallel_for(0, count, grain, [&](std::int64_t begin, std::int64_t end) {
        const Interruptible scope(mustStop);
        stopIfInterrupted();
        body(begin, end);
    });
}

void parallelParts(std::int64_t count, int parts,
                   const std::function<void(int, std::int64_t, std::int64_t)>& body)
{
    parallelFor(parts, 1, [&](std::int64_t first, std::int64_t last) {
        for (auto part = first; part < last; ++part) {
            body(static_cast<int>(part), part * count / parts, (part + 1) * count / parts);
        }
    });
}

void parallelEach(int count, const std::function<void(int)>& body)
{
    std::atomic<int> next = 0;
    parallelFor(threadCount(), 1, [&](auto, auto) {
        for (int i = next++; i < count; i = next++) {
            body(i);
        }
    });
}

void requireMemory(double bytes, const char* what)
{
    const double installed = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    if (bytes > 0.8 * installed) {
        throw Error("{} needs about {:.1f} GB of memory, and this machine has {:.1f} GB.", what,
                    bytes / 1e9, installed / 1e9);
    }
}

} // namespace vitrine
