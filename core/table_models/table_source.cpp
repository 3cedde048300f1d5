#include "core/table_models/table_source.h"

#include "core/table_data/encoding_json.h"

namespace vitrine {

TableSource::TableSource(const ModelSetup& setup, const Json* saved) : m_setup(setup)
{
    if (saved != nullptr) {
        m_encoding = encodingFromJson(saved->at("encoding"));
        m_trainingRows = std::max(1, saved->at("trainingRows").get<int>());
        m_fingerprint = saved->at("fingerprint");
        return;
    }
    m_data = TableData::load(setup.data.source, setup.settings, setup.seed);
    m_encoding = m_data->encoding();
    m_trainingRows = static_cast<int>(m_data->rows(Part::Train).size());
    m_fingerprint = m_data->fingerprint();
}

Json TableSource::describe() const
{
    return {{"encoding", encodingToJson(m_encoding)},
            {"trainingRows", m_trainingRows},
            {"fingerprint", m_fingerprint}};
}

const TableData& TableSource::data() const
{
    if (!m_data) {
        if (const auto& source = m_setup.data.source;
            !isFormulaSource(source) && !exists(Path(source))) {
            throw Error("This run's table, {}, does not exist. If it has moved, name it with "
                        "--data or File › Locate data.",
                        source);
        }

        auto data =
            TableData::load(m_setup.data.source, m_setup.settings, m_setup.seed, -1, &m_encoding);
        if (data->fingerprint() != m_fingerprint) {
            throw Error("The table in {} is not the one that this run was trained on. Name the "
                        "original with --data or File › Locate data, or train a new run.",
                        m_setup.data.source);
        }
        m_data = std::move(data);
    }
    return *m_data;
}

} // namespace vitrine
