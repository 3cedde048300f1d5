#include "core/formula_model/formula_model.h"
#include "core/formula_model/formula_text.h"
#include "core/formula_model/table_fits.h"

namespace vitrine {
namespace {

/// For the history.
std::string titleOf(const Candidate& candidate, const std::vector<std::string>& variables)
{
    const auto& formula = candidate.fit.formula;
    return !formula.name.empty() ? formula.name
           : candidate.typed     ? textWithNames(formula, variables)
                                 : textOf(candidate, variables);
}

} // namespace

std::optional<std::string> FormulaModel::edit(const Command& command, const Progress& progress)
{
    const auto known =
        command
            .asOneOf<FitFormula, RemoveFit, ChooseFormula, LeaveOutRow, PutBackRow, FinishSearch>();
    if (!known) {
        return std::nullopt;
    }
    findings();
    auto label = std::visit([&](const auto& own) { return apply(own, progress); }, *known);
    m_predictor.reset();
    return label;
}

std::string FormulaModel::apply(const FitFormula& fit, const Progress& progress)
{
    auto candidate = typedFit(fit, table(), m_leftOut, progress);
    const auto name = candidate.fit.formula.name.empty() ? fit.formula : candidate.fit.formula.name;
    dropSearch();
    m_requests[keyOf(candidate, m_findings.variables)] = fit;
    m_choice = insertCandidate(m_findings, std::move(candidate));
    const int leader = m_findings.recommended;
    recommendAmong(leader < 0 ? std::vector{m_choice} : std::vector{leader, m_choice}, m_findings,
                   table(), m_leftOut);
    if (m_findings.recommended != leader) {
        m_findings.rival.reset();
    }
    return fmt::format("Fit {:.60}", name);
}

std::string FormulaModel::apply(const RemoveFit& removal, const Progress& /*progress*/)
{
    const int index = removal.candidate;
    if (!candidateAt(index).typed) {
        throw Error("Candidate {} is not a fit of your own, so it stays.", index);
    }
    const auto text = titleOf(candidateAt(index), m_findings.variables);
    dropSearch();
    m_findings.candidates.erase(m_findings.candidates.begin() + index);
    const auto move = [=](int& place) { place = place == index ? -1 : place - (place > index); };
    move(m_choice);
    move(m_findings.recommended);
    if (auto& rival = m_findings.rival) {
        move(rival->candidate);
        rival = rival->candidate >= 0 ? rival : std::nullopt;
    }
    if (m_findings.recommended < 0) {
        recommendAfresh();
    }
    return fmt::format("Remove {:.60}", text);
}

std::string FormulaModel::apply(const ChooseFormula& choice, const Progress& /*progress*/)
{
    const auto text = choice.candidate == -1
                          ? "the recommended formula"
                          : titleOf(candidateAt(choice.candidate), m_findings.variables);
    m_choice = choice.candidate;
    return fmt::format("Choose {:.60}", text);
}

std::string FormulaModel::apply(const LeaveOutRow& row, const Progress& progress)
{
    if (!table().hasLine(row.line)) {
        throw Error("Line {} of {} holds no row with a value for {}.", row.line,
                    table().table().name, m_findings.target);
    }
    if (!m_leftOut.insert(row.line).second) {
        throw Error("Line {} is already left out.", row.line);
    }
    refitAll(progress);
    return fmt::format("Leave out line {}", row.line);
}

std::string FormulaModel::apply(const PutBackRow& row, const Progress& progress)
{
    if (m_leftOut.erase(row.line) == 0) {
        throw Error("Line {} is not left out.", row.line);
    }
    refitAll(progress);
    return fmt::format("Put back line {}", row.line);
}

std::string FormulaModel::apply(const FinishSearch& /*finish*/, const Progress& /*progress*/)
{
    if (!m_searchSeconds) {
        throw Error("No search is under way.");
    }
    finishStretch();
    return "Finish the search";
}

void FormulaModel::refitAll(const Progress& progress)
{
    dropSearch();
    m_rows.reset();
    m_splineScore.reset();
    auto& listed = m_findings.candidates;
    for (std::size_t i = 0; i < listed.size(); ++i) {
        progress.report("Refitting", static_cast<double>(i) / static_cast<double>(listed.size()));
        listed[i] = refit(listed[i], table(), m_leftOut, {{}, progress.stop});
    }
    recommendAfresh();
}

void FormulaModel::recommendAfresh()
{
    auto contenders = allIndices(static_cast<int>(m_findings.candidates.size()));
    if (m_findings.recommended >= 0) {
        std::swap(contenders.front(), contenders[m_findings.recommended]);
    }
    m_findings.rival.reset();
    recommendAmong(contenders, m_findings, table(), m_leftOut);
}

} // namespace vitrine
