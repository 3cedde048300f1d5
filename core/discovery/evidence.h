#pragma once

#include "core/discovery/candidate.h"
#include "core/discovery/sample.h"
#include "core/table_data/table_data.h"

namespace vitrine {

/// The complete rows of a table in the user's units, and how formulas are judged on them.
class Evidence {
public:
    struct Rows {
        Matrix x;
        std::vector<double> y;
        std::vector<double> weights;
        Matrix features; ///< the same rows as the table's models take them
    };

    /// Throws unless the table has one numeric target.
    explicit Evidence(std::shared_ptr<const TableData> data);

    const TableData& data() const { return *m_data; }
    const std::vector<std::string>& variables() const { return m_variables; }
    /// The feature of the table's encoding behind each variable.
    const std::vector<int>& features() const { return m_features; }
    const std::vector<std::string>& notes() const { return m_notes; }
    const Units& units() const { return m_units; }
    const Rows& training() const { return m_training; }
    /// The training rows, then the validation rows.
    const Rows& known() const { return m_known; }

    const ErrorScale& scale() const { return m_scale; }
    void setScale(const ErrorScale& scale) { m_scale = scale; }
    Sample sample(int rows) const
    {
        return {m_training.x, m_training.y, m_training.weights, rows, m_units, m_scale};
    }

    /// The nats of a free constant, which must be written the more precisely the better the fit.
    double freeCost(double loss) const;

    /// Fills in a candidate's error, scores and length from its values on known() and on the test
    /// rows. Returns false if any of them is undefined.
    bool judge(Candidate& candidate, const std::function<std::vector<double>(const Rows&)>& predict,
               const std::function<double(double freeCost)>& formulaLength) const;

private:
    std::vector<int> chooseInputs();
    Rows rowsOf(Part part, int most);

    std::shared_ptr<const TableData> m_data;
    std::vector<std::string> m_notes;
    std::vector<int> m_inputs;
    std::vector<int> m_features;
    std::vector<std::string> m_variables;
    Rows m_training;
    Rows m_known;
    Rows m_test;
    Units m_units;
    ErrorScale m_scale;
};

} // namespace vitrine
