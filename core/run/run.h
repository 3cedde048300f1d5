#pragma once

#include "core/base/interruption.h"
#include "core/run/catalogue.h"
#include "core/run/divergence_guard.h"
#include "core/run/history.h"
#include "core/storage/files.h"

namespace vitrine {

/// A model with its training record and its undo history. Everything here is synchronous: the
/// command line calls it directly, and the window calls it on the worker thread.
class Run {
public:
    /// The catalogue must outlive the run.
    Run(const Catalogue& catalogue, const RunSpec& spec, Device device = Device::Cpu);
    /// `movedData`, if given, is where the run's data is now.
    Run(const Catalogue& catalogue, const Path& file, Device device = Device::Cpu,
        const std::string& movedData = {});

    /// `origin` names the first entry of its history.
    Run(const Catalogue& catalogue, const RunState& saved, Device device,
        const std::string& origin);

    /// A command that fails leaves the run as it was, except that Train keeps the steps it took.
    void apply(const Command& command, const Progress& progress = {});

    /// Takes one step, planning a stretch if none is under way. Returns whether steps remain.
    /// If the step diverges, goes back to the last good state and throws. A long step is given up
    /// when `mustStop` says so, which also throws, and leaves the run as it was before the step.
    bool step(const MustStop& mustStop = {});

    /// How long the next stretch would take, from a few steps on a copy of the model.
    double estimateSeconds() const;

    /// Goes on from the same state on another device.
    void moveTo(Device device);
    /// Throws, and changes nothing, unless that is the same data.
    void moveData(const std::string& source);

    void goTo(int historyPlace);
    void undo() { goTo(m_history.place() - 1); }
    void redo() { goTo(m_history.place() + 1); }

    Snapshot snapshot() const;
    const RunRecord& record() const { return m_record; }
    std::uint64_t revision() const { return m_revision; }
    const Journal& journal() const { return m_journal; }
    /// What the current entry of the history did.
    const std::string& lastChange() const { return m_history.currentLabel(); }
    RunSpec spec() const;
    const Catalogue& catalogue() const { return *m_catalogue; }
    const Model& model() const { return *m_model; }

    RunState state(Contents contents = Contents::Everything) const;
    /// Refuses to write over the run's own data.
    void save(const Path& file, Contents contents = Contents::Everything) const;
    void requireApartFromData(const Path& output) const;

    /// The model's implementation of an interface such as KanModel, or null.
    template <class Facet>
    const Facet* find() const
    {
        return dynamic_cast<const Facet*>(m_model.get());
    }

    template <class Facet>
    const Facet& facet() const
    {
        if (const auto* found = find<Facet>()) {
            return *found;
        }
        throw Error("This needs {}, and the run's preset is {}.", Facet::description, m_preset);
    }

private:
    void start(const RunSpec& spec);
    void restore(const RunState& state);
    void plan(const Plan& plan);
    void train(const Train& train, const Progress& progress);
    void change(const Command& command, const Progress& progress);
    std::string changeSetting(const ChangeSetting& change);
    bool nextStepMayBeLong() const;
    void takeStep();
    void refreshScores();
    void noteStepInJournal();
    void noteLengthInJournal();
    void checkpointTraining();

    const Catalogue* m_catalogue;
    Device m_device;
    std::string m_preset;
    std::unique_ptr<Model> m_model;
    RunRecord m_record;
    Journal m_journal;
    History m_history;
    /// Set while the current history entry is training that further steps extend.
    std::optional<std::int64_t> m_trainingSince;
    DivergenceGuard m_guard;
    double m_lastStepSeconds = INFINITY;
    std::uint64_t m_revision = 0;
    std::uint64_t m_rebuilds = 0;
};

} // namespace vitrine
