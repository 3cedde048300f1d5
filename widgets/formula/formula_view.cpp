#include "widgets/formula/formula_view.h"

#include "core/base/name_table.h"
#include "core/formula/tidy.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QComboBox>

namespace vitrine {

FormulaView::FormulaView()
    : m_canvas(new FormulaCanvas("Formula")), m_status(named(plainLabel(), "Formula status")),
      m_simplify(
          button("Prune and snap",
                 "Remove what hardly matters, turn every spline into a function, and simplify.")),
      m_digits(named(new QSpinBox, "Digits",
                     "How many significant digits text and LaTeX keep. Code keeps all."))
{
    m_digits->setRange(1, 17);
    m_digits->setValue(4);
    auto* language = named(new QComboBox, "Language",
                           "Python and C need no libraries, and keep splines as they are.");
    const NameTable<Language> titles{{Language::Text, "Text"},
                                     {Language::Python, "Python"},
                                     {Language::C, "C"},
                                     {Language::Latex, "LaTeX"}};
    language->addItems(qt(titles.names()));
    auto* copy = button("Copy", "Put it on the clipboard.");
    auto* save = button("Save…", "Write it to a file.");
    setLayout(flush(
        column({{m_canvas, 1},
                row({{m_status, 1}, m_simplify}),
                row({new QLabel("Digits"), m_digits, Cell::space(), language, copy, save})})));

    const auto chosen = [=] { return titles.at(language->currentText().toStdString()); };
    connect(m_digits, &QSpinBox::valueChanged, this, &FormulaView::digitsChanged);
    connect(m_simplify, &QPushButton::clicked, this, &FormulaView::simplifyRequested);
    connect(copy, &QPushButton::clicked, this, [this, chosen] { emit copyRequested(chosen()); });
    connect(save, &QPushButton::clicked, this, [this, chosen] { emit saveRequested(chosen()); });
}

void FormulaView::setFormula(const ModelFormula& formula, const Scores& roundedScores)
{
    std::vector<FormulaCanvas::Equation> equations;

    equations.reserve(formula.outputs.size());
    for (std::size_t k = 0; k < formula.outputs.size(); ++k) {
        equations.push_back({qt(formula.outputs[k]),
                             notationOf(rounded(formula.expressions[k], digits()), digits())});
    }
    m_canvas->setEquations(std::move(equations), qt(formula.variables),
                           qt(formula.printed(Language::Text, digits())));
    m_simplify->setVisible(formula.splines > 0);
    m_status->setText(formula.splines > 0
                          ? QString("%1 edges are still splines.").arg(formula.splines)
                      : roundedScores.empty() ? ""
                                              : "As shown: " + scoresText(roundedScores, " · "));
}

void FormulaView::setProblem(const QString& text)
{
    m_canvas->setPlaceholder(text);
    m_status->clear();
    m_simplify->show();
}

} // namespace vitrine
