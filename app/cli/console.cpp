#include "app/cli/console.h"

#include "app/cli/formula_json.h"
#include "app/cli/process.h"
#include "app/io/download.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/catalogue/presets.h"
#include "core/kan/kan_model.h"

#include <QEventLoop>

#include <unistd.h>

namespace vitrine {
namespace {

class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { printMessage(m_drawn ? "\r\033[K" : ""); }

    void show(std::string_view task, double fraction)
    {
        constexpr int width = 30;
        const double now = m_clock.seconds();
        if (now < m_next || isatty(STDERR_FILENO) == 0) {
            return;
        }
        m_next = now + 0.1;
        m_drawn = true;
        fraction = std::clamp(fraction, 1e-6, 1.0);
        printMessage(fmt::format("\r{} [{:{}}] {:3.0f}%  {:.0f} s left\033[K", task,
                                 std::string(std::lround(fraction * width), '='), width,
                                 100 * fraction, now * (1 - fraction) / fraction));
    }

private:
    Stopwatch m_clock;
    double m_next = 0.2;
    bool m_drawn = false;
};

void download(const BuiltInSet& set)
{
    printNotes({fmt::format("Downloading {} to {}", set.title, set.folder.string())});
    ProgressBar bar;
    QEventLoop loop;
    QString problem;
    const Download download(set);
    QObject::connect(&download, &Download::progressed,
                     [&](double fraction) { bar.show("Downloading", fraction); });
    QObject::connect(&download, &Download::finished, [&](const QString& error) {
        problem = error;
        loop.quit();
    });
    loop.exec();
    if (!problem.isEmpty()) {
        throw Error(Error::Cause::System, "{}", problem.toStdString());
    }
}

std::string valueText(const Json& value)
{
    return value.is_string()         ? value.get<std::string>()
           : value.is_number_float() ? fmt::format("{:.6g}", value.get<double>())
                                     : jsonText(value);
}

} // namespace

Progress consoleProgress()
{
    return {[bar = std::make_shared<ProgressBar>()](std::string_view task, double fraction) {
                bar->show(task, fraction);
            },
            {}};
}

void printResult(const Arguments& arguments, const Json& result)
{
    if (arguments.json) {
        fmt::print("{}\n", jsonText(result));
        return;
    }
    for (const auto& [key, value] : result.items()) {
        if (!value.is_array() || value.empty() || !value.front().is_object()) {
            fmt::print("{}: {}\n", key, valueText(value));
            continue;
        }
        fmt::print("{}:\n", key);
        for (const auto& row : value) {
            std::vector<std::string> cells;
            for (const auto& [name, cell] : row.items()) {
                cells.insert(name == "name" ? cells.begin() : cells.end(),
                             name == "name" ? valueText(cell) : name + " " + valueText(cell));
            }
            fmt::print("  {}\n", fmt::join(cells, ", "));
        }
    }
}

DataSpec obtainData(const std::string& typed)
{
    if (const auto set = findBuiltInSet(typed); set && !set->missingDownloads().empty()) {
        download(*set);
    }
    return dataAt(typed);
}

Run openRun(const Arguments& arguments)
{
    return Run(catalogue(), arguments.run, arguments.device,
               arguments.data.empty() ? "" : obtainData(arguments.data).source);
}

Json testFigures(Scores scores)
{
    if (scores.contains("test_agreement")) {
        scores.emplace("test_accuracy", scores.at("test_agreement"));
    }
    return scores;
}

Json summaryOf(const Run& run)
{
    auto summary = testFigures(run.model().scores());
    summary["parameters"] = run.model().parameterCount();
    if (const auto* kan = run.find<KanModel>()) {
        const auto network = kan->network();
        summary["edges"] = network.liveEdges();
        summary["widths"] = network.widths();
    }
    if (const auto* facet = run.find<FormulaFacet>(); facet != nullptr) {
        if (const auto formulas = facet->storedFormulas(); formulas.chosen >= 0) {
            const auto& findings = formulas.findings;
            summary.update(
                formulaJson(findings.candidates[formulas.chosen].fit.formula.withNumbers(),
                            findings.variables));
        }
    }
    return summary;
}

SettingValues settingsGiven(const Arguments& arguments)
{
    SettingValues values;
    for (const std::string_view pair : arguments.settings) {
        const auto equals = pair.find('=');
        if (equals == std::string::npos) {
            throw Error(R"(--set takes key=value, not "{}".)", pair);
        }
        values[std::string(trimmed(pair.substr(0, equals)))] = pair.substr(equals + 1);
    }
    for (const auto& [key, names] :
         {std::pair("target", arguments.targets), {"inputs", arguments.inputs}}) {
        if (!names.empty()) {
            values[key] = textList(names);
        }
    }
    if (!arguments.errors.empty()) {
        values["uncertainty"] = arguments.errors;
    }
    for (const auto& [key, option] : {std::pair("test", arguments.test),
                                      {"features", arguments.features},
                                      {"names", arguments.names},
                                      {"model", arguments.model},
                                      {"images", arguments.images}}) {
        if (const auto file = values.contains(key) ? values[key] : option; !file.empty()) {
            values[key] = obtainData(file).source;
        }
    }
    return values;
}

void printNotes(const std::vector<std::string>& notes)
{
    for (const auto& note : notes) {
        printMessage(note + '\n');
    }
}

} // namespace vitrine
