#include "app/presenters/presenters.h"
#include "app/window/file_dialogs.h"
#include "app/window/live_query.h"
#include "core/base/name_table.h"
#include "core/exports/code_export.h"
#include "core/formula_model/formula_facet.h"
#include "core/kan/kan_model.h"
#include "core/kan_model/commands.h"
#include "core/table_data/table_spellings.h"
#include "core/table_models/predictions.h"
#include "widgets/common/labels.h"
#include "widgets/formula/formula_view.h"
#include "widgets/table/results_view.h"
#include "widgets/table/what_if_panel.h"

#include <QApplication>
#include <QClipboard>

namespace vitrine {
namespace {

const NameTable<Language> extensions{{Language::Text, "txt"},
                                     {Language::Python, "py"},
                                     {Language::C, "c"},
                                     {Language::Latex, "tex"}};

ModelFormula formulaOf(const Run& run)
{
    return formulaOf(run.facet<KanModel>().network(), run.facet<TablePredictor>().encoding());
}

void predictInto(RunPage& page, const QString& table, const QString& output)
{
    const auto write = [source = table.toStdString(),
                        path = output.toStdString()](const Run& run, const Progress& progress) {
        run.requireApartFromData(path);
        requireApartFrom({source}, path);
        const auto predictions = predictFor(run.facet<TablePredictor>(), {source}, progress);
        writeFile(path, predictions.csv);
        return predictions.notes;
    };
    page.document().ask(&page, write, [&page, output](const std::vector<std::string>& notes) {
        page.messages().showNotice(("Saved " + output + ". " + qt(notes).join(' ')).trimmed());
    });
}

void addResults(RunPage& page)
{
    auto* view = new ResultsView;
    page.addView("Results", view,
                 "How well it predicts rows that it never saw, and which inputs it leans on.");
    const auto* query = LiveQuery::watch(
        view, page.document(),
        [](const Run& run) { return resultsOf(run.facet<TablePredictor>()); },
        [view](const TableResults& results) { view->setResults(results); });
    showFailures(query, page);
    QObject::connect(view, &ResultsView::predictionsRequested, &page,
                     [&page] { askToPredict(page); });
}

void addFormula(RunPage& page)
{
    auto* view = new FormulaView;
    auto& document = page.document();
    page.addView("Formula", view, "The network as a formula, in your own names and units.");
    auto* query = LiveQuery::create(
        view, document,
        [view] {
            return [digits = view->digits()](const Run& run) {
                const auto formula = formulaOf(run);
                return std::pair(formula, run.facet<KanModel>().hasData()
                                              ? roundedScores(formula, digits,
                                                              run.facet<TablePredictor>().data())
                                              : Scores());
            };
        },
        [view](const auto& scored) { view->setFormula(scored.first, scored.second); });
    QObject::connect(query, &LiveQuery::failed, view, &FormulaView::setProblem);
    QObject::connect(view, &FormulaView::digitsChanged, query, &LiveQuery::refresh);
    QObject::connect(view, &FormulaView::simplifyRequested, view, [&document] {
        document.pause();
        document.edit({Prune(), SnapAll(), Simplify()}, document.edition());
    });

    const auto withText = [view, &document](Language language,
                                            const std::function<void(const std::string&)>& then) {
        const auto write = [language, digits = view->digits()](const Run& run) {
            return language == Language::Python || language == Language::C
                       ? exportCode(run.facet<KanModel>().network(),
                                    run.facet<TablePredictor>().encoding(), language,
                                    tableSpellings())
                       : formulaOf(run).printed(language, digits) + '\n';
        };
        document.ask(view, write, then);
    };
    QObject::connect(view, &FormulaView::copyRequested, view, [withText, &page](Language language) {
        withText(language, [&page](const std::string& text) {
            QApplication::clipboard()->setText(qt(text));
            page.messages().showNotice("Copied.");
        });
    });
    QObject::connect(view, &FormulaView::saveRequested, view, [withText, &page](Language language) {
        const auto extension = qt(extensions.nameOf(language));
        withText(language, [&page, extension](const std::string& text) {
            exportFile(page.messages(), "formula." + extension, "Source (*." + extension + ")",
                       [text](const std::string& path) { writeFile(path, text); });
        });
    });
}

void addWhatIf(RunPage& page, const Encoding& encoding)
{
    using NodeValues = std::vector<std::vector<double>>;
    auto* panel = new WhatIfPanel(encoding.inputs);
    page.addInspector("What if", panel);
    auto* query = LiveQuery::create(
        panel, page.document(),
        [panel] {
            return [values = panel->values()](const Run& run) {
                std::pair result(whatIf(run.facet<TablePredictor>(), values), NodeValues());
                if (const auto* kan = run.find<KanModel>()) {
                    for (auto& column : kan->network().activations(result.first.features)) {
                        result.second.push_back(std::move(column.values));
                    }
                }
                return result;
            };
        },
        [panel, &page](const std::pair<WhatIf, NodeValues>& result) {
            panel->setPrediction(result.first);
            emit page.nodeValuesChanged(result.second);
        });
    QObject::connect(panel, &WhatIfPanel::valuesChanged, query, &LiveQuery::refresh);
    QObject::connect(query, &LiveQuery::hidden, &page,
                     [&page] { emit page.nodeValuesChanged({}); });
}

} // namespace

void askToPredict(RunPage& page)
{
    askWhatToOpen(&page, "Choose the table to predict", "All files (*)",
                  [&page](const QString& table) {
                      askWhereToSave(&page, "Save the predictions", "predictions.csv",
                                     "CSV table (*.csv)", [&page, table](const QString& output) {
                                         predictInto(page, table, output);
                                     });
                  });
}

void presentTable(RunPage& page)
{
    struct Description {
        Encoding encoding;
        bool isKan;
        bool isFormula;
    };
    const auto describe = [](const TablePredictor& predictor) {
        return Description{predictor.encoding(),
                           dynamic_cast<const KanModel*>(&predictor) != nullptr,
                           dynamic_cast<const FormulaFacet*>(&predictor) != nullptr};
    };
    withFacet<TablePredictor>(page, describe, [&page](const Description& model) {
        if (model.isFormula) {
            return; // its constants have seen the test rows
        }
        addResults(page);
        if (model.isKan) {
            addFormula(page);
        }
        addWhatIf(page, model.encoding);
    });
}

} // namespace vitrine
