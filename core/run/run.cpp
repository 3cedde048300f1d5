#include "core/run/run.h"

#include "core/base/stopwatch.h"
#include "core/run/history_words.h"
#include "core/run/run_file.h"

#include <cmath>

namespace vitrine {
namespace {

bool allFinite(const Scores& scores)
{
    return std::ranges::all_of(scores, [](const auto& s) { return std::isfinite(s.second); });
}

MustStop mustStopFor(const Progress& progress)
{
    return progress.stop.stop_possible() ? MustStop([&] { return progress.stop.stop_requested(); })
                                         : MustStop();
}

} // namespace

Run::Run(const Catalogue& catalogue, const RunSpec& spec, Device device)
    : m_catalogue(&catalogue), m_device(device)
{
    start(spec);
    const auto* words = find<HistoryWords>();
    m_history.push(words != nullptr ? words->startLabel() : "Untrained", state());
}

Run::Run(const Catalogue& catalogue, const Path& file, Device device, const std::string& movedData)
    : m_catalogue(&catalogue), m_device(device)
{
    auto saved = readRunFile(file);

    try {
        restore(saved);
    } catch (const std::exception& error) {
        throw Error("Cannot open {}. {}", file.string(), asError(error).what());
    }
    m_history.push("Opened", std::move(saved));
    if (!movedData.empty()) {
        moveData(movedData);
    }
}

Run::Run(const Catalogue& catalogue, const RunState& saved, Device device,
         const std::string& origin)
    : m_catalogue(&catalogue), m_device(device)
{
    restore(saved);
    m_history.push(origin, state());
}

void Run::start(const RunSpec& spec)
{
    m_model = m_catalogue->makeModel(spec, m_device, nullptr);
    m_preset = m_catalogue->find(spec.preset, spec.data.kind).name;
    m_record = {};
    m_journal = {m_model->settings().values(), {}, threadCount()};
}

void Run::restore(const RunState& state)
{
    const PreferredThreads threads(state.journal.threads);
    m_model = m_catalogue->makeModel(state.spec, m_device, &state.model);
    m_preset = state.spec.preset;
    m_record = state.record;
    m_journal = state.journal;
    ++m_revision;
    ++m_rebuilds;
}

void Run::apply(const Command& command, const Progress& progress)
{
    if (const auto planned = command.as<Plan>()) {
        plan(*planned);
    } else if (const auto training = command.as<Train>()) {
        train(*training, progress);
    } else {
        change(command, progress);
    }
}

void Run::plan(const Plan& plan)
{
    const auto perEpoch = static_cast<double>(m_model->stepsPerEpoch());
    const double steps = plan.seconds > 0  ? maxSteps
                         : plan.epochs > 0 ? std::ceil(plan.epochs * perEpoch)
                         : plan.steps > 0  ? static_cast<double>(plan.steps)
                                           : static_cast<double>(m_model->defaultSteps());
    if (steps > maxSteps || plan.steps < 0 || plan.epochs < 0 || plan.seconds < 0) {
        throw Error("A stretch of training has from 1 to {} steps.", maxSteps);
    }
    m_model->requireData();
    checkpointTraining();
    m_trainingSince.reset();
    m_record.stretch = {.length = static_cast<std::int64_t>(steps), .secondsBudget = plan.seconds};
    m_journal.commands.push(Plan{m_record.stretch.length});
    ++m_revision;
}

void Run::train(const Train& train, const Progress& progress)
{
    if (train.steps < 0) {
        throw Error("Cannot train for {} steps.", train.steps);
    }
    if (!m_record.stretch.isUnderWay()) {
        plan({train.steps});
    }
    const auto last = m_record.step + (train.steps > 0 ? train.steps : maxSteps);
    const auto mustStop = mustStopFor(progress);
    do {
        progress.report("Training", m_record.stretch.fraction());
    } while (step(mustStop) && m_record.step < last);
}

void Run::change(const Command& command, const Progress& progress)
{
    const PreferredThreads threads(m_journal.threads);
    checkpointTraining();
    const auto before = state();
    std::string label;
    const auto mustStop = mustStopFor(progress);
    try {
        const Interruptible scope(mustStop);
        if (const auto setting = command.as<ChangeSetting>()) {
            label = changeSetting(*setting);
        } else if (command.as<Reset>()) {
            start(spec());
            label = "Reset";
        } else if (const auto done = m_model->edit(command, progress)) {
            label = *done;
            m_record.scores.clear();
            refreshScores();
            stopIfInterrupted(); // in case a part of the edit took being stopped for failing
            m_record.marks.push({m_record.step, label});
            m_journal.commands.push(command);
            m_journal.threads = threadCount();
        } else {
            throw Error(R"(A {} run has no command "{}".)", m_preset, command.verb());
        }
    } catch (...) {
        restore(before);
        --m_revision; // nothing has changed
        throw;
    }
    m_trainingSince.reset();
    m_history.push(std::move(label), state());
    ++m_revision;
    ++m_rebuilds;
}

std::string Run::changeSetting(const ChangeSetting& change)
{
    const auto& setting = m_model->settings().spec(change.key);
    const auto value = setting.checked(change.value);
    auto label = fmt::format("{} = {}", setting.label, value);
    if (setting.has(SettingSpec::Live)) {
        m_model->changeLiveSetting(change.key, value);
        m_record.marks.push({m_record.step, label});
        m_journal.commands.push(change);
        return label;
    }
    auto changed = spec();
    changed.settings[change.key] = value;
    start(changed);
    return "Reset with " + label;
}

bool Run::step(const MustStop& mustStop)
{
    m_model->requireData();
    if (!m_record.stretch.isUnderWay()) {
        plan({});
    }
    if (!m_trainingSince) {
        m_trainingSince = m_record.step;
        const auto* words = find<HistoryWords>();
        m_history.push(words != nullptr ? words->stretchLabel() : "Train", state());
        m_guard = {};
        m_lastStepSeconds = INFINITY;
    }
    // Giving a step up needs the state before it. That is worth copying only for a long step.
    const bool atCheckpoint = m_history.stateAt(m_history.place()).record.step == m_record.step;
    const auto before =
        mustStop && !atCheckpoint && nextStepMayBeLong() ? std::optional(state()) : std::nullopt;
    try {
        const bool mayGiveUp = mustStop && (atCheckpoint || before);
        const Interruptible scope(mayGiveUp ? mustStop : Interruptible::current());
        takeStep();
    } catch (...) {
        const bool givenUp = before && !m_guard.hasDiverged() && mustStop();
        restore(givenUp ? *before : m_history.stateAt(m_history.place()));
        m_guard = {};
        throw;
    }
    return m_record.stretch.isUnderWay();
}

bool Run::nextStepMayBeLong() const
{
    constexpr double longStepSeconds = 0.1;
    return m_lastStepSeconds > longStepSeconds ||
           (m_record.step + 1) % m_model->stepsBetweenScores() == 0 ||
           m_record.stretch.done + 1 == m_record.stretch.length;
}

void Run::takeStep()
{
    const PreferredThreads threads(m_journal.threads);
    m_journal.threads = threadCount();
    const Stopwatch stopwatch;
    auto& stretch = m_record.stretch;
    const auto result = m_model->trainStep(
        {m_record.step, stretch.rateFactor(),
         static_cast<double>(stretch.done) / static_cast<double>(stretch.length)});
    m_lastStepSeconds = stopwatch.seconds();
    ++m_record.step;
    ++m_revision;
    ++stretch.done;
    stretch.seconds += m_lastStepSeconds;
    noteStepInJournal();
    if (result.converged) {
        stretch.length = stretch.done;
        stretch.secondsBudget = 0;
    } else if (stretch.decideLength()) {
        noteLengthInJournal();
    }
    const auto diverged = [&] {
        return Error("Training diverged at step {}, so the run is back at step {}. Try a lower "
                     "learning rate.",
                     m_record.step, m_history.stateAt(m_history.place()).record.step);
    };
    m_guard.add(result.loss);
    if (m_guard.hasDiverged()) {
        throw diverged();
    }
    const bool finishes = !stretch.isUnderWay();
    const bool due = finishes || m_record.step % m_model->stepsBetweenScores() == 0;
    if (finishes) {
        m_model->finishStretch();
    }
    auto scores = due ? m_model->monitor() : Scores();
    scores["loss"] = result.loss;
    if (!allFinite(scores)) {
        throw diverged();
    }
    for (const auto& [name, value] : scores) {
        m_record.metrics[name].add(m_record.step, value);
        m_record.scores[name] = value;
    }
    if (finishes) {
        refreshScores();
        stopIfInterrupted(); // in case a part of the finish took being stopped for failing
    }
    const double spent = stopwatch.seconds();
    m_record.seconds += spent;
    stretch.seconds += spent - m_lastStepSeconds;
    if (finishes || (due && !m_guard.isAlarmed())) {
        checkpointTraining();
    }
}

double Run::estimateSeconds() const
{
    constexpr double trialSeconds = 0.03;
    const PreferredThreads threads(m_journal.threads);
    const auto saved = m_model->state(Contents::Everything);
    const auto copy = m_catalogue->makeModel(spec(), m_device, &saved);
    copy->trainStep({m_record.step, 0}); // the first step also pays for setting up
    const Stopwatch stopwatch;
    double steps = 0;
    while (steps == 0 || stopwatch.seconds() < trialSeconds) {
        copy->trainStep({m_record.step + std::llround(++steps), 0});
    }
    return stopwatch.seconds() / steps * static_cast<double>(m_model->defaultSteps());
}

void Run::refreshScores()
{
    for (const auto& [name, value] : m_model->scores()) {
        // JSON, and so the run file, has no infinity.
        if (std::isfinite(value)) {
            m_record.scores[name] = value;
        }
    }
}

void Run::noteStepInJournal()
{
    auto& commands = m_journal.commands;
    const auto earlier = commands.empty() ? std::nullopt : commands.back().as<Train>();
    if (earlier) {
        commands.pop();
    }
    commands.push(Train{earlier.value_or(Train{0}).steps + 1});
}

/// A replay takes the steps that a budget in seconds came to.
void Run::noteLengthInJournal()
{
    auto& commands = m_journal.commands;
    std::vector<Command> sincePlan;
    while (!commands.empty() && commands.back().verb() != Plan::verb) {
        sincePlan.push_back(commands.pop());
    }
    if (!commands.empty()) {
        commands.pop();
        commands.push(Plan{m_record.stretch.length});
    }
    for (; !sincePlan.empty(); sincePlan.pop_back()) {
        commands.push(std::move(sincePlan.back()));
    }
}

void Run::checkpointTraining()
{
    if (m_trainingSince) {
        const auto* words = find<HistoryWords>();
        m_history.replaceCurrent(
            words != nullptr
                ? words->stretchLabel()
                : fmt::format("Train, steps {} to {}", *m_trainingSince + 1, m_record.step),
            state());
    }
}

void Run::moveTo(Device device)
{
    const auto saved = m_model->state(Contents::Everything);
    m_model = m_catalogue->makeModel(spec(), device, &saved);
    m_device = device;
}

void Run::moveData(const std::string& source)
{
    auto moved = state();
    m_model->relocate(moved.spec, source);
    m_catalogue->makeModel(moved.spec, m_device, &moved.model)->requireData();
    m_history.changeSpecs([&](RunSpec& spec) { m_model->relocate(spec, source); });
    restore(moved);
}

void Run::goTo(int historyPlace)
{
    checkpointTraining();
    restore(m_history.stateAt(historyPlace));
    m_history.moveTo(historyPlace);
    m_trainingSince.reset();
}

RunSpec Run::spec() const
{
    const auto& setup = m_model->setup();
    return {m_preset, setup.data, setup.settings.values(), setup.seed};
}

Snapshot Run::snapshot() const
{
    return {.spec = spec(),
            .dataTitle = sourceTitle(m_model->setup().data.source),
            .settingSpecs = &m_model->settings().specs(),
            .record = m_record,
            .parameters = m_model->parameterCount(),
            .stepsPerEpoch = m_model->stepsPerEpoch(),
            .history = m_history.labels(),
            .historyPlace = m_history.place(),
            .revision = m_revision,
            .rebuilds = m_rebuilds};
}

RunState Run::state(Contents contents) const
{
    return {spec(), m_record, m_journal, m_model->state(contents)};
}

void Run::save(const Path& file, Contents contents) const
{
    requireApartFromData(file);
    requireRoomForRun(file);
    writeRunFile(file, state(contents));
}

void Run::requireApartFromData(const Path& output) const
{
    for (const auto& source : m_model->sources()) {
        requireApartFrom({source}, output);
    }
}

} // namespace vitrine
