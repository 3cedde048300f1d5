#pragma once

#include "core/search/ranking.h"

#include <map>

namespace vitrine {

/// The finalists so far: the best fit of each distinct formula.
class Shortlist {
public:
    /// 0 puts no cap on a formula's size.
    explicit Shortlist(int maxSize) : m_maxSize(maxSize) {}

    /// Drops one that is undefined, too large, or no better than its twin.
    void offer(Finalist finalist);

    /// The shortest description first.
    std::vector<const Finalist*> ranked() const;
    const Finalist& best() const { return *ranked().front(); }

    /// The best, and each that fits clearly better than every smaller one, the smallest first.
    std::vector<const Finalist*> front() const;

    /// Equal for formulas that differ only in their constants' values.
    static std::string keyOf(const Formula& formula);

private:
    int m_maxSize;
    std::map<std::string, Finalist> m_finalists;
};

} // namespace vitrine
