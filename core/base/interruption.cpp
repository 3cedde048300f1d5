#include "core/base/interruption.h"

#include "core/base/error.h"

#include <cstdlib>
#include <utility>

namespace vitrine {
namespace {

const MustStop never;
thread_local const MustStop* innermost = &never;
std::shared_mutex exitMutex;

} // namespace

Interruptible::Interruptible(const MustStop& mustStop)
    : m_outer(std::exchange(innermost, &mustStop))
{
}

Interruptible::~Interruptible()
{
    innermost = m_outer;
}

const MustStop& Interruptible::current()
{
    return *innermost;
}

void stopIfInterrupted()
{
    if (const auto& mustStop = Interruptible::current(); mustStop && mustStop()) {
        throw Error(Error::Cause::Cancelled, "Cancelled.");
    }
}

std::shared_lock<std::shared_mutex> delayExit()
{
    return std::shared_lock(exitMutex);
}

void exitAtOnce(int status)
{
    exitMutex.lock();
    std::_Exit(status);
}

} // namespace vitrine
