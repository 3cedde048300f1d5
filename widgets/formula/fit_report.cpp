#include "widgets/formula/fit_report.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/numbers.h"
#include "widgets/common/theme.h"

#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>

namespace vitrine {
namespace {

struct Export {
    const char* title;
    FormulaFormat format;
    const char* fileName;
};

constexpr std::array exports{
    Export{"Text with numbers", FormulaFormat::Text, "formula.txt"},
    Export{"Text with names", FormulaFormat::TextWithNames, "formula.txt"},
    Export{"LaTeX with numbers", FormulaFormat::Latex, "formula.tex"},
    Export{"LaTeX with names", FormulaFormat::LatexWithNames, "formula.tex"},
    Export{"Spreadsheet formula", FormulaFormat::Spreadsheet, "formula.tsv"},
    Export{"Python", FormulaFormat::Python, "formula.py"},
    Export{"C", FormulaFormat::C, "formula.c"},
    Export{"Constants as text", FormulaFormat::ConstantsText, "constants.txt"},
    Export{"Constants as LaTeX", FormulaFormat::ConstantsLatex, "constants.tex"},
    Export{"Constants as cells", FormulaFormat::ConstantsCells, "constants.tsv"},
};

/// Down to the second digit of its error.
QString measuredText(double value, double error)
{
    const double digits =
        std::floor(std::log10(std::abs(value))) - std::floor(std::log10(error)) + 2;
    return digits < 8 ? numberText(value, static_cast<int>(std::max(2.0, digits)), true)
                      : numberText(value, 7);
}

QStringList rowOf(const Fit& fit, int k)
{
    const auto& constant = fit.formula.constants[k];
    const auto label = qt(constant.label());
    const double error = fit.standardError(k);
    if (std::ranges::count(fit.undetermined, k) > 0) {
        return {label, "", "", "not determined"};
    }
    if (!std::isfinite(error)) {
        return {label, numberText(constant.value, 6), "", constant.fixed ? "fixed" : "unknown"};
    }
    const auto [low, high] = fit.interval(k);
    return {label, measuredText(constant.value, error), numberText(error, 2, true),
            measuredText(low, error) + " to " + measuredText(high, error)};
}

/// Shows all its rows, or nothing if it has none.
void fill(ListTable& table, const QList<QStringList>& rows)
{
    table.setRows(rows);
    table.setVisible(!rows.isEmpty());
    table.header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table.setFixedHeight(table.header()->sizeHint().height() + 2 * table.frameWidth() +
                         static_cast<int>(rows.size()) * std::max(0, table.sizeHintForRow(0)) +
                         table.horizontalScrollBar()->sizeHint().height());
}

} // namespace

FitReport::FitReport()
    : m_name(named(headingLabel({}, 1.25), "Formula name")),
      m_formula(new FormulaCanvas("Selected formula")), m_verdict(named(plainLabel(), "Verdict")),
      m_constants(new ListTable("Constants", {"Constant", "Value", "± error", "95% interval"})),
      m_loss(named(plainLabel(), "Loss")), m_statistics(new ListTable("Statistics", {"Fit", ""})),
      m_correlations(new ListTable("Correlations", {"Correlation"})),
      m_snapped(new ListTable("Snapped numbers", {"Snapped", "To", "If left free"})),
      m_remove(button("Remove", "Take this fit of yours off the list."))
{
    m_formula->growToFit();
    m_verdict->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (auto* table : {m_constants, m_statistics, m_correlations, m_snapped}) {
        table->setSelectionMode(QAbstractItemView::NoSelection);
        table->setFrameShape(QFrame::NoFrame);
        table->hide();
    }
    auto* open = button("Open as a KAN", "Open it as a network, to see its curves and edit them.");
    open->setIcon(accentIcon("network"));
    auto* predict =
        button("Predict a table…", "Save a prediction for each row of a table, as CSV.");
    auto* actions = column({exportControls(), row({{open, 1}, predict, m_remove})});
    actions->setContentsMargins(em(this) / 2, 0, em(this) / 2, em(this) / 2);
    m_actions = panel(actions);
    auto* facts = column({m_name, m_formula, m_verdict, m_constants, m_loss, m_statistics,
                          m_snapped, m_correlations, Cell::space()});
    setLayout(flush(column({{scrolling(panel(facts)), 1}, m_actions})));
    connect(open, &QPushButton::clicked, this, &FitReport::kanRequested);
    connect(predict, &QPushButton::clicked, this, &FitReport::predictionsRequested);
    connect(m_remove, &QPushButton::clicked, this, &FitReport::removalRequested);
}

QLayout* FitReport::exportControls()
{
    auto* format = named(new QComboBox, "Format", "What to copy or save.");
    for (const auto& choice : exports) {
        format->addItem(choice.title);
    }
    auto* copy = button("Copy", "Put it on the clipboard.");
    auto* save = button("Save…", "Write it to a file.");
    connect(copy, &QPushButton::clicked, this,
            [this, format] { emit copyRequested(exports.at(format->currentIndex()).format); });
    connect(save, &QPushButton::clicked, this, [this, format] {
        const auto& choice = exports.at(format->currentIndex());
        emit saveRequested(choice.format, choice.fileName);
    });
    return row({{format, 1}, copy, save});
}

void FitReport::setCandidate(const FormulaSnapshot& formulas, int candidate)
{
    const auto& findings = formulas.findings;
    m_actions->setEnabled(candidate >= 0);
    if (candidate < 0) {
        m_name->setText("No formula yet");
        m_formula->setPlaceholder(formulas.isSearching ? "Searching…"
                                                       : "Pick a curve and press Fit, or search.");
        m_verdict->clear();
        m_loss->clear();
        for (auto* table : {m_constants, m_statistics, m_correlations, m_snapped}) {
            fill(*table, {});
        }
        return;
    }
    const auto& shown = findings.candidates[candidate];
    const auto name = qt(shown.fit.formula.name);
    const bool starred = candidate == findings.recommended && findings.candidates.size() > 1;
    m_name->setText((!name.isEmpty() ? name
                     : shown.typed   ? "Your formula"
                                     : QString("Formula %1").arg(candidate + 1)) +
                    (!starred               ? ""
                     : formulas.isSearching ? " · best so far"
                                            : " · recommended"));
    m_verdict->setForegroundRole(shown.fit.converged ? QPalette::WindowText : QPalette::BrightText);
    m_verdict->setText(qt(verdictOn(findings, candidate, formulas.splineError)));
    m_remove->setEnabled(shown.typed);
    showFormula(findings, candidate);
    showNumbers(shown);
}

void FitReport::showFormula(const Findings& findings, int candidate)
{
    const auto& shown = findings.candidates[candidate];
    const auto& formula = shown.fit.formula;
    const int variables = static_cast<int>(findings.variables.size());
    std::vector<FormulaCanvas::Equation> equations{
        {qt(findings.target), formula.notationWithNames(variables)}};
    const bool isKnown = shown.fit.converged && shown.fit.undetermined.empty();
    if (isKnown && !formula.constants.empty()) {
        equations.push_back(
            {qt(findings.target), formula.notationWithNumbers(variables, shown.digits)});
    }
    m_formula->setEquations(std::move(equations), qt(symbolsOf(formula, findings.variables)),
                            qt(isKnown ? textOf(shown, findings.variables)
                                       : textWithNames(formula, findings.variables)));
}

void FitReport::showNumbers(const Candidate& candidate)
{
    const auto& fit = candidate.fit;
    QList<QStringList> constants;
    for (int k = 0; k < std::ssize(fit.formula.constants); ++k) {
        constants.append(fit.converged ? rowOf(fit, k)
                                       : QStringList{qt(fit.formula.constants[k].label()), "", "",
                                                     "the fit failed"});
    }
    fill(*m_constants, constants);

    // The first is the loss, whose name can be too long for a cell.
    const auto all = statisticsOf(fit);
    m_loss->setText(qt(all.front().first + ": " + all.front().second + '.'));
    QList<QStringList> statistics;
    for (const auto& [label, value] : std::span(all).subspan(1)) {
        statistics.append({qt(label), qt(value).replace('-', "−")});
    }
    fill(*m_statistics, statistics);

    QList<QStringList> snapped;
    for (const auto& [name, value, freeValue, error] : candidate.snapped) {
        snapped.append({qt(name), numberText(value, 6),
                        measuredText(freeValue, error) + " ± " + numberText(error, 2)});
    }
    fill(*m_snapped, snapped);

    auto known = fit.formula.freeConstants();
    std::erase_if(known, [&](int k) { return !std::isfinite(fit.standardError(k)); });
    QStringList headers{"Correlation"};
    QList<QStringList> correlations;
    for (std::size_t r = 1; r < known.size(); ++r) {
        headers.append(qt(fit.formula.constants[known[r - 1]].label()));
        QStringList cells(static_cast<qsizetype>(known.size()));
        cells[0] = qt(fit.formula.constants[known[r]].label());
        for (std::size_t c = 0; c < r; ++c) {
            cells[static_cast<qsizetype>(c) + 1] =
                QString::number(fit.correlation(known[r], known[c]), 'f', 2).replace('-', "−");
        }
        correlations.append(cells);
    }
    m_correlations->setHeaders(headers);
    fill(*m_correlations, correlations);
}

} // namespace vitrine
