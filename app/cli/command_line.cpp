#include "app/cli/command_line.h"

#include "app/cli/process.h"
#include "app/cli/settings_help.h"
#include "app/cli/subcommands.h"
#include "app/io/picture_decoder.h"
#include "app/window/launch.h"
#include "core/base/name_table.h"
#include "core/base/stretch.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>

namespace vitrine {
namespace {

template <class Value, class Target>
void addChoice(CLI::App& command, const char* name, Target& target, const char* help,
               const NameTable<Value>& choices)
{
    command
        .add_option_function<std::string>(
            name, [&target, choices](const std::string& word) { target = choices.at(word); }, help)
        ->transform(CLI::IsMember(choices.names(), CLI::ignore_case));
}

class Parser {
public:
    Parser()
    {
        m_app.set_version_flag("--version", "Vitrine " VITRINE_VERSION);
        m_app.add_option("files", m_given.files, "Runs or data to open in the window");
        m_app.require_subcommand(0, 1);
        addComputeOptions(m_app);
        addTraining();
        addKanEdits();
        addTables();
        addFormulas();
        addSampling();
        addAttention();
        addAlignment();
        addBench();
    }

    int run(int argc, char** argv)
    {
        try {
            m_app.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return m_app.exit(error) == 0 ? 0 : badInputStatus;
        }
        if (m_app.got_subcommand("bench")) {
            benchCommand(m_given, argv[0]);
            return 0;
        }
        if (m_action == nullptr) {
            return launchWindow(argv[0], m_given);
        }
        exitOnInterruption();
        int programOnly = 1;
        const QCoreApplication application(programOnly, argv);
        prepareThread(m_given.threads);
        installPictureDecoder();
        m_action(m_given);
        return 0;
    }

private:
    using Action = void (*)(const Arguments&);

    void addComputeOptions(CLI::App& command)
    {
        command
            .add_option("--threads", m_given.threads,
                        "Threads to compute on (default: the run's own, or all cores)")
            ->check(CLI::Range(1, maxThreads));
        addChoice<Device>(command, "--device", m_given.device, "Where to compute",
                          {{Device::Cpu, "cpu"}, {Device::Cuda, "cuda"}});
    }

    CLI::App& add(const char* name, const char* help, Action action)
    {
        auto& command = *m_app.add_subcommand(name, help);
        command.callback([this, action] { m_action = action; });
        command.add_flag("--json", m_given.json, "Print the result as JSON");
        command.add_option("--seed", m_given.seed, "Seed of everything random (default: 0)");
        addComputeOptions(command);
        return command;
    }

    CLI::App& addOnRun(const char* name, const char* help, Action action)
    {
        auto& command = add(name, help, action);
        command.add_option("run", m_given.run, "A .vitrine file")->required();
        return command;
    }

    CLI::App& addEdit(const char* name, const char* help, Action action)
    {
        auto& command = addOnRun(name, help, action);
        command.add_option("--out", m_given.out, "Where to save the edited run")->required();
        command.add_option("--data", m_given.data, "The run's data, if it has moved");
        return command;
    }

    void addTableOptions(CLI::App& command)
    {
        command.add_option("--set", m_given.settings, "Change a setting: key=value");
        command.add_option("--target", m_given.targets,
                           "The columns to predict (default: the last)");
        command.add_option("--inputs", m_given.inputs,
                           "The columns to predict from (default: the rest)");
        command.add_option("--test", m_given.test, "A table of test rows");
    }

    void addTables()
    {
        auto& predict = addOnRun("predict", "Print a prediction for each row of a table, as CSV",
                                 predictCommand);
        predict.add_option("--data", m_given.data, "The table")->required();
        predict.add_option("--keep", m_given.keep, "Its columns to copy beside the predictions");
        predict.add_option("--set", m_given.settings,
                           "How to read it, such as encoding=windows-1252");
        predict
            .add_option("--level", m_given.level,
                        "The probability that a formula's interval holds a new row (default: 0.9)")
            ->check(CLI::Range(0.01, 0.999999));
        auto& formula =
            addOnRun("formula", "Print a formula or a KAN as text, code or cells", formulaCommand);
        const std::map<std::string, Language> languages{{"text", Language::Text},
                                                        {"python", Language::Python},
                                                        {"c", Language::C},
                                                        {"latex", Language::Latex},
                                                        {"spreadsheet", Language::Text}};
        formula
            .add_option_function<std::string>(
                "--format",
                [this, languages](const std::string& word) {
                    m_given.language = languages.at(word);
                    m_given.spreadsheet = word == "spreadsheet";
                },
                "The form (default: text)")
            ->transform(CLI::IsMember(languages, CLI::ignore_case));
        formula.add_flag("--names", m_given.namesConstants,
                         "In text and LaTeX, write a formula's constants by name");
        formula
            .add_option("--digits", m_given.digits,
                        "Round the constants of text and LaTeX, and score the result")
            ->check(CLI::Range(1, 17));
    }

