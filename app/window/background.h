#pragma once

#include "core/base/error.h"
#include "core/run/worker.h"

#include <QCoreApplication>
#include <QPointer>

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

/// Runs `work` on the worker, then tells `then` its result, or `otherwise` why it failed.
template <class Work, class Then>
void inBackground(Worker& worker, QObject* context, const Work& work, const Then& then,
                  const std::function<void(const QString&)>& otherwise)
{
    worker.post([=, guard = QPointer(context)] {
        try {
            tell(guard, [then, result = work()](QObject&) { then(result); });
        } catch (const std::exception& error) {
            tell(guard,
                 [otherwise, text = QString(asError(error).what())](QObject&) { otherwise(text); });
        }
    });
}

} // namespace vitrine
