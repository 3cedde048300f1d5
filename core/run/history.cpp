#include "core/run/history.h"

namespace vitrine {
namespace {

constexpr std::size_t maxBytes = 512 << 20;

/// What a map takes for an entry with a short key, and the heap for keeping it.
constexpr std::size_t bytesPerNode = 128;

std::size_t bytesOf(const Json& json)
{
    std::size_t bytes =
        json.is_string() ? bytesPerNode + json.get_ref<const std::string&>().size() : sizeof(Json);
    if (json.is_structured()) {
        bytes += bytesPerNode * (1 + (json.is_object() ? json.size() : 0));
        for (const auto& inner : json) {
            bytes += bytesOf(inner);
        }
    }
    return bytes;
}

/// The journal's commands and the marks are shared with the other entries, and so cost nothing.
std::size_t bytesOf(const RunState& state)
{
    std::size_t bytes = sizeof(RunState) + bytesOf(state.model.structure) +
                        state.record.metrics.size() * Series::capacity * sizeof(Series::Point);
    for (const auto* settings : {&state.spec.settings, &state.journal.firstSettings}) {
        for (const auto& [key, value] : *settings) {
            bytes += bytesPerNode + value.size();
        }
    }
    for (const auto& [name, array] : state.model.arrays) {
        bytes += 2 * bytesPerNode + array.bytes.size();
    }
    return bytes;
}

} // namespace

void History::push(std::string label, RunState state)
{
    while (std::ssize(m_entries) > m_place + 1) {
        m_bytes -= m_entries.back().bytes;
        m_entries.pop_back();
    }
    const auto bytes = bytesOf(state);
    m_entries.push_back({std::move(label), std::move(state), bytes});
    m_bytes += bytes;
    while (m_bytes > maxBytes && m_entries.size() > 2) {
        m_bytes -= m_entries.front().bytes;
        m_entries.pop_front();
    }
    m_place = static_cast<int>(m_entries.size()) - 1;
}

void History::replaceCurrent(std::string label, RunState state)
{
    --m_place;
    push(std::move(label), std::move(state));
}

void History::moveTo(int place)
{
    stateAt(place);
    m_place = place;
}

void History::changeSpecs(const std::function<void(RunSpec&)>& change)
{
    for (auto& entry : m_entries) {
        change(entry.state.spec);
    }
}

const RunState& History::stateAt(int place) const
{
    if (place < 0 || place >= std::ssize(m_entries)) {
        throw Error("There is nothing to {}.", place < 0 ? "undo" : "redo");
    }
    return m_entries[place].state;
}

std::vector<std::string> History::labels() const
{
    std::vector<std::string> labels;
    labels.reserve(m_entries.size());
    for (const auto& entry : m_entries) {
        labels.push_back(entry.label);
    }
    return labels;
}

} // namespace vitrine
