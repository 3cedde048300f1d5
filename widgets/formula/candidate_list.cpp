#include "widgets/formula/candidate_list.h"

#include "core/formula_model/formula_text.h"
#include "widgets/common/labels.h"
#include "widgets/common/numbers.h"
#include "widgets/formula/slice.h"

#include <QMouseEvent>

namespace vitrine {
namespace {

QString explainedText(double error)
{
    const int decimals = std::clamp(qFloor(-std::log10(error + 1e-300)), 1, 6);
    return !std::isfinite(error) ? "undefined" : percentText(std::max(0.0, 1 - error), decimals);
}

} // namespace

CandidateList::CandidateList()
    : ListTable("Candidates", {"Overlay", "", "Size", "Explains", "AICc", "Formula"}, Text)
{
    headerItem()->setToolTip(Number, "Tick a formula to draw it beside the selected one.");
    headerItem()->setToolTip(Size, "How many numbers, inputs and operations it has.");
    headerItem()->setToolTip(Score, "The share of the variation, in rows it was not fitted to.");
    headerItem()->setToolTip(Aicc, "Of fits under the same loss, the lowest is best.");
    connect(this, &ListTable::currentRowChanged, this, [this](int row) {
        m_picked = m_keys.value(row);
        emit changed();
    });
    connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        const auto key = m_keys.value(indexOfTopLevelItem(item));
        if (item->checkState(Number) == Qt::Checked) {
            m_ticked.insert(key);
        } else {
            m_ticked.erase(key);
        }
        emit changed();
    });
}

void CandidateList::setFindings(const Findings& findings, int chosen)
{
    const QSignalBlocker quiet(this);
    QList<QStringList> rows;
    m_keys.clear();
    // Scores under different losses do not compare, so then all are shown unweighted.
    const bool lossesDiffer = std::ranges::any_of(findings.candidates, [&](const auto& candidate) {
        return candidate.fit.weighting.name() != findings.candidates.front().fit.weighting.name();
    });
    headerItem()->setText(Score, lossesDiffer ? "Unweighted" : "Explains");
    for (int c = 0; c < std::ssize(findings.candidates); ++c) {
        const auto& candidate = findings.candidates[c];
        const auto& fit = candidate.fit;
        const auto name = fit.formula.name.empty() ? "" : qt(fit.formula.name) + ": ";
        const auto& score = candidate.score;
        const double error = lossesDiffer && score.rows > 0 ? 1 - score.r2 : score.error;
        m_keys.append(qt(keyOf(candidate, findings.variables)));
        rows.append(
            {QString::number(c + 1),
             QString(c == findings.recommended ? "★ " : "") + (candidate.typed ? "yours" : ""),
             QString::number(candidate.size), fit.converged ? explainedText(error) : "",
             fit.converged && std::isfinite(fit.aicc)
                 ? QString::number(fit.aicc, 'f', 1).replace('-', "−")
                 : "",
             name + (fit.converged ? inlineText(findings, c) : "the fit failed")});
    }
    setRows(rows);
    for (int r = 0; r < m_keys.size(); ++r) {
        topLevelItem(r)->setCheckState(Number,
                                       m_ticked.contains(m_keys[r]) ? Qt::Checked : Qt::Unchecked);
    }
    const int picked = static_cast<int>(m_keys.indexOf(m_picked));
    if (picked < 0) {
        forgetPick();
    }
    setCurrentRow(picked < 0 ? chosen : picked);
}

std::vector<int> CandidateList::ticked() const
{
    std::vector<int> rows;
    for (int r = 0; r < m_keys.size(); ++r) {
        if (m_ticked.contains(m_keys[r])) {
            rows.push_back(r);
        }
    }
    return rows;
}

void CandidateList::mousePressEvent(QMouseEvent* event)
{
    // Ticking a formula leaves the one on display where it is.
    const auto index = indexAt(event->pos());
    if (index.column() != Number) {
        ListTable::mousePressEvent(event);
        return;
    }
    auto* item = topLevelItem(index.row());
    item->setCheckState(Number,
                        item->checkState(Number) == Qt::Checked ? Qt::Unchecked : Qt::Checked);
}

} // namespace vitrine
