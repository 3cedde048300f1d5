#pragma once

#include "core/search/findings.h"
#include "widgets/common/list_table.h"

#include <set>

namespace vitrine {

/// A search's formulas and the user's own. One is current, and others can be ticked. Both stay with
/// their formulas as the list changes.
class CandidateList : public ListTable {
    Q_OBJECT
public:
    enum Field { Number, Origin, Size, Score, Aicc, Text };

    CandidateList();

    /// `chosen` becomes the current row, unless the user has picked one that the run has yet to
    /// take up.
    void setFindings(const Findings& findings, int chosen);
    bool hasPick() const { return !m_picked.isEmpty(); }
    void forgetPick() { m_picked.clear(); }
    std::vector<int> ticked() const;

signals:
    /// The user has picked or ticked a row.
    void changed();

protected:
    void mousePressEvent(QMouseEvent* event) override;

private:
    QStringList m_keys;
    QString m_picked;
    std::set<QString> m_ticked;
};

} // namespace vitrine
