#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace vitrine {

/// Shares a value among those who ask for the same key, for as long as one of them holds it.
/// The latest is kept regardless, since undo lets go of a run's data and then asks for it again.
template <class T>
class WeakCache {
public:
    template <class Make>
    std::shared_ptr<const T> get(const std::string& key, Make make)
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_values, [](const auto& entry) { return entry.second.expired(); });
        auto value = m_values[key].lock();
        m_latest = value;
        if (!value) {
            value = std::make_shared<const T>(make());
            m_values[key] = m_latest = value;
        }
        return value;
    }

    /// Makes a value known by another key too.
    void share(const std::string& key, const std::shared_ptr<const T>& value)
    {
        const std::scoped_lock lock(m_mutex);
        m_values[key] = value;
    }

private:
    std::mutex m_mutex;
    std::map<std::string, std::weak_ptr<const T>> m_values;
    std::shared_ptr<const T> m_latest;
};

} // namespace vitrine
