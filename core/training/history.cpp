#include "core/training/history.h"

namespace vitrine {
namespace {

constexpr std::size_t maxBytes = 512 << 20;

std::size_t bytesOf(const RunState& state)
{
    std::size_t bytes = state.record.metrics.size() * Series::capacity * sizeof(Series::Point);
    for (const auto& [name, array] : state.model.arrays) {
        bytes += array.bytes.size();
    }
    return bytes;
}

} // namespace

void History::push(std::string label, RunState state)
{
    m_entries.resize(m_place + 1);
    m_entries.push_back({std::move(label), std::move(state)});
    std::size_t bytes = 0;
    for (const auto& entry : m_entries) {
        bytes += bytesOf(entry.state);
    }
    while (bytes > maxBytes && m_entries.size() > 2) {
        bytes -= bytesOf(m_entries.front().state);
        m_entries.pop_front();
    }
    m_place = static_cast<int>(m_entries.size()) - 1;
}

void History::replaceCurrent(std::string label, RunState state)
{
    m_entries.at(m_place) = {std::move(label), std::move(state)};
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
