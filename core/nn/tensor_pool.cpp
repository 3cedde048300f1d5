#include "core/nn/tensor_pool.h"

#include "core/base/stopwatch.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <optional>
#include <vector>

namespace vitrine {
namespace {

constexpr std::size_t leastPooled = 8 << 20;

/// Lies just before a tensor's data, and keeps that aligned.
struct alignas(64) Header {
    std::size_t size = 0;
    std::optional<Stopwatch> sinceFreed = {};
};

class Pool : public c10::Allocator {
public:
    /// Never destroyed, since tensors may outlive any static.
    static Pool& instance()
    {
        static auto* pool = new Pool;
        return *pool;
    }

    c10::DataPtr allocate(std::size_t size) override
    {
        Header* block = nullptr;
        if (size >= leastPooled) {
            // So that batches that differ by a row share their blocks.
            const auto unit = std::bit_floor(size) / 16;
            size = (size + unit - 1) / unit * unit;
            block = take(size);
        }
        if (block == nullptr) {
            block = new (c10::alloc_cpu(sizeof(Header) + size)) Header{size, {}};
        }
        return {block + 1, block + 1, &release, c10::DeviceType::CPU};
    }

    c10::DeleterFnPtr raw_deleter() const override { return &release; }
    void copy_data(void* to, const void* from, std::size_t count) const override
    {
        default_copy_data(to, from, count);
    }

    void dropOlderThan(double seconds)
    {
        const std::scoped_lock lock(m_mutex);
        const auto old = std::ranges::partition(m_spare, [&](const Header* block) {
            return block->sinceFreed.value().seconds() < seconds;
        });
        std::ranges::for_each(old, c10::free_cpu);
        m_spare.erase(old.begin(), old.end());
    }

private:
    Header* take(std::size_t size)
    {
        constexpr double staleSeconds = 5;
        dropOlderThan(staleSeconds);
        const std::scoped_lock lock(m_mutex);
        const auto found = std::ranges::find(m_spare, size, &Header::size);
        if (found == m_spare.end()) {
            return nullptr;
        }
        auto* block = *found;
        m_spare.erase(found);
        return block;
    }

    static void release(void* data)
    {
        // The largest are rare, and keeping one could crowd out the next.
        constexpr std::size_t mostPooled = 256 << 20;
        auto* block = data != nullptr ? static_cast<Header*>(data) - 1 : nullptr;
        if (block == nullptr || block->size < leastPooled || block->size > mostPooled) {
            c10::free_cpu(block);
            return;
        }
        block->sinceFreed.emplace();
        const std::scoped_lock lock(instance().m_mutex);
        instance().m_spare.push_back(block);
    }

    std::mutex m_mutex;
    std::vector<Header*> m_spare;
};

} // namespace

void installTensorPool()
{
    static std::once_flag once;
    std::call_once(once, [] { c10::SetCPUAllocator(&Pool::instance(), /*priority=*/1); });
}

void emptyTensorPool()
{
    Pool::instance().dropOlderThan(0);
}

} // namespace vitrine
