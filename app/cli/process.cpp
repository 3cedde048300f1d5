#include "app/cli/process.h"

#include "core/base/interruption.h"
#include "core/base/stopwatch.h"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace vitrine {
namespace {

std::mutex deferralMutex;
std::stop_source* deferral = nullptr;

bool deferInterruption()
{
    // `timeout` sends its signal twice, and so may a nervous hand.
    constexpr double secondsToSave = 1;
    static const Stopwatch sinceFirst;
    const std::scoped_lock lock(deferralMutex);
    return deferral != nullptr &&
           (deferral->request_stop() || sinceFirst.seconds() < secondsToSave);
}

} // namespace

void guardStandardStreams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1) {
            // This takes the lowest free descriptor. It faces the wrong way, so using it fails.
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void printMessage(std::string_view text)
{
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void exitOnInterruption()
{
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &caught, nullptr);
    std::thread([caught] {
        int received = 0;
        do {
            sigwait(&caught, &received);
        } while (deferInterruption());
        printMessage(isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "");
        printMessage("vitrine: Interrupted.\n");
        exitAtOnce(failureStatus);
    }).detach();
}

DeferredInterruption::DeferredInterruption()
{
    const std::scoped_lock lock(deferralMutex);
    deferral = &m_stop;
}

DeferredInterruption::~DeferredInterruption()
{
    const std::scoped_lock lock(deferralMutex);
    deferral = nullptr;
}

} // namespace vitrine
