#include "app/window/table_page.h"

#include "app/window/background.h"
#include "app/window/discovery_page.h"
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

/// A preview, or the question that the user must answer first.
struct Reading {
    enum class Doubt { None, Encoding, Layout };

    TablePreview preview;
    Doubt doubt = Doubt::None;
};

Reading readingOf(const std::string& source, const Settings& settings)
{
    try {
        return {previewTable(source, settings)};
    } catch (const InvalidText& error) {
        return {{0, {}, {}, {}, error.what()}, Reading::Doubt::Encoding};
    } catch (const UnclearLayout& error) {
        return {{0, {}, {}, {}, error.what()}, Reading::Doubt::Layout};
    }
}

} // namespace

TablePage::TablePage(Workspace& workspace, DataSpec data)
    : m_workspace(workspace), m_data(std::move(data)), m_settings(dataSettings()),
      m_view(isFormulaSource(m_data.source)
                 ? new TableSetupView(dataSettings(), "Data from a formula",
                                      qt(m_data.source).section(':', 1).trimmed())
                 : new TableSetupView(dataSettings(), qt(sourceTitle(m_data.source)), {}))
{
    setLayout(flush(row({m_view})));
    connect(m_view->addStarter("Train a KAN",
                               "Fit a network of splines, to inspect and turn into a formula."),
            &QPushButton::clicked, this, [this] { startRun("kan"); });
    connect(m_view->addStarter("Find formula",
                               "Search for a short formula that gives the target from the inputs."),
            &QPushButton::clicked, this,
            [this] { findFormula(m_workspace, {"kan", m_data, m_settings.values()}); });
    connect(m_view->addStarter("Train an MLP", "Fit an ordinary network, for comparison."),
            &QPushButton::clicked, this, [this] { startRun("mlp"); });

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

void TablePage::change(const std::string& key, const std::string& value)
{
    m_settings.set(key, key == "test" && !value.empty() ? std::filesystem::absolute(value).string()
                                                        : value);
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

void openTable(Workspace& workspace, const DataSpec& data)
{
    const bool typed = isFormulaSource(data.source);
    workspace.addPage(new TablePage(workspace, data), "table",
                      typed ? "Formula data" : qt(sourceTitle(data.source)), qt(data.source));
}

} // namespace vitrine
