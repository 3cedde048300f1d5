#pragma once

#include "core/run/run_state.h"

#include <deque>

namespace vitrine {

/// The checkpoints that undo and redo move between. Entry i holds the run after its i-th change.
class History {
public:
    /// Adds an entry after the current one, drops those that redo would have reached, and forgets
    /// the oldest when they take too much memory.
    void push(std::string label, RunState state);
    /// The current entry must be the last.
    void replaceCurrent(std::string label, RunState state);
    void moveTo(int place);
    void changeSpecs(const std::function<void(RunSpec&)>& change);

    const RunState& stateAt(int place) const;
    const std::string& currentLabel() const { return m_entries.at(m_place).label; }
    int place() const { return m_place; }
    std::vector<std::string> labels() const;

private:
    struct Entry {
        std::string label;
        RunState state;
        std::size_t bytes = 0;
    };

    std::deque<Entry> m_entries;
    std::size_t m_bytes = 0;
    int m_place = -1;
};

} // namespace vitrine
