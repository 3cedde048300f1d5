#include "app/window/run_backend.h"

#include "core/formula_model/formula_facet.h"
#include "core/kan/kan_model.h"

#include <QScopeGuard>

namespace vitrine {
namespace {

double threadSeconds()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

} // namespace

void RunDocument::Backend::open(const Opener& opener, const Path& file)
{
    if (!file.empty()) {
        noteFile(file);
    }
    m_run = opener();
    tell([searches = m_run->find<FormulaFacet>() != nullptr](RunDocument& document) {
        document.m_searches = searches;
    });
    publish();
}

Reply RunDocument::Backend::serve(const Task& task, const std::stop_token& stop)
{
    if (!m_run) {
        return {};
    }
    Stopwatch sinceReport;
    bool reported = false;
    const auto listener = [&](std::string_view name, double fraction) {
        if (sinceReport.seconds() > secondsBetweenReports) {
            sinceReport = {};
            reported = true;
            tell([text = QString::fromUtf8(name), fraction](RunDocument& document) {
                emit document.progressed(text, fraction);
            });
        }
    };
    const auto atEnd = qScopeGuard([&, revision = m_run->revision()] {
        if (m_run->revision() != revision) {
            publish();
        }
        if (reported) {
            tell([](RunDocument& document) { emit document.progressEnded(); });
        }
    });
    return task(*m_run, {listener, stop});
}

void RunDocument::Backend::close()
{
    m_run.reset();
    dequeue();
}

void RunDocument::Backend::enqueue(const std::stop_token& pause)
{
    m_mustStop = [pause] { return pause.stop_requested(); };
    m_worker.enqueue(shared_from_this());
}

bool RunDocument::Backend::step()
{
    bool more = false;
    try {
        more = m_run->step(m_mustStop);
    } catch (const std::exception& exception) {
        tell([error = asError(exception)](RunDocument& document) { document.report(error); });
    }
    if (more && (m_sincePublished.seconds() > m_pace || edition() != m_published)) {
        publish();
    }
    return more;
}

void RunDocument::Backend::moveInQueue(int place)
{
    m_place = place;
    publish();
}

Edition RunDocument::Backend::edition() const
{
    const auto* kan = m_run->find<KanModel>();
    return {m_replacements, kan != nullptr ? kan->candidate() : -1};
}

bool RunDocument::Backend::wasRewritten(const Path& file) const
{
    return exists(file) && fileStamp(file) != m_fileStamp;
}

void RunDocument::Backend::notePace()
{
    constexpr double shareForDrawing = 0.06;
    constexpr double longest = 0.5;
    const double now = threadSeconds();
    const double cost = now - std::exchange(m_lastDrawn, now);
    m_pace = std::clamp(cost / shareForDrawing, secondsBetweenReports / 2, longest);
}

void RunDocument::Backend::tell(std::function<void(RunDocument&)> message)
{
    vitrine::tell(m_document, std::move(message));
}

void RunDocument::Backend::publish()
{
    m_sincePublished = {};
    if (m_run) {
        m_published = edition();
        tell(
            [snapshot = std::make_shared<const Snapshot>(m_run->snapshot()), shown = m_published,
             place = m_place](RunDocument& document) { document.receive(snapshot, shown, place); });
    }
}

} // namespace vitrine
