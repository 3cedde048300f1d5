#include "app/presenters/presenters.h"
#include "app/window/figure_dialog.h"
#include "app/window/file_dialogs.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/formula/candidate_list.h"
#include "widgets/formula/fit_form.h"
#include "widgets/formula/fit_plots.h"
#include "widgets/formula/fit_report.h"
#include "widgets/formula/search_panel.h"

#include <QApplication>
#include <QClipboard>

#include <deque>

namespace vitrine {
namespace {

class FormulaPresenter : public QObject {
public:
    explicit FormulaPresenter(RunPage& page)
        : m_page(page), m_document(page.document()), m_controls(named(new QTabWidget, "Controls")),
          m_form(new FitForm), m_search(new SearchPanel), m_plots(new FitPlots),
          m_list(new CandidateList), m_report(new FitReport)
    {
        setParent(m_controls);
        m_controls->setDocumentMode(true);
        m_controls->addTab(scrolling(m_form), "Fit a curve");
        m_controls->addTab(scrolling(m_search), "Search");
        page.replacePanels(m_controls, m_list);
        page.addView("Curve", m_plots, "Click a point to leave its row out, or to put it back.");
        page.addInspector("Formula", m_report);
        const auto* query = LiveQuery::watch(
            m_controls, m_document,
            [](const Run& run) {
                return std::make_shared<const FormulaSnapshot>(
                    run.facet<FormulaFacet>().formulas());
            },
            [this](const auto& formulas) { receive(formulas); });
        showFailures(query, page);
        connectSearch();
        connectEdits();
        connectExports();
    }

private:
    int shown() const { return m_list->currentRow(); }

    void connectSearch()
    {
        const auto showRun = [this] {
            const auto& run = *m_document.snapshot();
            m_search->setSettings(Settings(*run.settingSpecs, run.spec.settings));
            m_search->setRunning(m_document.isQueued());
            if (m_document.isQueued() && !m_wasQueued) {
                m_controls->setCurrentIndex(1);
            }
            m_wasQueued = m_document.isQueued();
        };
        connect(&m_document, &RunDocument::changed, this, showRun);
        showRun();
        connect(m_search, &SearchPanel::settingChangeRequested, this,
                [this](const std::string& key, const std::string& value) {
                    m_document.changeSettings({{key, value}});
                });
        connect(m_search, &SearchPanel::searchRequested, this, [this] {
            m_page.messages().clear();
            m_search->setRunning(true);
            m_document.toggleTraining();
        });
        connect(m_search, &SearchPanel::stopRequested, this, [this] {
            m_document.pause();
            m_document.ask(
                this,
                [](const Run& run) { return run.facet<FormulaFacet>().formulas().isSearching; },
                [this](bool unfinished) {
                    if (unfinished) {
                        send(FinishSearch());
                    }
                });
        });
    }

    void connectEdits()
    {
        connect(m_list, &CandidateList::changed, this, &FormulaPresenter::showCandidate);
        connect(m_form, &FitForm::fitRequested, this, [this](const FitFormula& fit) {
            m_list->forgetPick();
            send(fit);
        });
        connect(m_form, &FitForm::problemFound, &m_page.messages(), &MessageBar::showError);
        connect(m_report, &FitReport::removalRequested, this,
                [this] { m_document.edit({RemoveFit{shown()}}, m_edition); });
        connect(m_plots, &FitPlots::rowClicked, this, [this](int line) {
            const auto& rows = *m_formulas->rows;
            const bool isOut =
                rows.leftOut[std::ranges::find(rows.lines, line) - rows.lines.begin()];
            send(isOut ? Command(PutBackRow{line}) : Command(LeaveOutRow{line}));
        });
    }

