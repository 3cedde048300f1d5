#pragma once

#include "core/base/error.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace vitrine {

/// What settings, files or the window call the members of an enumeration. The order of the entries
/// is the order in which they are offered, and means nothing else.
template <class Enum>
class NameTable {
public:
    struct Entry {
        Enum value;
        std::string name;
    };

    NameTable(std::initializer_list<Entry> entries) : m_entries(entries) {}

    std::optional<Enum> find(std::string_view name) const
    {
        const auto found = std::ranges::find(m_entries, name, &Entry::name);
        return found != m_entries.end() ? std::optional(found->value) : std::nullopt;
    }

    Enum at(std::string_view name) const
    {
        if (const auto value = find(name)) {
            return *value;
        }
        throw Error(R"("{}" is not one of {}.)", name, fmt::join(names(), ", "));
    }

    /// Empty for a member that has no name here.
    const std::string& nameOf(Enum value) const
    {
        static const std::string none;
        const auto found = std::ranges::find(m_entries, value, &Entry::value);
        return found != m_entries.end() ? found->name : none;
    }

    std::vector<std::string> names() const
    {
        std::vector<std::string> all(m_entries.size());
        std::ranges::transform(m_entries, all.begin(), &Entry::name);
        return all;
    }

private:
    std::vector<Entry> m_entries;
};

} // namespace vitrine
