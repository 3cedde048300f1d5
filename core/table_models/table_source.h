#pragma once

#include "core/run/model.h"
#include "core/table_data/table_data.h"

namespace vitrine {

/// A run's link to its table. A reopened run reads it only when something needs it.
class TableSource {
public:
    /// `setup` must outlive this. `saved` is what describe() returned, or null for a new run.
    TableSource(const ModelSetup& setup, const Json* saved);

    const Encoding& encoding() const { return m_encoding; }
    int trainingRows() const { return m_trainingRows; }
    Json describe() const;

    /// Throws if the table is missing or is not the one that the run was trained on.
    const TableData& data() const;

private:
    const ModelSetup& m_setup;
    Encoding m_encoding;
    int m_trainingRows = 0;
    std::uint32_t m_fingerprint = 0;
    mutable std::shared_ptr<const TableData> m_data;
};

} // namespace vitrine