    /// How each --formula is fitted.
    void addFitOptions(CLI::App& command)
    {
        const auto addList = [&](const char* name, auto& target, const char* help) {
            command.add_option(name, target, help)->delimiter(',');
        };
        command.add_option("table", m_given.data, "The table");
        addTableOptions(command);
        command.add_option("--input", m_given.input, "The x of a named curve");
        command
            .add_option("--weights", m_given.weights,
                        "The loss (default: ordinary, or errors if their column is named)")
            ->check(CLI::IsMember({"ordinary", "relative", "errors", "robust"}));
        command.add_option("--errors", m_given.errors,
                           "The column of the target's standard errors");
        addList("--start", m_given.starts, "Starting values, such as a=1");
        addList("--bounds", m_given.bounds, "Bounds, such as k=0..5 or k=0..");
        addList("--fix", m_given.fixed, "Constants to hold, such as Bottom=0");
        command.add_option("--group", m_given.group, "A column whose values each get a curve");
        addList("--separate", m_given.separate,
                "The constants that differ between the groups (default: all)");
        command.add_option("--out", m_given.out, "Where to save the run");
        command.add_flag("--as-kan", m_given.asKan, "Save a KAN that computes the formula instead")
            ->needs("--out");
    }

    void addFormulas()
    {
        auto& fit = add("fit", "Fit a typed formula or a named curve to a table", fitCommand);
        fit.add_option("--formula", m_given.formulas, "Such as a*b*p/(1+a*p), or hill")
            ->expected(1)
            ->allow_extra_args(false);
        fit.add_flag("--list", m_given.listCurves, "List the named curves");
        addFitOptions(fit);

        auto& discover =
            add("discover", "Search for a formula that gives one column from the others",
                discoverCommand);
        discover.add_option("--seconds", m_given.seconds, "The longest it may take (default: 10)")
            ->check(CLI::Range(0.1, 1e6));
        discover.add_option("--functions", m_given.functions,
                            "Use only these beside powers, or none");
        discover.add_option("--max-size", m_given.maxSize,
                            "The most numbers, variables and operations in a formula");
        discover.add_option("--resume", m_given.run, "A run whose search to continue");
        discover.add_option("--formula", m_given.formulas,
                            "Also fit and rank your own, and search on from them");
        addFitOptions(discover);
    }

    void addBudget(CLI::App& command)
    {
        auto* steps = command.add_option("--steps", m_given.steps, "Train for this many steps")
                          ->check(CLI::Range(std::int64_t(0), maxSteps));
        auto* epochs = command.add_option("--epochs", m_given.epochs, "… passes over the data")
                           ->check(CLI::Range(1e-6, 1e9))
                           ->excludes(steps);
        command.add_option("--seconds", m_given.seconds, "… seconds")
            ->check(CLI::Range(1e-3, 1e9))
            ->excludes(steps, epochs);
        command.add_option("--stop-after", m_given.stopAfter, "Pause at this step")
            ->check(CLI::Range(std::int64_t(0), maxSteps));
        command.add_flag("--weights-only", m_given.weightsOnly,
                         "Leave out what only resuming needs");
    }

    void addTraining()
    {
        auto& train = add("train", "Train a new run, or resume one", trainCommand);
        auto* resume = train.add_option("--resume", m_given.run, "A run to go on training");
        train.add_option("--preset", m_given.preset, "The model to train")->excludes(resume);
        train.add_option("--data", m_given.data,
                         "A table, a folder of images, mnist or fashion-mnist");
        train.add_option("--out", m_given.out, "Where to save the run")->required();
        addTableOptions(train);
        addBudget(train);
        train.footer(settingsHelp);

        addOnRun("eval", "Score a run on its test set", evalCommand)
            .add_option("--data", m_given.data, "Other data to score it on");
        auto& inspect =
            add("inspect", "Say what was read from a data set or a run", inspectCommand);
        inspect.add_option("file", m_given.data, "A run, a table or a set of images")->required();
        addTableOptions(inspect);
    }

    void addKanEdits()
    {
        auto& prune =
            addEdit("prune", "Remove the parts of a KAN that hardly matter", pruneCommand);
        prune
            .add_option("--threshold", m_given.threshold,
                        "The least importance that stays (default: as high as validation allows)")
            ->check(CLI::Range(0.0, 1e300));
        addChoice(prune, "--parts", m_given.parts, "What to prune", prunedPartsNames);
        auto& refine = addEdit("refine", "Give a KAN's splines a finer grid", refineCommand);
        refine.add_option("--grid", m_given.grid, "Intervals (default: twice as many)");
        refine.add_flag("--train", m_given.thenTrain, "Then train it for another stretch");
        addEdit("symbolic", "Snap a KAN's splines to functions", symbolicCommand)
            .add_option("--functions", m_given.functions,
                        "Choose among these only: names, or formulas in x");
        addEdit("edit", "Replay a JSON list of commands", editCommand)
            .add_option("--script", m_given.script, "The list, or - for standard input")
            ->required();
        addOnRun("curves", "Print each edge's curve and importance as CSV", curvesCommand);
    }

