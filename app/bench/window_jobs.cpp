#include "app/bench/window_jobs.h"

#include "app/window/main_window.h"
#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/catalogue/presets.h"
#include "core/numeric/statistics.h"

#include <QApplication>
#include <QProcess>
#include <QTimer>
#include <QWindow>

namespace vitrine {
namespace {

void waitSeconds(double seconds)
{
    QEventLoop loop;
    QTimer::singleShot(qRound(1000 * seconds), &loop, &QEventLoop::quit);
    loop.exec();
}

void waitUntilDrawn(QWidget& window)
{
    window.show();
    while (!window.windowHandle()->isExposed()) {
        QApplication::processEvents();
    }
    window.repaint();
}

/// The window with one run in it, whose views have all appeared.
class Stage {
public:
    Stage(const RunSpec& spec, Device device) : m_worker(threadCount()), m_window(m_worker, device)
    {
        m_window.resize(1280, 720);
        waitUntilDrawn(m_window);
        m_page = &m_window.workspace().newRun(spec, "Benchmark");
        waitUntilIdle();
    }

    RunPage& page() const { return *m_page; }

    void startTraining(std::int64_t steps) const
    {
        m_page->document().apply(Plan{steps});
        m_page->document().toggleTraining();
    }

    void waitUntilIdle() const
    {
        while (!m_page->document().isIdle()) {
            waitSeconds(0.01);
        }
        waitSeconds(0.01);
    }

private:
    Worker m_worker;
    MainWindow m_window;
    RunPage* m_page = nullptr;
};

/// The 99th percentile of how late a 5 ms timer fires, over three seconds.
double eventLoopDelay()
{
    constexpr int period = 5;
    std::vector<double> delays;
    Stopwatch sinceLast;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer, &QTimer::timeout, [&] {
        delays.push_back(std::max(0.0, std::exchange(sinceLast, {}).seconds() - period / 1000.0));
    });
    timer.start(period);
    waitSeconds(3);
    return quantiles(delays, 101)[99];
}

Trial delayTrial(const RunSpec& spec, Device device)
{
    return {[=] {
        const Stage stage(spec, device);
        stage.startTraining(maxSteps);
        return eventLoopDelay();
    }};
}

/// A run keeps a bounded number of points, so these go to a plot of their own beside it.
double delayWithMillionPoints(const RunSpec& spec, Device device)
{
    constexpr int count = 1'000'000;
    const Stage stage(spec, device);
    PlotSeries series{{}, evenlySpaced({0, count}, count), std::vector<double>(count)};
    auto random = randomFor(0, Stream::Data);
    std::ranges::generate(series.y, [&] { return randomNormal(random); });
    const PlotContent content{"x", "y", {series}};
    auto* plot = new Plot("Many points");
    stage.page().addInspector("Points", plot);
    stage.page().reveal(plot);
    QObject::connect(&stage.page().document(), &RunDocument::changed, plot,
                     [&] { plot->setContent(content); });
    stage.startTraining(maxSteps);
    const double delay = eventLoopDelay();
    delete plot;
    return delay;
}

void addTraining(BenchJobs& jobs, const RunSpec& spec, std::int64_t steps, Device device)
{
    jobs.push_back({fmt::format("window/train/{}/headless", spec.preset), [=] {
                        return Trial{[=] {
                            Run run(catalogue(), spec, device);
                            return timed([&] { run.apply(Train{steps}); }).run();
                        }};
                    }});
    jobs.push_back({fmt::format("window/train/{}/watched", spec.preset), [=] {
                        return Trial{[=] {
                            const Stage stage(spec, device);
                            stage.startTraining(steps);
                            return timed([&] { stage.waitUntilIdle(); }).run();
                        }};
                    }});
    jobs.push_back({"window/delay/" + spec.preset, std::bind_front(delayTrial, spec, device)});
}

/// Processor seconds in two seconds of waiting.
double idleTime(const RunSpec& spec, Device device)
{
    const Stage stage(spec, device);
    stage.startTraining(100);
    stage.waitUntilIdle();
    waitSeconds(1);
    const auto before = std::clock();
    waitSeconds(2);
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
}

void launch()
{
    if (QProcess::execute(QApplication::applicationFilePath(), {"bench", "--launch"}) != 0) {
        throw Error(Error::Cause::System, "The window did not open.");
    }
}

} // namespace

BenchJobs windowJobs(const BenchSetup& setup)
{
    const RunSpec small{"conv-kan", setup.images};
    BenchJobs jobs{
        {"window/launch", [] { return timed(launch); }},
        {"window/idle", [=] { return Trial{std::bind_front(idleTime, small, setup.device)}; }}};
    addTraining(jobs, small, 9000, setup.device);
    addTraining(jobs, {"kan", setup.images}, 2500, setup.device);
    addTraining(jobs, {"diffusion", setup.images}, 600, setup.device);
    jobs.push_back({"window/delay/million-points", [=] {
                        return Trial{std::bind_front(delayWithMillionPoints, small, setup.device)};
                    }});
    return jobs;
}

void showWindowOnce()
{
    Worker worker;
    MainWindow window(worker);
    waitUntilDrawn(window);
}

} // namespace vitrine
