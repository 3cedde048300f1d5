#pragma once

#include "core/base/error.h"
#include "core/run/worker.h"

#include <QCoreApplication>
#include <QPointer>

/// The window's one way to the worker. Questions to a run, and live queries, are built on it.
namespace vitrine {

/// From any thread: calls `action` on the window's thread, if `receiver` still exists by then.
template <class Receiver, class Action>
void tell(const QPointer<Receiver>& receiver, Action action)
{
    QMetaObject::invokeMethod(qApp, [receiver, action = std::move(action)] {
        if (receiver) {
            action(*receiver);
        }
    });
}

/// What is left to do on the window's thread when some work is done. It may be empty.
using Reply = std::function<void()>;

/// Runs `work` on the worker, after all that was asked for earlier. Then, if `context` still
/// exists, calls its reply on the window's thread, or `otherwise` with what it threw.
void inBackground(Worker& worker, QObject* context, std::function<Reply()> work,
                  std::function<void(const Error&)> otherwise);

/// The same for work with a result, which `then` is given.
template <class Work, class Then>
void inBackground(Worker& worker, QObject* context, const Work& work, const Then& then,
                  const std::function<void(const QString&)>& otherwise)
{
    inBackground(
        worker, context, [work, then]() -> Reply { return std::bind_front(then, work()); },
        [otherwise](const Error& error) { otherwise(error.what()); });
}

/// The same for tidying up, whose outcome nobody waits for.
void inBackground(Worker& worker, std::function<void()> work);

} // namespace vitrine
