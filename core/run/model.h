#pragma once

#include "core/base/compute.h"
#include "core/base/progress.h"
#include "core/nn/device.h"
#include "core/run/command.h"
#include "core/run/metrics.h"
#include "core/run/run_spec.h"
#include "core/settings/settings.h"
#include "core/sources/data_spec.h"
#include "core/storage/model_state.h"

#include <memory>

namespace vitrine {

enum class Contents { Everything, WeightsOnly };

class Catalogue;

/// What a model is made from.
struct ModelSetup {
    DataSpec data;
    Settings settings;
    std::uint64_t seed = 0;
    Device device = Device::Cpu;
    const Catalogue* catalogue = nullptr; ///< for a model that holds another
};

struct StepPlace {
    std::int64_t step = 0; ///< counted from 0 over the whole run
    double rateFactor = 1;

    double share = 0; ///< of the stretch that is done
};

struct StepResult {
    double loss = 0;
    bool converged = false; ///< further steps would gain nothing
};

/// What each kind of model gives a run. A kind offers more, such as pictures of its splines, by
/// also implementing a facet that Run::facet() finds.
class Model {
public:
    explicit Model(ModelSetup setup) : m_setup(std::move(setup)) {}
    virtual ~Model() = default;

    const ModelSetup& setup() const { return m_setup; }
    const Settings& settings() const { return m_setup.settings; }
    void changeLiveSetting(const std::string& key, const std::string& value)
    {
        m_setup.settings.set(key, value);
        rereadSettings();
    }

    /// Reads the data if need be. Throws if it is missing or has changed.
    virtual void requireData() const = 0;
    /// The files and folders that it reads, which nothing may be saved over.
    virtual std::vector<std::string> sources() const;
    /// Notes in a run's spec that its data is now in `source`.
    virtual void relocate(RunSpec& spec, const std::string& source) const
    {
        spec.data.source = source;
    }
    /// What reading the data skipped or assumed.
    virtual std::vector<std::string> dataNotes() const { return {}; }

    virtual std::int64_t parameterCount() const = 0;
    virtual std::int64_t stepsPerEpoch() const = 0;
    virtual std::int64_t defaultSteps() const = 0;
    virtual std::int64_t stepsBetweenScores() const = 0;

    virtual StepResult trainStep(const StepPlace& place) = 0;
    /// Called every stepsBetweenScores() steps; the figures are plotted.
    virtual Scores monitor() = 0;
    /// Called when a stretch has had its last step.
    virtual void finishStretch() {}
    /// On the test rows, and on those of other data.
    virtual Scores scores() const = 0;
    virtual Scores scoresOn(const DataSpec& data) const = 0;

    /// Returns what was done, for the history; nothing if the command is not one of this kind's.
    virtual std::optional<std::string> edit(const Command& /*command*/,
                                            const Progress& /*progress*/)
    {
        return std::nullopt;
    }

    virtual ModelState state(Contents contents) const = 0;

private:
    /// Called when a live setting has changed.
    virtual void rereadSettings() {}

    ModelSetup m_setup;
};

/// A kind of model, as the presets refer to it.
struct ModelKind {
    DataKind data = DataKind::Images;
    SettingSpecs settings;
    /// Restores `saved`, or makes an untrained model if that is null.
    std::unique_ptr<Model> (*make)(ModelSetup setup, const ModelState* saved) = nullptr;
};

template <class T>
std::unique_ptr<Model> makeModel(ModelSetup setup, const ModelState* saved)
{
    return std::make_unique<T>(std::move(setup), saved);
}

} // namespace vitrine
