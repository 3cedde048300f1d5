#pragma once

#include <string>

namespace vitrine {

/// The facet of a model whose stretches are not training, which names them in the history.
class HistoryWords {
public:
    virtual ~HistoryWords() = default;

    virtual std::string startLabel() const = 0;
    virtual std::string stretchLabel() const = 0;
};

} // namespace vitrine
