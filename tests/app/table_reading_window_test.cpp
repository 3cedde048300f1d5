#include "tests/support/driver.h"
#include "tests/support/tables.h"
#include "widgets/table/column_table.h"

#include <QListWidget>

using namespace vitrine;

namespace {

QString cellOf(Driver& ui, int row, ColumnTable::Field field)
{
    return ui.find<ColumnTable>("Columns of the table").item(row, field)->text();
}

std::string twoTables()
{
    const auto row = [](int r, const Uniform& uniform) {
        return fmt::format("{}.5,{}", r, uniform());
    };
    return csvOf("x,y", 20, row) + '\n' + csvOf("load,strain", 30, row);
}

} // namespace

class TableReadingWindowTest : public Suite {
    Q_OBJECT
private slots:
    void oneClickSettlesTheEncoding()
    {
        Driver ui;
        ui.drop(fixture("text/cp1252_de.csv"));
        VERIFY_CONTAINS(ui.label("Plan"), "Line 1 of");
        ui.click("Western European");
        VERIFY_CONTAINS(ui.label("Plan"), "Predict Größe from 3 inputs");
        QVERIFY(ui.find<QAbstractButton>("Western European").isChecked());
        QCOMPARE(cellOf(ui, 0, ColumnTable::Values), "2 values: Möller, Müller");
    }

    void headerAndFirstRowAreClickedWhereTheLayoutIsUnclear()
    {
        Driver ui;
        ui.drop(write("two.csv", twoTables()));
        ui.catchUp();
        VERIFY_CONTAINS(ui.label("Plan"), "more than one table");
        auto& lines = ui.find<QListWidget>("Lines of the file");
        QVERIFY(lines.isVisible());
        ui.clickRow(lines, 22);
        VERIFY_CONTAINS(ui.label("What to click"), "Line 23 is the header");
        ui.clickRow(lines, 25);
        VERIFY_CONTAINS(ui.label("Plan"), "Predict strain from 1 input");
        QCOMPARE(cellOf(ui, 0, ColumnTable::Values), "2.5 to 29.5");

        ui.click("Show the lines");
        ui.click("No header");
        ui.clickRow(lines, 1);
        QCOMPARE(cellOf(ui, 0, ColumnTable::Name), "column1");
        QCOMPARE(cellOf(ui, 0, ColumnTable::Values), "0.5 to 19.5");
    }

    void unitsAndElapsedTimeAreShown()
    {
        Driver ui;
        ui.drop(fixture("text/units_rows.csv"));
        VERIFY_CONTAINS(cellOf(ui, 1, ColumnTable::Values), "BARS");
        ui.drop(fixture("text/clock.csv"));
        VERIFY_CONTAINS(cellOf(ui, 0, ColumnTable::Values), "as minutes since 2024-03-01 10:00:00");
    }

    void decimalMarkAndDateOrderAreChosen()
    {
        Driver ui;
        ui.drop(write("log.txt", csvOf("day\ty", 12, [](int r, const Uniform&) {
                          return fmt::format("{:02}/02/2024\t{},250", r + 1, r + 1);
                      })));
        VERIFY_CONTAINS(ui.label("Plan"), "decimals or thousands");
        ui.click("More settings");
        ui.choose("decimal", "comma");
        VERIFY_CONTAINS(ui.label("Plan"), "set date_order");
        ui.choose("date_order", "dmy");
        VERIFY_CONTAINS(cellOf(ui, 0, ColumnTable::Values), "2024-02-01 to 2024-02-12");
        QCOMPARE(cellOf(ui, 1, ColumnTable::Values), "1.25 to 12.25");
    }
};

VITRINE_TEST_MAIN(TableReadingWindowTest)
#include "table_reading_window_test.moc"
