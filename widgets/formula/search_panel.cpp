#include "widgets/formula/search_panel.h"

#include "core/search/search.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QFormLayout>

namespace vitrine {

SearchPanel::SearchPanel()
    : m_seconds(limitField("Time limit", "seconds", "It stops sooner once nothing improves.")),
      m_size(limitField("Largest size", "max_size",
                        "The most numbers, inputs and operations that a formula may have.")),
      m_search(named(new QPushButton, "Start the search", "It goes on from the listed formulas.")),
      m_stop(button("Stop", "End the search with the best so far.")), m_progress(new QProgressBar),
      m_status(named(plainLabel(), "Search status")), m_notes(named(mutedLabel(), "Notes"))
{
    m_seconds->setRange(1, 36000);
    m_seconds->setSuffix(" s");
    m_size->setRange(0, 200);
    m_size->setSpecialValueText("any");
    m_search->setIcon(accentIcon("search"));
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(em(this) / 2);
    auto* boxes = new QGridLayout;
    for (int place = 0; const auto function : searchableFunctions()) {
        const auto name = qt(std::string(nameOf(function)));
        m_functions.push_back(named(new QCheckBox(name), name, "Whether the search may use it."));
        boxes->addWidget(m_functions.back(), place / 3, place % 3);
        connect(m_functions.back(), &QCheckBox::clicked, this, &SearchPanel::requestFunctions);
        ++place;
    }
    auto* limits = new QFormLayout;
    limits->addRow("Time limit", m_seconds);
    limits->addRow("Largest size", m_size);
    setLayout(column(
        {row({{m_search, 1}, m_stop}), m_progress, m_status, limits,
         mutedLabel("It always tries sums, products and powers, and the functions ticked here."),
         boxes, m_notes, Cell::space()}));
    connect(m_search, &QPushButton::clicked, this, &SearchPanel::searchRequested);
    connect(m_stop, &QPushButton::clicked, this, &SearchPanel::stopRequested);
    showState();
}

QSpinBox* SearchPanel::limitField(const QString& name, const std::string& key,
                                  const QString& tooltip)
{
    auto* field = named(new QSpinBox, name, tooltip);
    field->setKeyboardTracking(false);
    connect(field, &QSpinBox::valueChanged, this,
            [this, key](int value) { emit settingChangeRequested(key, std::to_string(value)); });
    return field;
}

void SearchPanel::requestFunctions()
{
    std::vector<std::string> names;
    for (const auto* box : m_functions) {
        if (box->isChecked()) {
            names.push_back(box->objectName().toStdString());
        }
    }
    emit settingChangeRequested("functions", names.empty() ? "none" : textList(names));
}

void SearchPanel::setSettings(const Settings& settings)
{
    // Only a change is shown, so that what is being typed stays.
    if (std::exchange(m_values, settings.values()) == m_values) {
        return;
    }
    for (const auto& [field, key] : {std::pair(m_seconds, "seconds"), {m_size, "max_size"}}) {
        const QSignalBlocker quiet(field);
        field->setValue(qCeil(settings.number(key)));
    }
    const auto allowed = functionsNamed(settings.texts("functions"));
    for (std::size_t f = 0; f < m_functions.size(); ++f) {
        m_functions[f]->setChecked(std::ranges::count(allowed, searchableFunctions()[f]) > 0);
    }
}

void SearchPanel::setFormulas(const FormulaSnapshot& formulas)
{
    m_unfinished = formulas.isSearching;
    m_secondsSpent = formulas.findings.seconds;
    m_progress->setValue(m_unfinished ? qRound(100 * formulas.progress) : 0);
    m_notes->setText(qt(formulas.notes).join("\n\n"));
    showState();
}

void SearchPanel::setRunning(bool running)
{
    m_running = running;
    showState();
}

void SearchPanel::showState()
{
    m_search->setText(m_unfinished || m_secondsSpent > 0 ? "Continue" : "Search");
    m_search->setEnabled(!m_running);
    m_stop->setEnabled(m_running || m_unfinished);
    m_status->setText(m_running            ? "Searching…"
                      : m_unfinished       ? "Paused."
                      : m_secondsSpent > 0 ? "The search took " + durationText(m_secondsSpent) + '.'
                                           : "Look for a short formula that fits these rows.");
}

} // namespace vitrine
