#pragma once

#include "core/run/model.h"
#include "core/table_data/table_data.h"

namespace vitrine {

/// A run's link to its table. A reopened run reads it only when something needs it.
class TableSource {
public:
    /// `setup` must outlive this. `saved` is what describe() returned, or null for a new run.
    TableSource(const ModelSetup& setup, const Json* saved, int fold);

    const Encoding& encoding() const { return m_encoding; }
    int trainingRows() const { return m_trainingRows; }
    Json describe() const;

    /// Throws if the table is missing or is not the one that the run was trained on.
    const TableData& data() const;
    bool isAvailable() const;

    /// The rows of a part that suit a model of these inputs, and the first `most` of them as
    /// examples.
    const std::vector<int>& rows(Part part, const std::vector<int>& inputs) const;
    const Examples& examples(Part part, const std::vector<int>& inputs, int most) const;

private:
    const ModelSetup& m_setup;
    int m_fold;
    Encoding m_encoding;
    int m_trainingRows = 0;
    std::uint32_t m_fingerprint = 0;
    mutable std::shared_ptr<const TableData> m_data;

    /// What has been worked out for m_inputs.
    mutable std::vector<int> m_inputs;
    mutable std::map<Part, std::vector<int>> m_rows;
    mutable std::map<std::pair<Part, int>, Examples> m_examples;
};

} // namespace vitrine
