#include "app/window/table_page.h"

#include "app/window/background.h"
#include "core/catalogue/presets.h"
#include "core/formula_model/commands.h"
#include "core/formula_model/formula_table.h"
#include "core/rows/text_file.h"
#include "core/table_reading/recipe.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {
namespace {

const SettingSpecs& dataSettings()
{
    static const auto specs = tableSettings();
    return specs;
}

/// An edit that undoes itself.
class Toggle : public QUndoCommand {
public:
    explicit Toggle(std::function<void()> toggle) : m_toggle(std::move(toggle)) {}

    void redo() override { m_toggle(); }
    void undo() override { m_toggle(); }

private:
    std::function<void()> m_toggle;
};

/// A preview, or the question that the user must answer first.
struct Reading {
    enum class Doubt { None, Encoding, Layout };

    TablePreview preview;
    Doubt doubt = Doubt::None;
    std::shared_ptr<const Table> table =
        std::make_shared<Table>(); ///< with the rows that are left out
    bool suitsFormula = false;
};

/// A curve needs one target that is a number, but fewer rows than a network does.
void weighFormula(Reading& reading, const std::string& source, const Settings& settings)
{
    using Role = ColumnPreview::Role;
    auto& preview = reading.preview;
    auto& columns = preview.columns;
    if (preview.problem.empty()) {
        const auto target = std::ranges::find(columns, Role::Target, &ColumnPreview::role);
        reading.suitsFormula =
            std::ranges::count(columns, Role::Target, &ColumnPreview::role) == 1 &&
            target->kind != ColumnKind::Category;
        preview.plan += reading.suitsFormula ? " A formula is fitted to all the rows." : "";
        return;
    }
    reading.suitsFormula = succeeds([&] {
        const auto formulas = FormulaTable::load(source, settings, 0);
        const auto& encoding = formulas->encoding();
        const auto roleOf = [&](const ColumnCoding& coding) -> Role& {
            return columns.at(formulas->table().indexOf(coding.name())).role;
        };
        roleOf(encoding.targets.front()) = Role::Target;
        for (int input = 0; input < formulas->columns().inputs; ++input) {
            roleOf(encoding.inputs[input]) = Role::Input;
        }
        preview.plan = "That is for networks and searches: you can still fit a curve.";
    });
}

Reading readingOf(const std::string& source, const Settings& settings)
{
    try {
        auto whole = settings;
        whole.set("leave_out", "");
        auto table = loadTable(source, whole);
        Reading reading{previewTable(source, settings), Reading::Doubt::None, std::move(table)};
        weighFormula(reading, source, settings);
        return reading;
    } catch (const InvalidText& error) {
        return {{0, {}, {}, {}, error.what()}, Reading::Doubt::Encoding};
    } catch (const UnclearLayout& error) {
        return {{0, {}, {}, {}, error.what()}, Reading::Doubt::Layout};
    }
}

int firstColumn(const TablePreview& preview, ColumnPreview::Role role)
{
    const auto found = std::ranges::find(preview.columns, role, &ColumnPreview::role);
    return found != preview.columns.end() ? static_cast<int>(found - preview.columns.begin()) : -1;
}

} // namespace

TablePage::TablePage(Workspace& workspace, DataSpec data)
    : m_workspace(workspace), m_data(std::move(data)), m_settings(dataSettings()),
      m_view(isFormulaSource(m_data.source)
                 ? new TableSetupView(dataSettings(), "Data from a formula",
                                      qt(m_data.source).section(':', 1).trimmed())
                 : new TableSetupView(dataSettings(), qt(sourceTitle(m_data.source)), {})),
      m_edits(new QUndoStack(this))
{
    setLayout(flush(row({m_view})));
    addStarters();
    // Queued, since the stack also signals as it is destroyed.
    connect(m_edits, &QUndoStack::indexChanged, &workspace, &Workspace::stateChanged,
            Qt::QueuedConnection);
    connect(&m_view->rows(), &RowsView::rowClicked, this,
            [this](int line) { m_edits->push(new Toggle([this, line] { toggleRow(line); })); });
    connect(m_view, &TableSetupView::settingChangeRequested, this, &TablePage::change);
    connect(m_view, &TableSetupView::formulaChanged, this, [this](const QString& formula) {
        m_data.source = "formula: " + formula.toStdString();
        read();
    });
    connect(m_view, &TableSetupView::linesRequested, this, &TablePage::showLines);
    connect(m_view, &TableSetupView::linesPicked, this, [this](int headerLine, int firstLine) {
        m_settings.set("first_row", std::to_string(firstLine));
        change("header_row", std::to_string(headerLine));
    });
    auto* columns = &m_view->columns();
    connect(columns, &ColumnTable::rolesRequested, this,
            [this](const auto& targets, const auto& inputs) {
                m_settings.set("target", textList(targets));
                change("inputs", textList(inputs));
            });
    connect(columns, &ColumnTable::kindRequested, this,
            [this](const std::string& name, const std::string& kind) {
                replaceEntry("kind", name, name + '=' + kind);
                read();
            });
    connect(columns, &ColumnTable::renameRequested, this, &TablePage::rename);
    read();
}

void TablePage::addStarters()
{
    const auto add = [this](const QString& text, const QString& tooltip, const auto& start) {
        auto* starter = m_view->addStarter(text, tooltip);
        connect(starter, &QPushButton::clicked, this, start);
        return starter;
    };
    m_kan = add("Train a KAN", "Fit a network of splines, to inspect and turn into a formula.",
                [this] { startRun("kan"); });
    m_fit = add("Fit a curve",
                "Fit a textbook curve, or a formula that you type, to one target that is a number.",
                [this] { openFormulaRun("Fit of "); });
    m_search = add("Find formula", "Search for a short formula for one target that is a number.",
                   [this] { openFormulaRun("Formula of ").toggleTraining(); });
    m_mlp = add("Train an MLP", "Fit an ordinary network, for comparison.",
                [this] { startRun("mlp"); });
}

