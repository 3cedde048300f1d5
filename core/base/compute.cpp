#include "core/base/compute.h"

#include "core/base/error.h"
#include "core/base/interruption.h"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace vitrine {

int threadCount()
{
    return omp_get_max_threads();
}

void parallelFor(std::int64_t count, std::int64_t grain,
                 const std::function<void(std::int64_t, std::int64_t)>& body)
{
    if (count <= std::max<std::int64_t>(grain, 1) || threadCount() == 1 || omp_in_parallel() != 0) {
        if (count > 0) {
            stopIfInterrupted();
            body(0, count);
        }
        return;
    }
    const auto dividedUp = [](std::int64_t a, std::int64_t b) { return (a + b - 1) / b; };
    const auto& mustStop = Interruptible::current();
    std::exception_ptr failure;
#pragma omp parallel
    {
        const auto parts = std::min<std::int64_t>(
            omp_get_num_threads(), dividedUp(count, std::max<std::int64_t>(grain, 1)));
        const auto size = dividedUp(count, parts);
        try {
            const Interruptible scope(mustStop);
            stopIfInterrupted();
            if (const auto begin = omp_get_thread_num() * size; begin < count) {
                body(begin, std::min(count, begin + size));
            }
        } catch (...) {
#pragma omp critical
            failure = std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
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
