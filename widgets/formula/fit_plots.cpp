#include "widgets/formula/fit_plots.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {
namespace {

constexpr std::size_t mostSlices = 12;

} // namespace

FitPlots::FitPlots()
    : m_input(named(new QComboBox, "Plotted input", "The input along the x axis.")),
      m_logX(addOption("Log x", "Rows at 0 stand to the left of a break in the axis.")),
      m_logY(addOption("Log y", "Show the target on a logarithmic axis.")),
      m_confidence(
          addOption("Confidence", "Where the true curve lies, with 95% confidence.", true)),
      m_prediction(addOption("Prediction", "Where 95% of new rows should fall.")),
      m_beyond(addOption("Beyond the data", "Follow the curves past the first and the last row.")),
      m_residuals(addOption("Residuals", "Plot how far each row lies from the curve.", true)),
      m_figure(button("Save figure…", {})), m_grid(new QGridLayout)
{
    m_grid->setContentsMargins({});
    m_grid->setSpacing(2);
    auto* options = new QGridLayout;
    for (int place = 0;
         auto* option : {m_logX, m_logY, m_confidence, m_prediction, m_residuals, m_beyond}) {
        options->addWidget(option, place % 2, place / 2);
        ++place;
    }
    options->setVerticalSpacing(0);
    options->setHorizontalSpacing(em(this));
    setLayout(flush(
        column({row({options, Cell::space(), m_input, m_figure}), {scrolling(panel(m_grid)), 1}})));
    m_input->hide();
    arrange(1);

    connect(m_logX, &QCheckBox::pressed, this, [this] { m_wantsLogX = !m_logX->isChecked(); });
    connect(m_logY, &QCheckBox::pressed, this, [this] { m_wantsLogY = !m_logY->isChecked(); });
    connect(m_input, &QComboBox::activated, this, [this] {
        m_wantsLogX.reset();
        redraw();
    });
    connect(m_figure, &QPushButton::clicked, this,
            [this] { emit figureRequested(m_panes.front().curves); });
}

QCheckBox* FitPlots::addOption(const QString& text, const QString& tooltip, bool checked)
{
    auto* option = named(new QCheckBox(text), text, tooltip);
    option->setChecked(checked);
    connect(option, &QCheckBox::clicked, this, &FitPlots::redraw);
    return option;
}

void FitPlots::setFormulas(std::shared_ptr<const FormulaSnapshot> formulas, int shown,
                           std::vector<int> overlaid)
{
    m_formulas = std::move(formulas);
    m_shown = shown;
    m_overlaid = std::move(overlaid);
    if (m_input->count() == 0 && m_formulas->rows) {
        listInputs();
    }
    redraw();
}

void FitPlots::listInputs()
{
    const auto& data = m_formulas->rows->all;
    m_input->addItem("Inputs in use", -1);
    for (const int v : data.numericVariables()) {
        m_input->addItem(qt(data.variables[v]), v);
    }
    m_input->setMaximumWidth(10 * em(this));
    m_input->setVisible(m_input->count() > 2);
}

std::vector<int> FitPlots::variablesToShow() const
{
    if (!m_formulas || !m_formulas->rows || m_formulas->rows->all.rows() == 0) {
        return {};
    }
    if (const int chosen = m_input->currentData().toInt(); chosen >= 0) {
        return {chosen};
    }
    auto variables = m_formulas->rows->all.numericVariables();
    std::vector<int> used;
    if (m_shown >= 0) {
        std::ranges::set_intersection(
            variables, m_formulas->findings.candidates[m_shown].fit.formula.outline.variables(),
            std::back_inserter(used));
    }
    const auto inputOf = m_formulas->encoding.featureInputs();
    std::erase_if(variables, [&](int v) { return inputOf[v] >= m_formulas->inputs; });
    variables = used.empty() ? variables : used;
    variables.resize(std::min(variables.size(), mostSlices));
    return variables;
}

void FitPlots::arrange(int count)
{
    while (std::ssize(m_panes) < count) {
        const auto number = m_panes.empty() ? "" : QString(" %1").arg(m_panes.size() + 1);
        auto* curves = new Plot("Fit plot" + number);
        auto* residuals = new Plot("Residual plot" + number);
        auto* layout = flush(column({{curves, 7}, {residuals, 3}}));
        layout->setSpacing(0);
        residuals->alignUnder(*curves);
        curves->setMinimumHeight(11 * em(this));
        m_panes.push_back({panel(layout), curves, residuals});
        for (auto* plot : {curves, residuals}) {
            connect(plot, &Plot::rowClicked, this, &FitPlots::rowClicked);
        }
    }
    const int across = count == 4 ? 2 : 3;
    for (int i = 0; i < std::ssize(m_panes); ++i) {
        m_grid->removeWidget(m_panes[i].whole);
        m_grid->addWidget(m_panes[i].whole, i / across, i % across);
        m_panes[i].whole->setVisible(i < count);
        m_panes[i].residuals->setVisible(m_shown >= 0 && m_residuals->isChecked());
    }
    m_figure->setEnabled(count == 1);
    m_figure->setToolTip(count == 1 ? "Save the plot for print, at a width in centimetres."
                                    : "Choose one input first, or right-click a plot.");
}

void FitPlots::redraw()
{
    const auto variables = variablesToShow();
    arrange(std::max(1, static_cast<int>(variables.size())));
    if (variables.empty()) {
        m_panes.front().residuals->hide();
        m_panes.front().curves->setContent(
            {.xLabel = {},
             .yLabel = {},
             .placeholder = m_formulas && m_formulas->rows
                                ? "No input is a number."
                                : "The table is missing or has changed.\nUse File, Locate data."});
        return;
    }
    const auto& data = m_formulas->rows->all;
    SliceOptions options{.shown = m_shown,
                         .overlaid = m_overlaid,
                         .logY = m_wantsLogY.value_or(suitsLogAxis(data.y, false)),
                         .confidence = m_confidence->isChecked(),
                         .prediction = m_prediction->isChecked(),
                         .beyond = m_beyond->isChecked()};
    bool allLogX = true;
    for (auto pane = m_panes.begin(); const int variable : variables) {
        options.logX = m_wantsLogX.value_or(suitsLogAxis(data.x.column(variable), true));
        allLogX = allLogX && options.logX;
        const Slice slice(*m_formulas, variable, options);
        auto curves = slice.curves();
        if (variables.size() > 1 && m_overlaid.empty()) {
            // Narrow plots have no room to say what is plain, though they still name the groups.
            const bool grouped = std::ranges::count(curves.series, PlotSeries::Style::Points,
                                                    &PlotSeries::style) > 1;
            for (auto& series : curves.series) {
                series.name = grouped && series.isScatter() ? series.name : QString();
            }
        }
        pane->curves->setContent(std::move(curves));
        if (m_shown >= 0) {
            pane->residuals->setContent(slice.residuals());
        }
        ++pane;
    }
    m_logX->setChecked(allLogX);
    m_logY->setChecked(options.logY);
}

} // namespace vitrine
