#pragma once

#include "core/base/random.h"

#include <span>

namespace vitrine {

/// Which rows each step trains on: every row once an epoch, in an order that the seed decides.
class Batches {
public:
    Batches(int rows, int batchSize, std::uint64_t seed)
        : m_rows(rows), m_batchSize(batchSize), m_seed(seed)
    {
    }

    std::int64_t stepsPerEpoch() const { return (m_rows + m_batchSize - 1) / m_batchSize; }

    /// Batches differ in size by at most one row, so that none is too small to learn from.
    std::span<const int> rowsAt(std::int64_t step)
    {
        const auto steps = stepsPerEpoch();
        if (step / steps != m_epoch) {
            m_epoch = step / steps;
            m_order = shuffledIndices(m_rows, randomFor(m_seed, Stream::Order, m_epoch));
        }
        const auto start = [&](std::int64_t batch) { return batch * m_rows / steps; };
        return {m_order.data() + start(step % steps), m_order.data() + start(step % steps + 1)};
    }

private:
    int m_rows;
    int m_batchSize;
    std::uint64_t m_seed;
    std::int64_t m_epoch = -1;
    std::vector<int> m_order;
};

} // namespace vitrine
