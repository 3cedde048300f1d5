#include "widgets/images/drawing_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {

DrawingView::DrawingView(ImageFacts facts)
    : m_facts(std::move(facts)), m_pad(new DrawingPad),
      m_verdict(named(headingLabel({}, 1.25), "Verdict")),
      m_bars(new BarChart("Probabilities", "The model's guesses appear here."))
{
    auto* clear = button("Clear", "Wipe the pad.");
    setLayout(column({mutedLabel("Draw with the mouse, and the model reads it as you go."),
                      {m_pad, 1},
                      row({{m_verdict, 1}, clear}),
                      {m_bars, 1}}));
    connect(clear, &QPushButton::clicked, m_pad, &DrawingPad::clear);
    connect(m_pad, &DrawingPad::drawingChanged, this, &DrawingView::drawingChanged);
}

void DrawingView::setProbabilities(const std::vector<double>& probabilities)
{
    std::vector<BarChart::Bar> bars;

    bars.reserve(probabilities.size());
    for (const double p : probabilities) {
        bars.push_back({qt(m_facts.classes[bars.size()]), p, percentText(p, 1)});
    }
    std::ranges::stable_sort(bars, std::greater(), &BarChart::Bar::length);
    m_verdict->setText(bars.empty() ? "" : "Read as " + bars.front().label);
    m_bars->setBars(std::move(bars));
}

} // namespace vitrine
