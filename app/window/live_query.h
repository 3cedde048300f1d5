#pragma once

#include "app/window/run_document.h"
#include "core/base/stopwatch.h"

#include <QTimer>
#include <QWidget>

namespace vitrine {

/// Keeps a view up to date with its run. It asks only while the view is visible, one question at a
/// time, and during training only so often that watching takes a small share of the time.
class LiveQuery : public QObject {
    Q_OBJECT
public:
    /// makeQuestion() runs here and returns the function of the run to call on the worker, so that
    /// it can capture the view's present state. It lives as long as the view.
    template <class MakeQuestion, class Answer>
    static LiveQuery* create(QWidget* view, RunDocument& document, const MakeQuestion& makeQuestion,
                             const Answer& answer)
    {
        auto* query = new LiveQuery(view, document);
        query->m_ask = [query, makeQuestion, answer] {
            const auto timed = [question = makeQuestion()](const Run& run,
                                                           const Progress& progress) {
                const Stopwatch stopwatch;
                auto result = putQuestion(question, run, progress);
                return std::pair(std::move(result), stopwatch.seconds());
            };
            const auto received = [query, answer, asked = query->m_version](const auto& outcome) {
                const Stopwatch stopwatch;
                if (asked == query->m_version) {
                    answer(outcome.first);
                }
                query->finish(outcome.second + stopwatch.seconds());
            };
            query->m_document.ask(query, timed, received, [query](const QString& error) {
                query->finish(0);
                emit query->failed(error);
            });
        };
        return query;
    }

    /// For a question that is always the same.
    template <class Question, class Answer>
    static LiveQuery* watch(QWidget* view, RunDocument& document, const Question& question,
                            const Answer& answer)
    {
        return create(view, document, [question] { return question; }, answer);
    }

    /// The question has changed: asks again as soon as it can.
    void refresh();
    /// Drops the answer to an earlier question, if one is on its way, and asks again.
    void restart();

signals:
    void failed(const QString& error);
    /// The view is out of sight. It is asked for afresh when it comes back.
    void hidden();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    LiveQuery(QWidget* view, RunDocument& document);

    void askIfDue();
    void finish(double seconds);

    QWidget* m_view;
    RunDocument& m_document;
    std::function<void()> m_ask;
    QTimer m_rest;
    std::optional<std::uint64_t> m_revision; ///< of the run when it was last asked
    std::uint64_t m_rebuilds = 0;
    int m_version = 0;
    bool m_waiting = false;
};

} // namespace vitrine
