#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace vitrine {

/// Long work that goes a step at a time and waits its turn, such as training a run.
class Job {
public:
    static constexpr int notQueued = -1;

    virtual ~Job() = default;
    /// Returns whether there is more to do. Must not throw.
    virtual bool step() = 0;
    /// 0 is running; n has n jobs ahead of it.
    virtual void moveInQueue(int place) = 0;
};

/// The one thread that touches tensors. It serves every posted task, in order, before each step of
/// the job at the head of its queue, and sleeps when it has neither.
class Worker {
public:
    explicit Worker(int threads = 0);

    /// From any thread. Tasks must not throw. Those still waiting at destruction are run first.
    void post(std::function<void()> task);

    /// These two are for tasks to call.
    void enqueue(const std::shared_ptr<Job>& job);
    void dequeue(const std::shared_ptr<Job>& job);

private:
    void serve(const std::stop_token& stop);

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::deque<std::function<void()>> m_tasks;
    std::deque<std::shared_ptr<Job>> m_jobs;
    std::jthread m_thread;
};

} // namespace vitrine