    void connectExports()
    {
        connect(m_plots, &FitPlots::figureRequested, this,
                [this](Plot* plot) { askToSaveFigure(*plot, m_page.messages()); });
        connect(m_report, &FitReport::copyRequested, this, [this](FormulaFormat format) {
            try {
                QApplication::clipboard()->setText(qt(exported(*m_formulas, shown(), format)));
                m_page.messages().showNotice("Copied.");
            } catch (const Error& error) {
                m_page.messages().showError(error.what());
            }
        });
        connect(m_report, &FitReport::saveRequested, this,
                [this](FormulaFormat format, const QString& name) {
                    exportFile(
                        m_page.messages(), name, "Text (*." + name.section('.', 1) + ")",
                        [formulas = m_formulas, candidate = shown(), format](const auto& path) {
                            writeFile(path, exported(*formulas, candidate, format));
                        });
                });
        connect(m_report, &FitReport::predictionsRequested, this, [this] { askToPredict(m_page); });
        connect(m_report, &FitReport::kanRequested, this, [this] {
            m_document.ask(
                this, [c = shown()](const Run& run) { return run.facet<FormulaFacet>().asKan(c); },
                [this](const KanRecipe& recipe) {
                    emit m_page.runRequested(recipe.spec, recipe.command,
                                             "KAN of " + qt(m_document.snapshot()->dataTitle));
                });
        });
    }

    void receive(std::shared_ptr<const FormulaSnapshot> formulas)
    {
        if (!m_formulas && formulas->findings.seconds > 0) {
            m_controls->setCurrentIndex(1);
        } else if (!m_formulas && formulas->findings.candidates.empty()) {
            m_form->setFocus();
        }
        m_formulas = std::move(formulas);
        m_edition = m_document.edition();
        m_form->setFormulas(*m_formulas);
        m_search->setFormulas(*m_formulas);
        m_list->setFindings(m_formulas->findings, m_formulas->chosen);
        m_list->setVisible(m_formulas->findings.candidates.size() > 1 || m_formulas->isSearching);
        showCandidate();
    }

    void showCandidate()
    {
        m_plots->setFormulas(m_formulas, shown(), m_list->ticked());
        m_report->setCandidate(*m_formulas, shown());
        refillForm();
        passOnPick();
    }

    /// Only as another fit comes on display, so that what is being typed stays.
    void refillForm()
    {
        const auto& findings = m_formulas->findings;
        const auto key = shown() < 0 ? "" : keyOf(findings.candidates[shown()], findings.variables);
        if (std::exchange(m_shownKey, key) != key && m_formulas->requests.contains(key)) {
            m_form->setRequest(m_formulas->requests.at(key));
        }
    }

    /// The run predicts with the formula on display. It is told once the list holds still.
    void passOnPick()
    {
        if (!m_list->hasPick() || m_formulas->isSearching || !m_unsent.empty() ||
            m_edition != m_document.edition()) {
            return;
        }
        if (shown() == m_formulas->chosen) {
            m_list->forgetPick();
        } else {
            send(ChooseFormula{shown()});
        }
    }

    /// Each edit waits for the one before, so that none is refused for coming too soon after it.
    void send(const Command& command)
    {
        m_unsent.push_back(command);
        if (m_unsent.size() == 1) {
            sendNext();
        }
    }

    void sendNext()
    {
        m_document.apply(m_unsent.front());
        const auto goOn = [this](const auto& /*outcome*/) {
            m_unsent.pop_front();
            if (!m_unsent.empty()) {
                sendNext();
            }
        };
        m_document.ask(this, std::mem_fn(&Run::revision), goOn, goOn);
    }

    RunPage& m_page;
    RunDocument& m_document;
    QTabWidget* m_controls;
    FitForm* m_form;
    SearchPanel* m_search;
    FitPlots* m_plots;
    CandidateList* m_list;
    FitReport* m_report;
    std::shared_ptr<const FormulaSnapshot> m_formulas;
    Edition m_edition; ///< of m_formulas
    std::string m_shownKey;
    std::deque<Command> m_unsent;
    bool m_wasQueued = false;
};

} // namespace

void presentFormula(RunPage& page)
{
    withFacet<FormulaFacet>(
        page, [](const FormulaFacet&) { return true; },
        [&page](bool) { new FormulaPresenter(page); });
}

} // namespace vitrine
