#pragma once

#include <cstdint>
#include <functional>

namespace vitrine {

int threadCount();

/// Calls body(begin, end) on disjoint ranges that cover 0 .. count, none shorter than `grain`.
void parallelFor(std::int64_t count, std::int64_t grain,
                 const std::function<void(std::int64_t begin, std::int64_t end)>& body);

/// Cuts 0 .. count into `parts` even ranges and calls body(part, begin, end) on each. Totals that
/// are kept for each part, and added in order, are reproducible.
void parallelParts(std::int64_t count, int parts,
                   const std::function<void(int part, std::int64_t begin, std::int64_t end)>& body);

/// Calls body(i) for each i in 0 .. count, each on whichever thread is free next.
void parallelEach(int count, const std::function<void(int)>& body);

/// Throws if `bytes` would not fit in this machine's memory; `what` starts the message.
void requireMemory(double bytes, const char* what);

} // namespace vitrine
