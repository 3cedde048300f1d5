#include "widgets/formula/slice.h"

#include "widgets/common/labels.h"
#include "widgets/common/numbers.h"

#include <QRegularExpression>

namespace vitrine {
namespace {

using Style = PlotSeries::Style;

constexpr int pointsOnACurve = 480;

/// The range, and this share of it more at each end.
Interval widened(Interval range, double share, bool logarithmic)
{
    if (logarithmic) {
        const double factor = std::pow(std::max(range.high / range.low, 1.1), share);
        return {range.low / factor, range.high * factor};
    }
    const double span = range.span() > 0 ? range.span() : std::max(1.0, std::abs(range.low));
    return {range.low - share * span, range.high + share * span};
}

/// Of those values that an axis can show.
Interval visibleRange(std::vector<double> values, bool logarithmic)
{
    std::erase_if(values, [=](double v) { return !std::isfinite(v) || (logarithmic && v <= 0); });
    return values.empty() ? Interval{1, 10} : rangeOf(values);
}

std::vector<int> variablesOf(const Category& category)
{
    return Expression{Expression::Kind::Sum, 0, 0, category.indicators}.variables();
}

} // namespace

QString inlineText(const Findings& findings, int candidate)
{
    static const QRegularExpression power(R"((?<![\w.])(\d[\d.]*)e([-+]\d+))");
    auto text = qt(textOf(findings.candidates[candidate], findings.variables));
    for (auto match = power.match(text); match.hasMatch(); match = power.match(text)) {
        text.replace(match.capturedStart(), match.capturedLength(),
                     match.captured(1) + "×" + powerOfTenText(match.captured(2).toInt()));
    }
    return text.replace('*', "·").replace('-', "−").remove('`');
}

Slice::Slice(const FormulaSnapshot& formulas, int variable, SliceOptions options)
    : m_formulas(formulas), m_data(formulas.rows->all), m_variable(variable),
      m_options(std::move(options))
{
    std::erase(m_options.overlaid, m_options.shown);
    auto drawn = m_options.overlaid;
    if (m_options.shown >= 0) {
        drawn.push_back(m_options.shown);
    }
    for (const int candidate : drawn) {
        std::ranges::copy(fitOf(candidate).formula.expression().variables(),
                          std::back_inserter(m_used));
    }
    findGroups();
    holdOtherInputs();
    placeRows();
}

bool Slice::uses(int variable) const
{
    return std::ranges::count(m_used, variable) > 0;
}

/// Whether a group has rows that are not left out.
bool Slice::hasRowsIn(const Expression& indicator) const
{
    for (int r = 0; r < m_data.rows(); ++r) {
        if (!m_formulas.rows->leftOut[r] && evaluate(indicator, m_data.x.row(r)).value == 1) {
            return true;
        }
    }
    return false;
}

/// Those that the formula on display has constants for, or else those of a category that is used.
void Slice::findGroups()
{
    if (m_options.shown < 0) {
        return;
    }
    Category levels;
    for (const auto& constant : fitOf(m_options.shown).formula.constants) {
        if (!constant.level.empty() && (levels.name.empty() || levels.name == constant.name)) {
            levels.name = constant.name;
            if (hasRowsIn(constant.indicator)) {
                levels.levels.push_back(constant.level);
                levels.indicators.push_back(constant.indicator);
            }
        }
    }
    const auto used = std::ranges::find_if(m_data.categories, [&](const Category& category) {
        return std::ranges::any_of(variablesOf(category), [&](int v) { return uses(v); });
    });
    if (!levels.levels.empty()) {
        m_category = std::move(levels);
    } else if (used != m_data.categories.end()) {
        m_category = *used;
    }
}

void Slice::holdOtherInputs()
{
    m_groups = m_category ? qt(m_category->levels) : QStringList{drawnRowsName(m_data.rows())};

    // Other categories are held at the levels of the first complete row.
    const auto complete = m_formulas.rows->completeIn(m_used);
    const auto sample = m_data.x.withRows(rowsToDraw(m_data.rows()));
    std::vector<double> held(m_data.x.columns);
    std::copy_n(m_data.x.row(complete.empty() ? 0 : complete.front()), held.size(), held.begin());
    for (const int v : m_data.numericVariables()) {
        auto values = sample.column(v);
        std::erase_if(values, [](double value) { return std::isnan(value); });
        held[v] = values.empty() ? 0 : median(std::move(values));
    }
    m_held = Matrix(static_cast<int>(m_groups.size()), m_data.x.columns);
    for (int g = 0; g < m_held.rows; ++g) {
        std::ranges::copy(held, m_held.row(g));
        if (!m_category) {
            continue;
        }
        const auto member = std::ranges::find_if(complete, [&](int r) {
            return evaluate(m_category->indicators[g], m_data.x.row(r)).value == 1;
        });
        for (const int v : variablesOf(*m_category)) {
            m_held(g, v) = member != complete.end() ? m_data.x(*member, v) : NAN;
        }
    }
}

int Slice::groupOf(const double* row) const
{
    if (!m_category) {
        return 0;
    }
    const auto& indicators = m_category->indicators;
    const auto found = std::ranges::find_if(indicators, [&](const Expression& indicator) {
        return evaluate(indicator, row).value == 1;
    });
    return found != indicators.end() ? static_cast<int>(found - indicators.begin()) : -1;
}

void Slice::placeRows()
{
    const auto& rows = *m_formulas.rows;
    const bool fitted = m_options.shown >= 0;
    const auto formula = fitted ? fitOf(m_options.shown).formula.expression() : number(0);
    for (const int r : rowsToDraw(m_data.rows())) {
        const double* own = m_data.x.row(r);
        RowPoint point{own[m_variable], m_data.y[r], m_data.errors.empty() ? NAN : m_data.errors[r],
                       rows.lines[r], rows.leftOut[r]};
        const int group = groupOf(own);
        point.group = std::max(0, group);
        const double onSlice = evaluate(formula, along({point.x}, point.group).row(0)).value;
        const double value = group >= 0 ? evaluate(formula, own).value : NAN;
        // Where only this input matters, a row stays put even if the formula is undefined there.
        if (onSlice != value && !(std::isnan(onSlice) && std::isnan(value))) {
            point.y += group < 0 && point.leftOut ? 0 : onSlice - value;
        }
        m_rows.push_back(point);
        m_fitted.push_back(value);
    }
}

Matrix Slice::along(const std::vector<double>& places, int group) const
{
    auto x = m_held.withRows(std::vector(places.size(), group));
    x.setColumn(m_variable, places);
    return x;
}

QString Slice::xLabel() const
{
    const auto ofGroups = m_category ? variablesOf(*m_category) : std::vector<int>();
    QStringList held;
    for (const int v : m_data.numericVariables()) {
        if (v != m_variable && uses(v) && std::ranges::count(ofGroups, v) == 0) {
            held.append(qt(m_data.variables[v]) + " = " + numberText(m_held(0, v), 3));
        }
    }
    const auto label = axisLabel(m_data.variables[m_variable], m_formulas.units[m_variable]);
    return held.isEmpty()    ? label
           : held.size() > 2 ? label + ", others at their medians"
                             : label + ", at " + held.join(", ");
}

QString Slice::nameOf(int candidate) const
{
    constexpr int longest = 36;
    const auto name = qt(fitOf(candidate).formula.name);
    if (m_options.overlaid.empty()) {
        return name.isEmpty() ? "Fit" : name;
    }
    // Part of a formula would mislead, so a long one goes by its number and size in the list.
    const auto& findings = m_formulas.findings;
    const auto text = name.isEmpty() ? inlineText(findings, candidate) : name;
    return QString("(%1) ").arg(candidate + 1) +
           (text.size() <= longest
                ? text
                : QString("Formula of size %1").arg(findings.candidates[candidate].size));
}

Interval Slice::rangeOfRows() const
{
    return visibleRange(m_data.x.column(m_variable), m_options.logX);
}

std::vector<double> Slice::grid() const
{
    const auto rows = rangeOfRows();
    auto range = m_options.beyond ? widened(rows, 0.5, m_options.logX) : rows;
    if (!m_options.logX) {
        // An input that is never negative is not followed below 0.
        range.low = rows.low >= 0 ? std::max(0.0, range.low) : range.low;
        return evenlySpaced(range, pointsOnACurve);
    }
    auto places = evenlySpaced({std::log(range.low), std::log(range.high)}, pointsOnACurve);
    std::ranges::transform(places, places.begin(), [](double x) { return std::exp(x); });
    if (std::ranges::count(m_rows, 0, &RowPoint::x) > 0) {
        places.insert(places.begin(), 0);
    }
    return places;
}

void Slice::addCurves(PlotContent& content) const
{
    const auto places = grid();
    const auto add = [&](const QString& name, int group, std::vector<double> y, int colour,
                         Style style, std::vector<double> spread = {}) {
        content.series.push_back({group == 0 ? name : QString(), places, std::move(y), colour,
                                  style, std::move(spread)});
    };
    const auto isKnown = [](const std::vector<double>& spread) {
        return std::ranges::any_of(spread, [](double s) { return std::isfinite(s); });
    };
    const auto& fit = fitOf(m_options.shown);
    for (int g = 0; g < m_held.rows; ++g) {
        const auto x = along(places, g);
        const auto bands = fit.converged ? bandsAt(fit, x) : Bands();
        const auto values = evaluate(fit.formula.expression(), x);
        add(fit.converged ? nameOf(m_options.shown) : "Failed fit", g, values, g,
            fit.converged ? Style::Bold : Style::Dashed);
        for (int colour = m_held.rows; const int other : m_options.overlaid) {
            add(nameOf(other), g, evaluate(fitOf(other).formula.expression(), x), colour++,
                Style::Line);
        }
        if (m_options.confidence && isKnown(bands.confidence)) {
            add("95% confidence", g, values, g, Style::Band, bands.confidence);
        }
        if (m_options.prediction && isKnown(bands.prediction)) {
            add("95% prediction", g, values, g, Style::FaintBand, bands.prediction);
        }
    }
}

PlotContent Slice::curves() const
{
    // Points in a colour of their own leave the colours to the formulas that are compared.
    const bool neutral = !m_category && m_options.shown >= 0;
    PlotContent content{.xLabel = xLabel(),
                        .yLabel = axisLabel(m_data.target, m_formulas.targetUnit),
                        .series = seriesOf(m_rows, m_groups, neutral ? PlotSeries::grey : 0),
                        .logX = m_options.logX,
                        .logY = m_options.logY,
                        .formal = true};
    if (m_options.shown < 0) {
        return content;
    }
    std::vector<double> heights;
    for (const auto& row : m_rows) {
        heights.insert(heights.end(), {row.y, row.y - row.error, row.y + row.error});
    }
    content.yLimits =
        widened(visibleRange(std::move(heights), m_options.logY),
                m_options.beyond || m_options.prediction ? 0.75 : 0.3, m_options.logY);
    addCurves(content);
    if (const auto [low, high] = rangeOfRows(); m_options.beyond) {
        content.marks = {{low, "The rows start here"}, {high, "The rows end here"}};
    }
    return content;
}

PlotContent Slice::residuals() const
{
    const auto& weighting = fitOf(m_options.shown).weighting;
    const bool relative = std::isfinite(weighting.knee);
    auto rows = m_rows;
    for (int i = 0; const int r : rowsToDraw(m_data.rows())) {
        const double scale = std::sqrt(weighting.varianceAt(m_fitted[i]));
        rows[i].y = (m_data.y[r] - m_fitted[i]) / scale;
        rows[i++].error /= scale;
    }
    PlotContent content{
        .xLabel = axisLabel(m_data.variables[m_variable], m_formulas.units[m_variable]),
        .yLabel = relative ? "Relative\nresidual" : axisLabel("Residual", m_formulas.targetUnit),
        .series = seriesOf(rows, m_groups, !m_category ? PlotSeries::grey : 0),
        .logX = m_options.logX,
        .formal = true};
    for (auto& series : content.series) {
        series.name.clear();
    }
    const auto places = grid();
    content.series.push_back({{}, places, std::vector<double>(places.size()), 0, Style::Faint});
    return content;
}

} // namespace vitrine
