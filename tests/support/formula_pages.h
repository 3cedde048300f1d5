#pragma once

#include "tests/support/driver.h"
#include "widgets/common/list_table.h"
#include "widgets/common/plot.h"

#include <QApplication>
#include <QClipboard>

/// Ways to read and work a formula's page.
namespace vitrine {

inline const Path doseTable =
    Path(VITRINE_SOURCE_DIR) / "tests/fixtures/curves/dose_with_controls.csv";

/// The first series whose name starts so; an empty one if there is none.
inline PlotSeries seriesIn(const Plot& plot, const QString& name)
{
    const auto& all = plot.content().series;
    const auto found =
        std::ranges::find_if(all, [&](const PlotSeries& s) { return s.name.startsWith(name); });
    return found != all.end() ? *found : PlotSeries();
}

/// Where the row on this line is drawn.
inline QPointF placeOfLine(const Plot& plot, int line)
{
    QApplication::processEvents();
    for (const auto& series : plot.content().series) {
        if (const auto found = std::ranges::find(series.lines, line); found != series.lines.end()) {
            const auto p = found - series.lines.begin();
            return plot.positionOf(series.x[p], series.y[p]);
        }
    }
    throw std::runtime_error("That row is not plotted");
}

/// A cell of the row that starts with `label`; empty if there is no such row.
inline QString cellOf(Driver& ui, const QString& table, const QString& label, int column = 1)
{
    const auto rows = ui.find<ListTable>(table).findItems(label, Qt::MatchExactly);
    return rows.isEmpty() ? QString() : rows.first()->text(column);
}

inline QString copiedAs(Driver& ui, const QString& format)
{
    ui.choose("Format", format);
    ui.click("Copy");
    return QApplication::clipboard()->text();
}

inline QString shownFormula(Driver& ui)
{
    return ui.find("Selected formula").accessibleDescription();
}

} // namespace vitrine
