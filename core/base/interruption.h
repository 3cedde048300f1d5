#pragma once

#include <functional>
#include <shared_mutex>

namespace vitrine {

/// Says whether to give up. Any thread may ask, and once it has said yes it goes on saying so.
using MustStop = std::function<bool()>;

/// While one of these exists, what its thread computes can be given up part-way, however deep in a
/// kernel it is. Whoever makes one must be able to put back what was left half done.
class Interruptible {
public:
    /// `mustStop` has to outlive this. An empty one shields the work from an outer scope.
    explicit Interruptible(const MustStop& mustStop);
    explicit Interruptible(MustStop&&) = delete;
    Interruptible(const Interruptible&) = delete;
    Interruptible& operator=(const Interruptible&) = delete;
    ~Interruptible();

    /// This thread's, to hand on to the threads that work for it.
    static const MustStop& current();

private:
    const MustStop* m_outer;
};

/// Throws a Cancelled error if the work that this is part of must stop. parallelFor() calls it, so
/// only a long loop that runs no kernel has to.
void stopIfInterrupted();

/// exitAtOnce() waits for as long as the result exists.
[[nodiscard]] std::shared_lock<std::shared_mutex> delayExit();
/// Ends the process from any thread, whatever the others are computing.
[[noreturn]] void exitAtOnce(int status);

} // namespace vitrine
