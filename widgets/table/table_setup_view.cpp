#include "widgets/table/table_setup_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QRadioButton>

namespace vitrine {

TableSetupView::TableSetupView(const SettingSpecs& specs, const QString& title,
                               const QString& formula)
    : m_columns(new ColumnTable), m_rows(new RowsView), m_parts(new QSplitter(Qt::Vertical)),
      m_lines(new LinePicker), m_middle(new QStackedWidget),
      m_encodingChoice(new QButtonGroup(this)), m_encodings(encodingButtons()),
      m_form(new SettingsForm(specs, SettingsForm::Subject::Data)),
      m_plan(named(plainLabel(), "Plan")), m_notes(named(mutedLabel(), "Notes")),
      m_starters(row({}))
{
    auto* typed = named(new QLineEdit(formula), "Formula and ranges",
                        "A formula, then ranges, rows and noise, between semicolons.");
    auto* heading = headingLabel(title, 1.25);
    auto* side = scrolling(panel(column({headingLabel("Reading and splitting"), m_form,
                                         headingLabel("Notes"), m_notes, Cell::space()})));
    side->setFixedWidth(24 * em(this));
    auto* showLines = button("Show the lines",
                             "See the file as it is, and point out the header and the first row.");
    m_parts->addWidget(m_columns);
    m_parts->addWidget(m_rows);
    m_parts->setChildrenCollapsible(false);
    m_middle->addWidget(panel(flush(column(
        {row({{mutedLabel("Tick what to predict and what from. Double-click a name or a kind to "
                          "change it."),
               1},
              showLines}),
         {m_parts, 1}}))));
    m_middle->addWidget(m_lines);
    auto* main = column({heading,
                         typed,
                         {m_middle, 1},
                         row({{withFixedLines(m_plan, 3), 1}, m_starters}),
                         m_encodings});
    setLayout(row({{main, 1}, side}));
    typed->setVisible(!formula.isEmpty());
    showLines->setVisible(formula.isEmpty());
    m_encodings->hide();
    connect(showLines, &QPushButton::clicked, this, &TableSetupView::linesRequested);
    connect(m_lines, &LinePicker::picked, this, &TableSetupView::linesPicked);
    connect(m_lines, &LinePicker::cancelled, this, [this] { m_middle->setCurrentIndex(0); });
    connect(typed, &QLineEdit::editingFinished, this,
            [this, typed] { emit formulaChanged(typed->text()); });
    connect(m_form, &SettingsForm::changeRequested, this, &TableSetupView::settingChangeRequested);
}

QWidget* TableSetupView::encodingButtons()
{
    auto* buttons = flush(row({plainLabel("Read it as")}));
    for (const auto& [title, encoding] : {std::pair("Western European", "windows-1252"),
                                          {"Central European", "windows-1250"},
                                          {"Cyrillic", "windows-1251"},
                                          {"Mac Roman", "macintosh"},
                                          {"Japanese", "shift_jis"},
                                          {"Chinese", "gb18030"},
                                          {"UTF-16", "utf-16le"}}) {
        auto* choice =
            named(new QRadioButton(title), title, QString("Set the encoding to ") + encoding + '.');
        connect(choice, &QRadioButton::clicked, this,
                [this, name = encoding] { emit settingChangeRequested("encoding", name); });
        choice->setProperty("encoding", encoding);
        m_encodingChoice->addButton(choice);
        buttons->addWidget(choice);
    }
    m_encodingChoice->setExclusive(false); // none is checked for an encoding that was typed
    buttons->addStretch();
    return panel(buttons);
}

void TableSetupView::offerEncodings()
{
    m_encodings->show();
}

void TableSetupView::showLines(const std::vector<std::string>& lines, int headerLine, int firstLine)
{
    m_lines->setLines(lines, headerLine, firstLine);
    m_middle->setCurrentWidget(m_lines);
}

QPushButton* TableSetupView::addStarter(const QString& text, const QString& tooltip)
{
    auto* starter = button(text, tooltip);
    starter->setMinimumHeight(2 * em(this));
    starter->setIcon(m_starters->isEmpty() ? accentIcon("play") : QIcon());
    m_starters->addWidget(starter);
    return starter;
}

void TableSetupView::setWorking()
{
    m_plan->setForegroundRole(QPalette::PlaceholderText);
    m_plan->setText("Reading…");
}

void TableSetupView::setPreview(const TablePreview& preview, const SettingValues& values)
{
    if (!preview.columns.empty()) {
        if (m_columns->rowCount() != std::ssize(preview.columns)) {
            // The list of columns takes the room that it needs, up to half.
            const int needed = 2 * em(this) * (static_cast<int>(preview.columns.size()) + 1);
            const int all = std::max(m_parts->height(), 30 * em(this));
            m_parts->setSizes({std::min(needed, all / 2), std::max(all - needed, all / 2)});
        }
        m_columns->setColumns(preview.columns);
    }
    m_form->setValues(values);
    m_middle->setCurrentIndex(0);
    // A wrong guess may read without an error, so the choice stays until the text is UTF-8.
    m_encodings->setVisible(values.at("encoding") != "utf-8");
    for (auto* choice : m_encodingChoice->buttons()) {
        choice->setChecked(choice->property("encoding") == qt(values.at("encoding")));
    }
    m_plan->setForegroundRole(preview.problem.empty() ? QPalette::WindowText
                                                      : QPalette::BrightText);
    m_plan->setText(qt(preview.problem + ' ' + preview.plan).trimmed());
    const auto notes = qt(preview.notes);
    m_notes->setText(notes.isEmpty() ? "Nothing was skipped or assumed."
                                     : notes.mid(0, 40).join("\n\n"));
}

} // namespace vitrine
