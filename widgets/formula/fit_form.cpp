#include "widgets/formula/fit_form.h"

#include "core/base/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QHeaderView>

namespace vitrine {

FitForm::FitForm()
    : m_curves(new CurvePicker),
      m_typed(named(new QLineEdit, "My formula", "Names that are not columns are constants.")),
      m_input(named(new QComboBox, "Curve input", "The column that is the curve's x.")),
      m_weights(named(new QComboBox, "Weights", "How much each row's error counts.")),
      m_group(named(new QComboBox, "Group", "A column, each of whose values gets its own curve.")),
      m_choices(new QFormLayout),
      m_constants(named(new QTableWidget(0, Shared + 1), "Starts and bounds",
                        "All of these may stay empty. Fix holds a constant at its start, and "
                        "Share gives it one value for all groups."))
{
    m_weights->addItem("Equal", "ordinary");
    m_weights->addItem("Relative to the curve", "relative");
    m_weights->addItem("By the rows' errors", "errors");
    m_weights->addItem("Robust to outliers", "robust");
    m_choices->addRow("Or type", m_typed);
    m_choices->addRow("x is", m_input);
    m_choices->addRow("Weights", m_weights);
    m_choices->addRow("Group by", m_group);
    m_constants->setHorizontalHeaderLabels({"Start", "Min", "Max", "Fix", "Share"});
    m_constants->setSelectionMode(QAbstractItemView::NoSelection);
    m_constants->setEditTriggers(QAbstractItemView::AllEditTriggers);
    m_constants->verticalHeader()->setMinimumSectionSize(em(this));
    m_constants->verticalHeader()->setDefaultSectionSize(3 * em(this) / 2);
    auto* header = m_constants->horizontalHeader();
    header->setSectionResizeMode(QHeaderView::Stretch);
    header->setSectionResizeMode(Fixed, QHeaderView::ResizeToContents);
    header->setSectionResizeMode(Shared, QHeaderView::ResizeToContents);
    auto* fit = button("Fit", "Fit it to every row that is not left out.");
    fit->setIcon(accentIcon("play"));
    fit->setMinimumHeight(2 * em(this));
    setLayout(column({{m_curves, 1}, m_choices, m_constants, fit}));
    setFocusProxy(m_curves);

    connect(m_curves, &CurvePicker::currentChanged, this, [this] {
        if (m_curves->current() != nullptr) {
            m_typed->clear();
        }
        listConstants();
    });
    connect(m_typed, &QLineEdit::textEdited, this, [this] {
        m_curves->setCurrent(nullptr);
        listConstants();
    });
    connect(m_group, &QComboBox::activated, this, &FitForm::listConstants);
    connect(m_curves, &CurvePicker::activated, this, &FitForm::submit);
    connect(m_typed, &QLineEdit::returnPressed, this, &FitForm::submit);
    connect(fit, &QPushButton::clicked, this, &FitForm::submit);
    listConstants();
}

void FitForm::setFormulas(const FormulaSnapshot& formulas)
{
    m_rows = formulas.rows;
    if (!m_rows || m_group->count() > 0) {
        return;
    }
    for (const int v : m_rows->all.numericVariables()) {
        m_input->addItem(qt(m_rows->all.variables[v]), v);
    }
    const auto x =
        m_input->count() > 0 ? quotedNames({m_input->itemText(0).toStdString()})[0] : "x";
    m_typed->setPlaceholderText(qt("a*exp(-k*" + x + ") + b"));
    m_group->addItem("Nothing");
    m_group->addItems(qt(formulas.groupColumns));
    m_weights->setCurrentIndex(
        m_weights->findData(m_rows->all.errors.empty() ? "ordinary" : "errors"));
    m_choices->setRowVisible(m_input, m_input->count() > 1);
    m_choices->setRowVisible(m_group, m_group->count() > 1);
}

void FitForm::setRequest(const FitFormula& fit)
{
    if (!m_rows || std::exchange(m_filledFrom, fit) == Json(fit)) {
        return;
    }
    const auto* curve = findCurve(fit.formula);
    m_curves->setCurrent(curve);
    m_typed->setText(curve != nullptr ? QString() : qt(fit.formula));
    m_input->setCurrentIndex(std::max(0, m_input->findText(qt(fit.input), Qt::MatchFixedString)));
    m_weights->setCurrentIndex(m_weights->findData(qt(fit.weights)));
    m_group->setCurrentIndex(std::max(0, m_group->findText(qt(fit.group), Qt::MatchFixedString)));
    m_constants->setRowCount(0);
    listConstants();
    for (int r = 0; r < m_constants->rowCount(); ++r) {
        const auto name = m_constants->verticalHeaderItem(r)->text().toStdString();
        const bool fixed = fit.fixed.contains(name);
        for (const auto& [field, values] : {std::pair(Start, fixed ? &fit.fixed : &fit.start),
                                            {Least, &fit.lower},
                                            {Most, &fit.upper}}) {
            if (values->contains(name)) {
                m_constants->item(r, field)->setText(qt(fmt::to_string(values->at(name))));
            }
        }
        const bool shared = !fixed && !fit.separate.empty() && findText(fit.separate, name) < 0;
        m_constants->item(r, Fixed)->setCheckState(fixed ? Qt::Checked : Qt::Unchecked);
        m_constants->item(r, Shared)->setCheckState(shared ? Qt::Checked : Qt::Unchecked);
    }
}

std::string FitForm::formulaText() const
{
    const auto* curve = m_curves->current();
    return curve != nullptr ? curve->name : m_typed->text().trimmed().toStdString();
}

void FitForm::listConstants()
{
    m_input->setEnabled(m_typed->text().isEmpty()); // a typed formula names its own inputs
    m_constants->setColumnHidden(Shared, m_group->currentIndex() <= 0);
    QStringList names;
    const bool isReadable =
        m_rows && m_input->count() > 0 && succeeds([&] {
            const int input = m_input->currentData().toInt();
            for (const auto& constant : formulaFrom(formulaText(), input, m_rows->all).constants) {
                names.append(qt(constant.name));
            }
        });
    // What was entered for a constant stays while its formula is being typed.
    if (!isReadable && !formulaText().empty()) {
        return;
    }
    const auto source = m_curves->current() != nullptr ? qt(formulaText()) : QString();
    const auto isCurrent = [&](int row) {
        const auto* label = m_constants->verticalHeaderItem(row);
        return label->text() == names.value(row) && label->data(Qt::UserRole) == source;
    };
    int kept = 0;
    while (kept < m_constants->rowCount() && isCurrent(kept)) {
        ++kept;
    }
    m_constants->setRowCount(kept);
    m_constants->setRowCount(static_cast<int>(names.size()));
    for (int r = kept; r < names.size(); ++r) {
        m_constants->setVerticalHeaderItem(r, new QTableWidgetItem(names[r]));
        m_constants->verticalHeaderItem(r)->setData(Qt::UserRole, source);
        for (const auto field : {Start, Least, Most, Fixed, Shared}) {
            auto* cell = new QTableWidgetItem;
            if (field == Fixed || field == Shared) {
                cell->setFlags(Qt::ItemIsEnabled | Qt::ItemIsUserCheckable);
                cell->setCheckState(Qt::Unchecked);
            }
            m_constants->setItem(r, field, cell);
        }
    }
    // Its height is steady, so that picking a curve does not move the list.
    m_constants->setFixedHeight(m_constants->horizontalHeader()->sizeHint().height() +
                                4 * m_constants->verticalHeader()->defaultSectionSize() +
                                2 * m_constants->frameWidth());
}

FitFormula FitForm::request() const
{
    FitFormula fit{.formula = formulaText(),
                   .input = m_input->currentText().toStdString(),
                   .weights = m_weights->currentData().toString().toStdString()};
    if (fit.formula.empty()) {
        throw Error("Pick a curve from the list, or type a formula.");
    }
    for (int r = 0; r < m_constants->rowCount(); ++r) {
        const auto name = m_constants->verticalHeaderItem(r)->text().toStdString();
        const bool fixed = m_constants->item(r, Fixed)->checkState() == Qt::Checked;
        for (const auto& [field, values] : {std::pair(Start, fixed ? &fit.fixed : &fit.start),
                                            {Least, &fit.lower},
                                            {Most, &fit.upper}}) {
            const auto text = m_constants->item(r, field)->text().trimmed().toStdString();
            if (const auto value = parseNumber(text)) {
                (*values)[name] = *value;
            } else if (!text.empty()) {
                throw Error(R"({} needs a number such as 2.5 or 1e-6, not "{}".)", name, text);
            }
        }
        if (fixed && !fit.fixed.contains(name)) {
            throw Error("To fix {}, enter its value under Start.", name);
        }
        if (m_group->currentIndex() > 0 && !fixed &&
            m_constants->item(r, Shared)->checkState() != Qt::Checked) {
            fit.group = m_group->currentText().toStdString();
            fit.separate.push_back(name);
        }
    }
    return fit;
}

void FitForm::submit()
{
    try {
        const auto fit = request();
        m_filledFrom = fit;
        emit fitRequested(fit);
    } catch (const Error& error) {
        emit problemFound(error.what());
    }
}

} // namespace vitrine
