#include "widgets/run/settings_form.h"

#include "core/base/error.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

namespace vitrine {
namespace {

/// Once its text has been entered, the keys for undo and redo are the run's again.
class SettingField : public QLineEdit {
protected:
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ShortcutOverride && !isModified()) {
            const auto* keys = static_cast<QKeyEvent*>(event);
            if (keys->matches(QKeySequence::Undo) || keys->matches(QKeySequence::Redo)) {
                return false;
            }
        }
        return QLineEdit::event(event);
    }
};

} // namespace

SettingsForm::SettingsForm(const SettingSpecs& specs, Subject subject)
{
    auto* usual = new QFormLayout;
    auto* rare = new QFormLayout;
    rare->setContentsMargins({});
    for (const auto& spec : specs) {
        if (spec.has(SettingSpec::Data) == (subject == Subject::Data) &&
            !spec.has(SettingSpec::ByColumn)) {
            addEditor(spec, spec.has(SettingSpec::Rare) ? *rare : *usual);
        }
    }
    auto* folded = panel(rare);
    folded->hide();
    auto* more = named(new QToolButton, "More settings");
    more->setText("More settings");
    more->setCheckable(true);
    more->setAutoRaise(true);
    more->setArrowType(Qt::RightArrow);
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(more, &QToolButton::toggled, this, [more, folded](bool open) {
        more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        folded->setVisible(open);
    });
    setLayout(flush(column({usual, more, folded})));
    more->setVisible(rare->rowCount() > 0);
}

void SettingsForm::addEditor(const SettingSpec& spec, QFormLayout& form)
{
    auto* problem = named(plainLabel({}, QPalette::BrightText), qt(spec.key) + " problem");
    problem->hide();
    const auto request = [this, spec, problem](const QString& text) {
        try {
            const auto value = spec.checked(text.toStdString());
            problem->hide();
            if (value != m_values[spec.key]) {
                emit changeRequested(spec.key, value);
            }
        } catch (const Error& error) {
            problem->setText(error.what());
            problem->show();
        }
    };

    QWidget* editor = nullptr;
    auto& show = m_show[spec.key];
    if (spec.type == SettingSpec::Type::Flag) {
        auto* box = new QCheckBox;
        connect(box, &QCheckBox::clicked, this,
                [request](bool on) { request(on ? "true" : "false"); });
        show = [box](const QString& value) { box->setChecked(value == "true"); };
        editor = box;
    } else if (spec.type == SettingSpec::Type::Choice) {
        auto* box = new QComboBox;
        box->addItems(qt(spec.choices));
        connect(box, &QComboBox::textActivated, this, request);
        show = [box](const QString& value) { box->setCurrentText(value); };
        editor = box;
    } else {
        auto* field = new SettingField;
        connect(field, &QLineEdit::editingFinished, this, [field, request] {
            // It also comes when a question about the new value takes the focus away.
            if (field->isModified()) {
                field->setModified(false);
                request(field->text());
            }
        });
        show = [field, problem](const QString& value) {
            if (!field->isModified() && problem->isHidden() && field->text() != value) {
                field->setText(value);
            }
        };
        editor = field;
    }

    const auto help = asTooltip(qt(spec.help) + (spec.has(SettingSpec::Data) ? ""
                                                 : spec.has(SettingSpec::Live)
                                                     ? "\nIt can change while training."
                                                     : "\nChanging it needs another model."));
    editor->setMinimumWidth(4 * em(this));
    form.addRow(qt(spec.label), named(editor, qt(spec.key), help));
    editor->setAccessibleName(qt(spec.label));
    form.labelForField(editor)->setToolTip(help);
    form.addRow(problem);
}

void SettingsForm::setValues(const SettingValues& values)
{
    m_values = values;
    for (const auto& [key, show] : m_show) {
        show(qt(m_values[key]));
    }
}

} // namespace vitrine
