#pragma once

#include "core/table_data/table_data.h"
#include "core/table_reading/table_reader.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

namespace vitrine {

/// For suites that write a table's text and look at what is read from it.
class TableSuite : public Suite {
protected:
    Settings settings(const SettingValues& values = {}) const { return Settings(m_specs, values); }

    Table read(const std::string& text, const SettingValues& values = {})
    {
        return readTable(write("table.txt", text), Recipe(settings(values)));
    }

    std::shared_ptr<const TableData> load(const std::string& text, const SettingValues& values = {})
    {
        return TableData::load(write(fmt::format("table{}.csv", m_files++), text), settings(values),
                               0);
    }

    /// The text of a file in tests/fixtures/text.
    static std::string sample(const std::string& name) { return readFile(fixture("text/" + name)); }

private:
    SettingSpecs m_specs = tableSettings();
    int m_files = 0;
};

using Texts = std::vector<std::string>;

} // namespace vitrine
