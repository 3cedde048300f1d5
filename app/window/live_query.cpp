#include "app/window/live_query.h"

#include <QEvent>
#include <QMetaMethod>

namespace vitrine {

LiveQuery::LiveQuery(QWidget* view, RunDocument& document)
    : QObject(view), m_view(view), m_document(document)
{
    m_rest.setSingleShot(true);
    view->installEventFilter(this);
    connect(&m_rest, &QTimer::timeout, this, &LiveQuery::askIfDue);
    // Queued, so that a presenter hears of a change before its queries ask about it.
    connect(&document, &RunDocument::changed, this, &LiveQuery::askIfDue, Qt::QueuedConnection);
    m_rest.start(0);
}

void LiveQuery::refresh()
{
    m_revision.reset();
    askIfDue();
}

void LiveQuery::restart()
{
    ++m_version;
    refresh();
}

bool LiveQuery::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Show) {
        m_rest.start(0);
    } else if (event->type() == QEvent::Hide &&
               isSignalConnected(QMetaMethod::fromSignal(&LiveQuery::hidden))) {
        m_revision.reset();
        ++m_version;
        emit hidden();
    }
    return false;
}

void LiveQuery::askIfDue()
{
    const auto& snapshot = m_document.snapshot();
    if (m_waiting || !snapshot || !m_view->isVisible() || m_revision == snapshot->revision) {
        return;
    }
    const bool onlyTrained = m_revision && m_rebuilds == snapshot->rebuilds;
    if (onlyTrained && m_document.isQueued() && m_rest.isActive()) {
        return;
    }
    m_waiting = true;
    m_revision = snapshot->revision;
    m_rebuilds = snapshot->rebuilds;
    m_ask();
}

void LiveQuery::finish(double seconds)
{
    constexpr double restPerSecondWorked = 25;
    constexpr double leastRest = 0.15;
    m_waiting = false;
    m_rest.start(qRound(1000 * std::max(leastRest, restPerSecondWorked * seconds)));
    askIfDue();
}

} // namespace vitrine
