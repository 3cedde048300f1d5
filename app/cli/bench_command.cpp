#include "app/bench/window_jobs.h"
#include "app/cli/console.h"
#include "app/cli/subcommands.h"
#include "app/window/launch.h"

#include <QApplication>
#include <QTemporaryDir>

namespace vitrine {

void benchCommand(const Arguments& arguments, char* program)
{
    if (arguments.noAvx512) {
        avoidAvx512();
    }
    // The benchmark's windows must not touch the user's settings or recovery files.
    const QTemporaryDir scratch;
    qputenv("XDG_CONFIG_HOME", scratch.path().toUtf8());
    qputenv("XDG_DATA_HOME", scratch.path().toUtf8());
    if (!hasDisplay()) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("QT_LOGGING_RULES", "default.warning=false"); // that it cannot raise windows
    }
    int count = 1;
    const QApplication application(count, &program);
    setUpApplication();
    if (arguments.launchOnly) {
        showWindowOnce();
        return;
    }
    prepareThread(arguments.threads);
    const BenchSetup setup{obtainData(arguments.data.empty() ? "fashion-mnist" : arguments.data),
                           arguments.device, scratch.path().toStdString()};
    auto jobs = coreJobs(setup);
    std::ranges::move(windowJobs(setup), std::back_inserter(jobs));

    auto results = Json::array();
    auto* table = arguments.json ? stderr : stdout;
    runBench(jobs, arguments.only, setup.device, [&](const BenchResult& result) {
        const auto line = (results.empty() ? benchHeading() + '\n' : "") + benchLine(result) + '\n';
        std::fputs(line.c_str(), table);
        std::fflush(table);
        results.push_back(
            {{"name", result.name},
             {"seconds", result.seconds},
             {"peak_bytes", result.peakBytes},
             {"share_of_matrix_product", result.share > 0 ? Json(result.share) : Json()}});
    });
    if (arguments.json) {
        printResult(arguments, {{"threads", threadCount()}, {"jobs", results}});
    }
}

} // namespace vitrine