std::set<int> TablePage::leftOutLines() const
{
    const auto lines = m_settings.integers("leave_out");
    return {lines.begin(), lines.end()};
}

void TablePage::toggleRow(int line)
{
    auto lines = leftOutLines();
    if (lines.erase(line) == 0) {
        lines.insert(line);
    }
    m_settings.set("leave_out", fmt::format("{}", fmt::join(lines, ",")));
    m_view->rows().setLeftOut(lines);
    read();
}

void TablePage::change(const std::string& key, const std::string& value)
{
    m_settings.set(key, key == "test" && !value.empty() ? std::filesystem::absolute(value).string()
                                                        : value);
    if (key == "sheet") {
        m_settings.set("leave_out", "");
    }
    if (key == "sheet" || key == "leave_out") {
        m_edits->clear();
        m_view->rows().setLeftOut(leftOutLines());
    }
    if (key == "sheet" || key == "header_row" || key == "encoding") {
        // These give other columns, to which the choices so far do not apply.
        for (const auto* byColumn : {"target", "inputs", "kind", "rename"}) {
            m_settings.set(byColumn, "");
        }
    } else if (key == "derive") {
        m_settings.set("inputs", "");
    }
    read();
}

void TablePage::replaceEntry(const std::string& key, const std::string& name,
                             const std::string& entry)
{
    auto entries = m_settings.texts(key);
    std::erase_if(entries, [&](const std::string& old) { return old.starts_with(name + '='); });
    entries.push_back(entry);
    m_settings.set(key, textList(entries));
}

void TablePage::rename(const std::string& from, const std::string& to)
{
    Recipe recipe;
    if (to.empty() || !succeeds([&] { recipe = Recipe(m_settings); })) {
        read(); // which puts the name back, or says what is wrong
        return;
    }
    const auto earlier =
        std::ranges::find(recipe.renames, from, [](const auto& entry) { return entry.second; });
    const auto original = earlier != recipe.renames.end() ? earlier->first : from;
    replaceEntry("rename", original, original + '=' + to);
    if (recipe.kinds.contains(from)) {
        replaceEntry("kind", from, to + '=' + std::string(nameOf(recipe.kinds.at(from))));
    }
    for (const auto* key : {"target", "inputs"}) {
        auto names = m_settings.texts(key);
        std::ranges::replace(names, from, to);
        m_settings.set(key, textList(names));
    }
    read();
}

void TablePage::read()
{
    m_view->setWorking();
    const auto show = [this](const Reading& reading) {
        m_headerLine = reading.preview.headerLine;
        m_firstLine = reading.preview.firstLine;
        m_view->setPreview(reading.preview, m_settings.values());
        const bool isSound = reading.preview.problem.empty();
        m_kan->setEnabled(isSound);
        m_mlp->setEnabled(isSound);
        m_fit->setEnabled(reading.suitsFormula);
        m_search->setEnabled(reading.suitsFormula && isSound);
        m_view->rows().setTable(reading.table,
                                firstColumn(reading.preview, ColumnPreview::Role::Target),
                                firstColumn(reading.preview, ColumnPreview::Role::Input),
                                reading.table->find(m_settings.text("uncertainty")));
        if (reading.doubt == Reading::Doubt::Encoding) {
            m_view->offerEncodings();
        } else if (reading.doubt == Reading::Doubt::Layout) {
            showLines();
        }
    };
    inBackground(
        m_workspace.worker(), this,
        [source = m_data.source, settings = m_settings] { return readingOf(source, settings); },
        show, [show](const QString& error) { show({{0, {}, {}, {}, error.toStdString()}}); });
}

void TablePage::showLines()
{
    inBackground(
        m_workspace.worker(), this,
        [source = m_data.source,
         options = RowOptions{m_settings.text("sheet"), m_settings.text("encoding")}] {
            return firstLines(source, options);
        },
        [this](const auto& lines) { m_view->showLines(lines, m_headerLine, m_firstLine); },
        [this](const QString&) { read(); }); // which says what is wrong
}

void TablePage::startRun(const std::string& preset)
{
    const auto title = qt(preset).toUpper() + " of " + qt(sourceTitle(m_data.source));
    m_workspace.newRun({preset, m_data, m_settings.values()}, title).document().toggleTraining();
}

RunDocument& TablePage::openFormulaRun(const QString& title)
{
    // As edits, the rows that are left out stay in its plots, and can be put back there.
    auto settings = m_settings.values();
    settings.erase("leave_out");
    const auto open = [spec = RunSpec{"formula", m_data, settings},
                       lines = leftOutLines()](Device device) {
        auto run = std::make_unique<Run>(catalogue(), spec, device);
        for (const int line : lines) {
            // It fails for a row that the filter has dropped already.
            succeeds([&] { run->apply(LeaveOutRow{line}); });
        }
        return run;
    };
    return m_workspace.addRun(open, title + qt(sourceTitle(m_data.source))).document();
}

void openTable(Workspace& workspace, const DataSpec& data)
{
    const bool typed = isFormulaSource(data.source);
    workspace.addPage(new TablePage(workspace, data), "table",
                      typed ? "Formula data" : qt(sourceTitle(data.source)), qt(data.source));
}

} // namespace vitrine
