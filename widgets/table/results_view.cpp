#include "widgets/table/results_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {

ResultsView::ResultsView()
    : m_scores(named(plainLabel(), "Yardstick")),
      m_target(named(new QComboBox, "Shown target", "The target that the plots show.")),
      m_parity(new Plot("Predicted against actual")), m_residuals(new Plot("Residuals")),
      m_confusion(new ConfusionMatrix), m_importance(new BarChart("Input importance", "Scoring…"))
{
    auto* predict =
        button("Predict a table…", "Save a prediction for each row of a table, as CSV.");
    m_importance->setToolTip("How far the predictions move when each input is shuffled.");
    m_confusion->setToolTip({});
    setLayout(flush(column({row({{m_scores, 1}, m_target, predict}),
                            {row({{m_parity, 1}, {m_residuals, 1}, {m_confusion, 1}}), 2},
                            mutedLabel("Input importance"),
                            {m_importance, 1}})));
    m_confusion->hide();
    connect(m_target, &QComboBox::activated, this, &ResultsView::showTarget);
    connect(predict, &QPushButton::clicked, this, &ResultsView::predictionsRequested);
}

void ResultsView::setResults(TableResults results)
{
    m_results = std::move(results);
    const auto& encoding = m_results.encoding;
    const std::string key = encoding.classifies() ? "test_accuracy" : "test_r2";
    m_scores->setText(m_results.scores.empty()
                          ? "No rows are held out to test on."
                          : scoreName(key) + ' ' + scoreText(key, m_results.scores.at(key)) +
                                " · a linear model gets " +
                                scoreText(key, m_results.linearScores.at(key)));
    for (int k = m_target->count(); k < std::ssize(encoding.targets); ++k) {
        m_target->addItem(qt(encoding.targets[k].name()));
    }
    m_target->setVisible(m_target->count() > 1);
    m_parity->setVisible(!encoding.classifies());
    m_residuals->setVisible(!encoding.classifies());
    m_confusion->setVisible(encoding.classifies());
    encoding.classifies() ? showClasses() : showTarget();

    std::vector<BarChart::Bar> bars;

    bars.reserve(m_results.importance.size());
    for (const double share : m_results.importance) {
        bars.push_back({qt(encoding.inputs[bars.size()].name()),
                        share / (std::ranges::max(m_results.importance) + 1e-300),
                        percentText(share, 1)});
    }
    std::ranges::stable_sort(bars, std::greater(), &BarChart::Bar::length);
    m_importance->setBars(std::move(bars));
}

void ResultsView::showTarget()
{
    const int k = m_target->currentIndex();
    const auto& target = m_results.encoding.targets.at(k);
    const auto name = qt(target.name());
    const bool log = target.axis.logarithmic;
    PlotContent parity{.xLabel = "Actual " + name,
                       .yLabel = "Predicted",
                       .logX = log,
                       .logY = log,
                       .legend = Qt::AlignTop | Qt::AlignLeft};
    PlotContent residuals{.xLabel = "Predicted " + name,
                          .yLabel = log ? "Actual / predicted" : "Residual",
                          .logX = log,
                          .logY = log};
    for (int colour = 0; const auto* rows : {&m_results.train, &m_results.test}) {
        const auto predicted = rows->predicted.column(k);
        auto off = rows->actual.column(k);
        parity.series.push_back(
            {colour == 0 ? "Train" : "Test", off, predicted, colour, PlotSeries::Style::Points});
        std::ranges::transform(off, predicted, off.begin(),
                               [log](double a, double p) { return log ? a / p : a - p; });
        residuals.series.push_back({{}, predicted, off, colour++, PlotSeries::Style::Points});
    }
    const std::vector ends{target.range.low, target.range.high};
    parity.series.push_back({{}, ends, ends, PlotSeries::grey, PlotSeries::Style::Dashed});
    m_parity->setContent(std::move(parity));
    m_residuals->setContent(std::move(residuals));
}

void ResultsView::showClasses()
{
    const auto classes = qt(m_results.encoding.targets.front().levels);
    const auto& [actual, predicted] = m_results.test;
    Matrix counts(static_cast<int>(classes.size()), static_cast<int>(classes.size()));
    for (int r = 0; r < actual.rows; ++r) {
        if (actual(r, 0) >= 0) {
            ++counts(static_cast<int>(actual(r, 0)), static_cast<int>(predicted(r, 0)));
        }
    }
    m_confusion->setCounts(std::move(counts), classes);
}

} // namespace vitrine
