#pragma once

#include "app/window/run_document.h"
#include "widgets/common/message_bar.h"
#include "widgets/run/metric_plots.h"
#include "widgets/run/setup_panel.h"

#include <QSplitter>
#include <QTabWidget>

namespace vitrine {

/// A run in a tab: setup on the left, views of the model in the centre with the plots below them,
/// and inspectors on the right. Presenters fill it with the views that suit the model.
class RunPage : public QWidget {
    Q_OBJECT
public:
    explicit RunPage(std::unique_ptr<RunDocument> document);
    ~RunPage() override;

    RunDocument& document() const { return *m_document; }
    MessageBar& messages() const { return *m_messages; }

    /// `hint` says what the view shows and what to try.
    void addView(const QString& title, QWidget* view, const QString& hint);
    void addInspector(const QString& title, QWidget* inspector);
    /// For a model that has no loss to watch: `controls` takes the place of the scores and the
    /// settings, and `below` that of the plots.
    void replacePanels(QWidget* controls, QWidget* below);
    /// Brings to the front the tab that holds the widget.
    void reveal(QWidget* widget);

    /// What reading the data skipped or assumed.
    void showDataNotes();
    void resetLayout();
    /// Shows the settings, history and plots that the run has.
    void refresh();

signals:
    /// The user has entered a setting that would discard the trained model, and is about to be
    /// asked.
    void questionAhead();
    /// Another run is to open, and to get this edit.
    void runRequested(const vitrine::RunSpec& spec, const vitrine::Command& edit,
                      const QString& title);

    /// From one view to any that draws the network: each layer's values for one example, or none.
    void nodeValuesChanged(const std::vector<std::vector<double>>& values);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void assemble();

    void showWhatLiesAhead();
    void rememberLayout(QSplitter* splitter);
    void restoreLayout();

    std::unique_ptr<RunDocument> m_document;
    MessageBar* m_messages;
    QLabel* m_placeholder;
    SetupPanel* m_setup = nullptr;
    MetricPlots* m_plots = nullptr;
    QTabWidget* m_views = nullptr;
    QTabWidget* m_inspectors = nullptr;
    QSplitter* m_columns = nullptr;
    QSplitter* m_centre = nullptr;
};

} // namespace vitrine
