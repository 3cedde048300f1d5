#include "widgets/formula/discovery_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QLineEdit>

namespace vitrine {
namespace {

constexpr int shownDigits = 5;
/// An exact formula has no error, and a log axis has no zero.
constexpr double leastPlottedError = 1e-24;

QString figure(double value, int digits)
{
    return QString::number(value, 'g', digits);
}

} // namespace

DiscoveryView::DiscoveryView(const std::vector<Builtin>& functions)
    : m_seconds(named(new QSpinBox, "Time limit",
                      "The search stops by itself sooner if it finds an exact fit.")),
      m_search(button("Search", "Start again with these limits.")),
      m_stop(button("Stop", "Keep the best so far.")),
      m_open(
          button("Open as a KAN",
                 "Open the selected formula as a run, to see its curves, edit it and export it.")),
      m_progress(new QProgressBar), m_verdict(named(plainLabel(), "Verdict")),
      m_notes(mutedLabel()), m_formula(new FormulaCanvas("Selected formula")),
      m_list(new ListTable("Candidates", {"", "Size", "Validation error", "Formula"}, 3)),
      m_constants(new ListTable("Constants", {"Constant", "Value", "If left free", "± error"})),
      m_plot(new Plot("Error against complexity"))
{
    m_open->setIcon(accentIcon("network"));
    auto* results = column({{m_formula, 2},
                            row({{m_verdict, 1}, m_open}),
                            {m_list, 3},
                            {row({{m_plot, 1}, {m_constants, 1}}), 3}});
    setLayout(row({limitsPanel(functions), {results, 1}}));

    connect(m_list, &ListTable::currentRowChanged, this, [this] {
        m_picked = current() != nullptr ? std::optional(current()->expression) : std::nullopt;
        showCurrent();
    });
    connect(m_plot, &Plot::pointClicked, this, [this](int series, int point) {
        if (series == 0) {
            m_list->setCurrentRow(point);
        }
    });
    connect(m_search, &QPushButton::clicked, this, [this] {
        m_picked.reset();
        emit searchRequested();
    });
    connect(m_stop, &QPushButton::clicked, this, &DiscoveryView::stopRequested);
    connect(m_open, &QPushButton::clicked, this,
            [this] { emit runRequested(current()->expression); });
    showCurrent();
}

QWidget* DiscoveryView::limitsPanel(const std::vector<Builtin>& functions)
{
    m_seconds->setRange(1, 36000);
    m_seconds->setValue(10);
    m_seconds->setSuffix(" s");
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(em(this) / 2);
    auto* boxes = new QGridLayout;
    for (const auto function : functions) {
        const auto name = qt(std::string(nameOf(function)));
        const int place = static_cast<int>(m_functions.size());
        m_functions.push_back(named(new QCheckBox(name), name, "Whether the search may use it."));
        m_functions.back()->setChecked(true);
        boxes->addWidget(m_functions.back(), place / 3, place % 3);
    }
    auto* typed = named(new QLineEdit, "My formula",
                        "Names that are not columns are constants to fit. Press Enter.");
    typed->setPlaceholderText("a*b*p/(1+a*p)");
    connect(typed, &QLineEdit::returnPressed, this,
            [this, typed] { emit formulaTyped(typed->text().toStdString()); });

    auto* side = scrolling(panel(flush(column(
        {headingLabel("Find a formula", 1.25),
         mutedLabel("It always tries sums, products and powers, and the functions ticked here."),
         boxes, row({new QLabel("Time limit"), {m_seconds, 1}}), row({m_search, m_stop}),
         m_progress, headingLabel("Fit my formula"), typed, headingLabel("Notes"), m_notes,
         Cell::space()}))));
    side->setFixedWidth(17 * em(this));
    return side;
}

std::vector<std::string> DiscoveryView::functions() const
{
    std::vector<std::string> names{"none"};
    for (const auto* box : m_functions) {
        if (box->isChecked()) {
            names.push_back(box->objectName().toStdString());
        }
    }
    return names;
}

void DiscoveryView::setSearching(const QString& status)
{
    m_verdict->setText(status);
    m_stop->setEnabled(true);
    m_progress->setValue(0);
}

void DiscoveryView::setStopped()
{
    m_stop->setEnabled(false);
    m_progress->setValue(m_progress->maximum());
}

void DiscoveryView::setFindings(Findings findings, double progress)
{
    m_findings = std::move(findings);
    m_progress->setValue(qRound(100 * progress));
    m_verdict->setText(m_findings.finished ? qt(m_findings.verdict) + " The search took " +
                                                 durationText(m_findings.seconds) + "."
                                           : "Searching; the star marks the best so far.");
    m_notes->setText(qt(m_findings.notes).join("\n\n"));
    if (m_findings.finished) {
        setStopped();
    }
    showList();
    showCurrent();
}

void DiscoveryView::selectTyped()
{
    const auto& all = m_findings.candidates;
    m_list->setCurrentRow(
        static_cast<int>(std::ranges::max_element(all, {}, &Candidate::typed) - all.begin()));
}

const Candidate* DiscoveryView::current() const
{
    const int row = m_list->currentRow();
    return row >= 0 && row < std::ssize(m_findings.candidates) ? &m_findings.candidates[row]
                                                               : nullptr;
}

void DiscoveryView::showList()
{
    const auto names = quotedNames(m_findings.variables);
    QList<QStringList> rows;
    int selected = m_findings.recommended;
    for (const auto& candidate : m_findings.candidates) {
        const int row = static_cast<int>(rows.size());
        selected = candidate.expression == m_picked ? row : selected;
        rows.append({QString(row == m_findings.recommended ? "★ " : "") +
                         (candidate.typed > 0 ? "yours" : ""),
                     QString::number(candidate.complexity), figure(candidate.validationError, 3),
                     qt(printed(candidate.expression, Language::Text, names, shownDigits))});
    }
    const auto picked = m_picked;
    m_list->setRows(rows);
    m_list->setCurrentRow(selected);
    m_picked = picked;
}

void DiscoveryView::showCurrent()
{
    const auto* candidate = current();
    m_open->setEnabled(candidate != nullptr);
    showPlot();
    if (candidate == nullptr) {
        m_formula->setPlaceholder("The best formula appears here.");
        return;
    }
    m_formula->setEquations(
        {{qt(m_findings.target), notationOf(candidate->expression, shownDigits)}},
        qt(m_findings.variables), m_list->currentItem()->text(3));
    QList<QStringList> rows;
    for (const auto& [name, value, error, freeValue] : candidate->constants) {
        rows.append(
            {qt(name), figure(value, 6), freeValue ? figure(*freeValue, 6) : "", figure(error, 2)});
    }
    for (const auto& [key, value] : candidate->scores) {
        rows.append({scoreName(key), scoreText(key, value), "", ""});
    }
    m_constants->setRows(rows);
}

void DiscoveryView::showPlot()
{
    using enum PlotSeries::Style;
    PlotContent content{.xLabel = "Size of the formula",
                        .yLabel = "Validation error",
                        .logY = true,
                        .placeholder = "No candidates yet."};
    PlotSeries all{"Candidates", {}, {}, 0, Points};
    for (const auto& candidate : m_findings.candidates) {
        all.x.push_back(candidate.complexity);
        all.y.push_back(std::max(leastPlottedError, candidate.validationError));
    }
    if (current() != nullptr) {
        const int row = m_list->currentRow();
        content.series = {
            all, {{}, all.x, all.y, 0, Faint}, {"Selected", {all.x[row]}, {all.y[row]}, 1, Points}};
        if (m_findings.splines) {
            content.series.push_back({"Spline model",
                                      {all.x.front(), all.x.back()},
                                      std::vector(2, m_findings.splines->validationError),
                                      2,
                                      Dashed});
        }
    }
    m_plot->setContent(std::move(content));
}

} // namespace vitrine
