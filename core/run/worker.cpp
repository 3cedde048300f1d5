#include "core/run/worker.h"

#include "core/base/compute.h"
#include "core/nn/device.h"
#include "core/nn/tensor_pool.h"

#include <algorithm>
#include <utility>

namespace vitrine {

Worker::Worker(int threads)
    : m_thread([this, threads](const std::stop_token& stop) {
          prepareThread(threads);
          serve(stop);
      })
{
}

void Worker::post(std::function<void()> task)
{
    const std::scoped_lock lock(m_mutex);
    m_tasks.push_back(std::move(task));
    m_wake.notify_one();
}

void Worker::enqueue(const std::shared_ptr<Job>& job)
{
    if (std::ranges::count(m_jobs, job) == 0) {
        m_jobs.push_back(job);
        job->moveInQueue(static_cast<int>(m_jobs.size()) - 1);
    }
}

void Worker::dequeue(const std::shared_ptr<Job>& job)
{
    if (std::erase(m_jobs, job) != 0) {
        job->moveInQueue(Job::notQueued);
        for (int place = 0; place < std::ssize(m_jobs); ++place) {
            m_jobs[place]->moveInQueue(place);
        }
    }
}

void Worker::serve(const std::stop_token& stop)
{
    while (true) {
        std::unique_lock lock(m_mutex);
        m_wake.wait(lock, stop, [&] { return !m_tasks.empty() || !m_jobs.empty(); });
        const auto tasks = std::exchange(m_tasks, {});
        const bool stopping = stop.stop_requested();
        lock.unlock();

        if (stopping && tasks.empty()) {
            m_jobs.clear();
            return;
        }
        for (const auto& task : tasks) {
            task();
        }
        if (!m_jobs.empty() && !stopping) {
            if (const auto job = m_jobs.front(); !job->step()) {
                dequeue(job);
            }
        }
        if (m_jobs.empty()) {
            emptyTensorPool();
        }
    }
}

} // namespace vitrine
