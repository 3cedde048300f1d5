#include "widgets/table/table_setup_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

namespace vitrine {

TableSetupView::TableSetupView(const SettingSpecs& specs, const QString& title,
                               const QString& formula)
    : m_columns(new ColumnTable), m_form(new SettingsForm(specs, SettingsForm::Subject::Data)),
      m_plan(named(plainLabel(), "Plan")), m_notes(named(mutedLabel(), "Notes")),
      m_starters(row({}))
{
    auto* typed = named(new QLineEdit(formula), "Formula and ranges",
                        "A formula, then ranges, rows and noise, between semicolons.");
    auto* heading = headingLabel(title, 1.25);
    auto* side = scrolling(panel(column({headingLabel("Reading and splitting"), m_form,
                                         headingLabel("Notes"), m_notes, Cell::space()})));
    side->setFixedWidth(24 * em(this));
    auto* main = column(
        {heading,
         typed,
         mutedLabel(
             "Tick what to predict and what from. Double-click a name or a kind to change it."),
         {m_columns, 1},
         row({{m_plan, 1}, m_starters})});
    setLayout(row({{main, 1}, side}));
    typed->setVisible(!formula.isEmpty());
    connect(typed, &QLineEdit::editingFinished, this,
            [this, typed] { emit formulaChanged(typed->text()); });
    connect(m_form, &SettingsForm::changeRequested, this, &TableSetupView::settingChangeRequested);
}

QPushButton* TableSetupView::addStarter(const QString& text, const QString& tooltip)
{
    auto* starter = button(text, tooltip);
    starter->setMinimumHeight(2 * em(this));
    starter->setIcon(m_starters->isEmpty() ? accentIcon("play") : QIcon());
    m_starters->addWidget(starter);
    return starter;
}

void TableSetupView::enableStarters(bool enabled)
{
    for (int i = 0; i < m_starters->count(); ++i) {
        m_starters->itemAt(i)->widget()->setEnabled(enabled);
    }
}

void TableSetupView::setWorking()
{
    m_plan->setForegroundRole(QPalette::PlaceholderText);
    m_plan->setText("Reading…");
}

void TableSetupView::setPreview(const TablePreview& preview, const SettingValues& values)
{
    if (!preview.columns.empty()) {
        m_columns->setColumns(preview.columns);
    }
    m_form->setValues(values);
    m_plan->setForegroundRole(preview.problem.empty() ? QPalette::WindowText
                                                      : QPalette::BrightText);
    m_plan->setText(qt(preview.plan + preview.problem));
    const auto notes = qt(preview.notes);
    m_notes->setText(notes.isEmpty() ? "Nothing was skipped or assumed."
                                     : notes.mid(0, 40).join("\n\n"));
    enableStarters(preview.problem.empty());
}

} // namespace vitrine
