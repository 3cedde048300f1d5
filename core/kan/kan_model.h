#pragma once

#include "core/base/progress.h"
#include "core/kan/network.h"
#include "core/numeric/axis.h"

#include <optional>

namespace vitrine {

/// A score on the validation rows; higher is better.
struct Validation {
    enum class Measure { Accuracy, RSquared };
    Measure measure = Measure::Accuracy;
    double value = 0;

    std::string number() const
    {
        return measure == Measure::Accuracy ? fmt::format("{:.2f}%", 100 * value)
                                            : fmt::format("{:.6f}", value);
    }
    std::string text() const
    {
        return (measure == Measure::Accuracy ? "accuracy " : "R² ") + number();
    }
};

/// The facet of a model that holds a KAN. Inspection and editing are written once, against this.
class KanModel {
public:
    static constexpr auto description = "a KAN";

    virtual ~KanModel() = default;

    virtual KanNetwork network() const = 0;
    /// Which network a search is fitting, or -1. When it changes, every node is another one.
    virtual int candidate() const { return -1; }
    /// One for each feature that the network may read, and one for each of its outputs.
    virtual std::vector<Axis> featureAxes() const = 0;
    virtual std::vector<Axis> outputAxes() const = 0;

    virtual bool hasData() const = 0;
    /// The features of a fixed sample of training rows. Throws without the data.
    virtual Matrix probe() const = 0;
    /// Scores networks on the validation rows, whose features it computes once.
    virtual std::function<Validation(const KanNetwork&)> validator() const = 0;

    /// Fits all of a network's numbers to the training rows by least squares, if this model can.
    /// Returns how many rows it used, or 0 if it cannot.
    virtual int refit(KanNetwork& /*network*/, int /*steps*/, const Progress& /*progress*/) const
    {
        return 0;
    }
};

} // namespace vitrine