    void addSampling()
    {
        auto& importer =
            add("import", "Make a run from a diffusion_mnist checkpoint", importCommand);
        importer.add_option("checkpoint", m_given.data, "A state dict that torch.save wrote")
            ->required();
        importer.add_option("--out", m_given.out, "Where to save the run")->required();
        auto& sample = addOnRun("sample", "Draw images with a diffusion model", sampleCommand);
        sample.add_option("--out", m_given.out, "A .png, .gif or .npy file")->required();
        sample.add_option("--count", m_given.count, "How many images (default: 25)");
        addChoice<SamplerKind>(
            sample, "--sampler", m_given.sampler, "The sampler (default: the run's quick one)",
            {{SamplerKind::Ddpm, "ddpm"}, {SamplerKind::Ddim, "ddim"}, {SamplerKind::Dpm, "dpm"}});
        sample.add_option("--sample-steps", m_given.sampleSteps, "How many steps it takes");
        sample.add_option("--guidance", m_given.guidance,
                          "1 is none; more follows the class harder");
        sample
            .add_option("--every", m_given.every,
                        "Steps between the frames of a GIF, or between numbered PNG files")
            ->check(CLI::Range(1, 1'000'000));
    }

    void addAttention()
    {
        auto& attention =
            add("attention", "Run one transformer block of a Stable Diffusion checkpoint",
                attentionCommand);
        attention.add_option("checkpoint", m_given.data, "A .safetensors or .ckpt file")
            ->required();
        attention.add_option("--block", m_given.block, "Its prefix, as vitrine inspect lists it")
            ->required();
        attention.add_option(
            "--heads", m_given.heads,
            "Attention heads (default: 8 for 1.x; one for each 64 channels for 2.x and XL)");
        attention.add_option("--groups", m_given.groups, "Normalisation groups (default: 32)");
        attention.add_option("--inputs", m_given.tensors, "A safetensors file with x and cond")
            ->required();
        attention.add_option("--out", m_given.out, "A safetensors file to write out to")
            ->required();
        attention.add_flag("--maps", m_given.maps, "Also write each layer's attention maps");
    }

    void addAlignment()
    {
        auto& align = add("align", "Fit to odd-one-out judgements", alignCommand);
        align
            .add_option("--triplets", m_given.data, "Three 0-based indices a row, the odd one last")
            ->required();
        auto* features = align.add_option("--features", m_given.features,
                                          "Learn a linear map over this table or .npy");
        align.add_option("--model", m_given.model, "Fine-tune this image classifier")
            ->excludes(features);
        align.add_option("--test", m_given.test, "Test judgements (default: some are held out)");
        align.add_option("--names", m_given.names, "A file with an item's name on each line");
        align.add_option("--images", m_given.images, "The images that the indices refer to");
        align.add_option("--set", m_given.settings, "Change a setting: key=value");
        align.add_option("--out", m_given.out, "Where to save the run");
        align.add_flag("--measure", m_given.measure, "Only report agreement on all the judgements");
        addBudget(align);
        addOnRun("features", "Write an aligned run's features, a row for each item",
                 featuresCommand)
            .add_option("--out", m_given.out, "A .npy or .csv file")
            ->required();
    }

    void addBench()
    {
        auto& bench = add("bench", "Time Vitrine on this machine", nullptr);
        bench.add_option("--only", m_given.only, "Jobs or groups of them, such as kan-layer");
        bench.add_option("--data", m_given.data, "Images of 28 × 28 (default: fashion-mnist)");
        bench.add_flag("--no-avx512", m_given.noAvx512, "Use at most AVX2, as most laptops must");
        bench.add_flag("--launch", m_given.launchOnly, "Only draw the window once");
    }

    CLI::App m_app{"Vitrine trains small neural networks and shows what is inside them.\n"
                   "Without a subcommand it opens its window.",
                   "vitrine"};
    Arguments m_given;
    Action m_action = nullptr;
};

int parseAndRun(int argc, char** argv)
{
    try {
        return Parser().run(argc, argv);
    } catch (const std::exception& exception) {
        const auto error = asError(exception);
        if (std::ferror(stdout) == 0) {
            const bool interrupted = error.cause() == Error::Cause::Cancelled;
            printMessage(fmt::format("vitrine: {}\n", interrupted ? "Interrupted." : error.what()));
        }
        return error.cause() == Error::Cause::Input ? badInputStatus : failureStatus;
    }
}

} // namespace

int runCommandLine(int argc, char** argv)
{
    guardStandardStreams();
    const int status = parseAndRun(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        printMessage("vitrine: Cannot write to standard output.\n");
        return failureStatus;
    }
    return status;
}

} // namespace vitrine
