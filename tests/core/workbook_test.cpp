#include "core/rows/rows.h"
#include "core/rows/sheet_value.h"
#include "core/table_reading/table_reader.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <fmt/ranges.h>
#include <zip.h>

using namespace vitrine;

namespace {

Path fixture(const std::string& name)
{
    return Path(VITRINE_SOURCE_DIR) / "tests/fixtures/sheets" / name;
}

/// A string for each row, with bars between its cells and = before each one stored as a number.
QStringList linesOf(const Path& path, const std::string& sheet = {})
{
    QStringList lines;
    openWorkbook(path, sheet)->forEach([&](const Row& row) {
        QStringList cells;
        for (int c = 0; c < row.extent(); ++c) {
            cells << QString::fromStdString((row.storedAsNumber[c] ? "=" : "") + row.cells[c]);
        }
        lines << cells.join('|');
        return row.line == lines.size();
    });
    return lines;
}

/// What a column has below its header.
QSet<QString> distinct(const std::string& name, int column)
{
    QSet<QString> cells;
    for (const auto& line : linesOf(fixture(name)).mid(1)) {
        cells << line.section('|', column, column);
    }
    return cells;
}

const Column& columnOf(const Table& table, const std::string& name)
{
    return table.columns[table.indexOf(name)];
}

std::string odsRow(const std::string& cells, int repeats = 1)
{
    return fmt::format(R"(<t:table-row t:number-rows-repeated="{}">{}</t:table-row>)", repeats,
                       cells);
}

std::string odsNumber(int value, int repeats = 1)
{
    return fmt::format(
        R"(<t:table-cell o:value-type="float" o:value="{}" t:number-columns-repeated="{}"/>)",
        value, repeats);
}

} // namespace

class WorkbookTest : public Suite {
    Q_OBJECT
    Path writeZip(const std::map<std::string, std::string>& parts)
    {
        auto file = path("book.dat");
        auto* zip = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [name, bytes] : parts) {
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0),
                         0);
        }
        zip_close(zip);
        return file;
    }

    Path writeOds(const std::string& rows)
    {
        return writeZip({{"content.xml", R"(<o:document-content><o:body><o:spreadsheet>
            <t:table t:name="Data">)" + rows +
                                             R"(</t:table>
            </o:spreadsheet></o:body></o:document-content>)"}});
    }

    Path writeXlsx(const std::string& rows, const std::string& merges = {})
    {
        return writeZip({{"_rels/.rels", R"(<Relationships>
                 <Relationship Type="a/officeDocument" Target="/book/main.xml"/></Relationships>)"},
                         {"book/main.xml", R"(<x:workbook><x:sheets><x:sheet name="Chart" r:id="c"/>
                 <x:sheet name="Data" r:id="d"/></x:sheets></x:workbook>)"},
                         {"book/_rels/main.xml.rels", R"(<Relationships>
                 <Relationship Id="c" Target="chart.xml"/>
                 <Relationship Id="d" Target="../data.xml"/></Relationships>)"},
                         {"book/chart.xml", "<chartsheet/>"},
                         {"data.xml", "<worksheet><sheetData>" + rows + "</sheetData><mergeCells>" +
                                          merges + "</mergeCells></worksheet>"}});
    }

    static QString refusal(const Path& file)
    {
        return errorOf([&] { openWorkbook(file, ""); });
    }

private slots:
    void everyFormatGivesTheSameCells_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"from1900.xlsx", "from1900.xls", "from1900.ods", "from1904.xlsx",
                                 "from1904.xls", "from1904.ods"}) {
            QTest::newRow(name) << name;
        }
    }

    void everyFormatGivesTheSameCells()
    {
        QFETCH(QString, name);
        // The extension says nothing.
        const Path file = write("book.csv", readFile(fixture("written/" + name.toStdString())));
        QVERIFY(isWorkbook(file));
        QCOMPARE(linesOf(file),
                 (QStringList{"=0.125", "=-1234.5", "=2.5", "=7", "2024-03-01",
                              "2024-03-01 09:30:00.25", "2024-03-01 09:30:00", "9:05:00",
                              "49:00:01.5", "TRUE", "two  words\nand a line", "007", "#N/A", "#N/A",
                              "", "é水", "FALSE", "2024-02-29", "=2.5"}));
        QCOMPARE(linesOf(file, "merged"),
                 (QStringList{"Title", "site|x|y", "north|=1|=1", "north|=2|=2", "=5|=3|wet",
                              "=5|=4|wet", "", "tall", "", "end"}));
        QCOMPARE(linesOf(file, "Hidden"), QStringList(30, "=1|=1|=1"));
        QCOMPARE(openWorkbook(file, "")->sheets,
                 (std::vector<std::string>{"Values", "Merged", "Hidden"}));
    }

    void numberFormatsTellDatesFromUnits()
    {
        for (const char* code : {"General", R"(0.0 "m/s")", R"(0\ \d)", "0.0 m", "0.00E+00", "@",
                                 R"(General" days")", "[Red]0;[Magenta]0", "[$-409]#,##0_s",
                                 "[$USD] 0*d", R"("yes";"yes";"no")", "# ?/?"}) {
            QVERIFY2(shownAs(164, code) == ShownAs::Number, code);
        }
        for (const char* code : {"m/d", "mmm", "YYYY", R"([$-411]ggge"年"m"月"d"日")",
                                 "yyyy-mm-dd 00:00", "d/m/yy h:mm;@"}) {
            QVERIFY2(shownAs(164, code) == ShownAs::Date, code);
        }
        for (const char* code :
             {"h:mm AM/PM", "mm:ss.00", "[h]", "[mm]", "[ss].0", "ss.000", R"([$-F400]h"h"mm)"}) {
            QVERIFY2(shownAs(164, code) == ShownAs::Time, code);
        }
        QCOMPARE(shownAs(31, ""), ShownAs::Date);
        QCOMPARE(shownAs(46, ""), ShownAs::Time);
        QCOMPARE(shownAs(44, ""), ShownAs::Number);
    }

    void datesAndTimesAreSpelledOneWay()
    {
        const auto serial = [](double days, ShownAs shown) {
            return std::string(SheetValue::number(days, shown).text());
        };
        QCOMPARE(serial(1, ShownAs::Date), "1900-01-01");
        QCOMPARE(serial(61, ShownAs::Date), "1900-03-01");
        QCOMPARE(serial(45351.9999999999, ShownAs::Date), "2024-03-01");
        QCOMPARE(serial(1e9, ShownAs::Date), "1000000000");
        QCOMPARE(serial(0, ShownAs::Time), "0:00:00");
        QCOMPARE(serial(-1.0 / 48, ShownAs::Time), "-0:30:00");
        for (const auto& [iso, text] : {std::pair("P1DT2H", "26:00:00"),
                                        {"-PT00H01M10.25S", "-0:01:10.25"},
                                        {"09:30:00.000", "9:30:00"},
                                        {"1850-01-02T00:00:00Z", "1850-01-02"},
                                        {"2024-03-01T23:59:59.9999999", "2024-03-02"},
                                        {"Pending", "Pending"}}) {
            QCOMPARE(std::string(SheetValue::fromIso(iso, Epoch::Year1900).text()), text);
        }
    }

    void straightLinesComeWhole_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"plain.ods", "validation.ods", "chart.xls"}) {
            QTest::newRow(name) << name;
        }
    }

    void straightLinesComeWhole()
    {
        QFETCH(QString, name);
        const auto table = readTable(fixture(name.toStdString()));
        QCOMPARE(table.rows(), 40);
        for (int r = 0; r < table.rows(); ++r) {
            QCOMPARE(columnOf(table, "y").values[r], 2 * columnOf(table, "x").values[r] + 1);
        }
    }

    void aLocaleWithDecimalCommasChangesNothing()
    {
        const auto made =
            runProgram(path(""), "localedef", {"-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"});
        QCOMPARE(made.status, 0);
        const auto inspect = [&](const QString& locale) {
            return runProgram(path(""), "env",
                              {"LOCPATH=" + asQString(path("").string()), "LC_ALL=" + locale,
                               "vitrine", "inspect", "--json", fixture("plain.ods").c_str()})
                .json();
        };
        QCOMPARE(inspect("de_DE.UTF-8"), inspect("C.UTF-8"));
    }

    void repeatedCellsAndRowsAreAllThere()
    {
        for (const char* name : {"neighbours.ods", "rows_repeated.ods", "boolean_target.ods"}) {
            const auto table = readTable(fixture(name));
            QCOMPARE(table.rows(), 40);
            for (const auto& column : table.columns) {
                QCOMPARE(column.missing(), 0);
            }
        }
        QCOMPARE(distinct("boolean_target.ods", 2), (QSet<QString>{"TRUE", "FALSE"}));
    }

    void headersKeepAllTheirText()
    {
        for (const char* name : {"richtext.ods", "richtext.xlsx"}) {
            QCOMPARE(linesOf(fixture(name))[0], "CO2 (ppm)|H2O|body mass|Height\n(cm)|two  spaces");
        }
        QCOMPARE(linesOf(fixture("escapes.xlsx"))[0], "day|Mass\r\n(kg)|身長");
    }

    void commentsReplaceNoCell()
    {
        const auto table = readTable(fixture("comments.ods"));
        QCOMPARE(distinct("comments.ods", 0), (QSet<QString>{"north", "south"}));
        QCOMPARE(columnOf(table, "x").missing(), 1);
    }

    void datesAreDatesAndUnitsAreNot()
    {
        QCOMPARE(linesOf(fixture("dates.ods"))[1],
                 "2024-01-01|2024-01-01|2024-01-01|0:15:00|0:03:00|=4.456");
        for (const char* name : {"datefill.xls", "east_asian_date.xlsx"}) {
            const auto day = columnOf(readTable(fixture(name)), "day");
            QCOMPARE(day.kind, ColumnKind::Date);
            QCOMPARE(day.missing(), 0);
            QCOMPARE(day.values[1], 19730);
        }
        QCOMPARE(linesOf(fixture("units.xls")).join('|').count('='), 4 * 40);
    }

    void errorsAreMissing()
    {
        QCOMPARE(columnOf(readTable(fixture("error_values.xls")), "y").missing(), 4);
    }

    void theLargestVisibleSheetOpens()
    {
        QCOMPARE(openWorkbook(fixture("hidden.xlsx"), "")->sheet, "Data");
        const auto table = readTable(fixture("chart_sheet.xls"));
        QCOMPARE(table.sheets, (std::vector<std::string>{"Run1", "Run2"}));
        QCOMPARE(columnOf(table, "y").values.front(), 3);
        QCOMPARE(columnOf(table, "y").values.back(), 81);
    }

    void aMergedValueFillsItsRows()
    {
        const auto site = columnOf(readTable(fixture("merged.xlsx")), "site");
        for (const double level : {0, 1, 2, 3}) {
            QCOMPARE(std::ranges::count(site.values, level), 10);
        }
    }

    void typedNumbersAreToldFromText()
    {
        QCOMPARE(linesOf(fixture("text_commas.xlsx"))[1], "=7.164|5,32");
    }

    void formulasGiveTheirStoredResults()
    {
        for (const char* name : {"workbook.xlsx", "formulas.xls"}) {
            QCOMPARE(readTable(fixture(name)).columns.at(1).values,
                     (std::vector<double>{3, 5, 7, 9, 11, 13}));
        }
        const auto table = readTable(fixture("workbook.xlsx"));
        QCOMPARE(table.sheet, "Data");
        QCOMPARE(table.columns.at(2).labels, (std::vector<std::string>{"even", "odd"}));
        QCOMPARE(table.columns.at(3).values.front(), 18262);
        VERIFY_CONTAINS(errorOf([] { openWorkbook(fixture("workbook.xlsx"), "Dta"); }),
                        "Cover, Data");
    }

    void aFormulaWithNoResultIsRefused()
    {
        VERIFY_CONTAINS(refusal(writeXlsx("<row><c r='AB2'><f>1+1</f><v/></c></row>")),
                        "Cell AB2 of sheet \"Data\"");
        VERIFY_CONTAINS(refusal(writeOds(odsRow("<t:table-cell t:formula='of:=1+1'/>"))),
                        "never stored");
    }

    void xlsxTextIsDecoded()
    {
        const auto file = writeXlsx(R"(<row>
            <c t="inlineStr"><is><r><t>a</t></r><r><t> </t></r><r><t>b</t></r></is></c>
            <c t="inlineStr"><is><t>東京</t><rPh><t>トウキョウ</t></rPh></is></c>
            <c t="str"><v>a_x000A_b_x005F_x000D_é_xD83D__xDE00__x_xyz12_</v></c>
            <c r="E1" t="d"><v>2024-03-01T09:30:00Z</v></c><c t="e"><v>#SPILL!</v></c></row>)");
        QCOMPARE(linesOf(file),
                 QStringList{"a b|東京|a\nb_x000D_é😀_x_xyz12_||2024-03-01 09:30:00|#N/A"});
    }

    void odsTextLeavesOutWhatIsAttachedToIt()
    {
        const auto file = writeOds("<t:table-row-group><t:table-header-rows>" + odsRow(R"(
            <t:table-cell><o:annotation><x:p>remark</x:p></o:annotation>
                <x:p><x:span>a</x:span> <x:a>b</x:a><x:s x:c="2"/>c<x:tab/>d<x:line-break/>e</x:p>
                <x:p><x:ruby><x:ruby-base>f</x:ruby-base><x:ruby-text>g</x:ruby-text></x:ruby></x:p>
                <d:custom-shape><x:p>label</x:p></d:custom-shape></t:table-cell>
            <t:covered-table-cell t:number-columns-repeated="2"><x:p>h</x:p></t:covered-table-cell>
            <t:table-cell t:formula="of:=1/0" o:value-type="float" o:value="0"><x:p>#DIV/0!</x:p>
            </t:table-cell>)") + "</t:table-header-rows></t:table-row-group>" +
                                   odsRow(odsNumber(1)));
        QCOMPARE(linesOf(file), (QStringList{"a b  c\td\ne\nf|||#N/A", "=1"}));
    }

    void xlsTextRunsOnFromRecordToRecord()
    {
        QStringList expected;
        for (int row = 0; row < 12; ++row) {
            expected
                << QString("%1%2|%1%3").arg(row).arg(QString(3000, u'é'), QString(1500, u'水'));
        }
        QCOMPARE(linesOf(fixture("written/long_texts.xls")), expected);
    }

    void excel95TextIsInItsCodePage()
    {
        QCOMPARE(linesOf(fixture("written/excel95.xls")), (QStringList{"Дата", "2024-03-01"}));
    }

    void emptyRepeatsAndMergesCostNothing()
    {
        const std::string padding = R"(<t:table-cell t:number-columns-repeated="16384"/>)";
        QCOMPARE(linesOf(writeOds(odsRow(odsNumber(1, 2) + padding, 2) + odsRow(padding) +
                                  odsRow(odsNumber(2)) + odsRow(padding, 2'000'000'000))),
                 (QStringList{"=1|=1", "=1|=1", "", "=2"}));
        QCOMPARE(linesOf(writeXlsx("<row><c><v>1</v></c><c><v>2</v></c></row>",
                                   "<mergeCell ref='A1:XFD1048576'/>")),
                 QStringList{"=1"});
    }

    void aTinyFileCannotFillMemory()
    {
        VERIFY_CONTAINS(refusal(writeOds(odsRow(odsNumber(1, 5000), 1'000'000))), "too large");
        VERIFY_CONTAINS(refusal(writeOds(odsRow(odsNumber(1), 2'000'000'000))), "20000000 rows");
        VERIFY_CONTAINS(refusal(writeOds(odsRow(odsNumber(1, 16384)))), "10000 columns");
        const auto longText =
            "<t:table-cell><x:p>" + std::string(100'000, 'a') + "</x:p></t:table-cell>";
        VERIFY_CONTAINS(refusal(writeOds(odsRow(longText, 100'000))), "too large");
    }

    void whatIsNoWorkbookIsCalledWhatItIs()
    {
        VERIFY_CONTAINS(refusal(writeZip({{"archive/data.pkl", "."}})), "PyTorch checkpoint");
        VERIFY_CONTAINS(refusal(writeZip({{"table.csv", "a,b"}})), "unpack it");
        VERIFY_CONTAINS(refusal(writeZip({{"META-INF/manifest.xml", "<m:encryption-data/>"}})),
                        "password");
        VERIFY_CONTAINS(refusal(fixture("written/locked.xls")), "password");
        VERIFY_CONTAINS(refusal(writeOds("")), "is empty");
        VERIFY_CONTAINS(refusal(writeOds("<t:table-row>")), "damaged");
        for (const char* name : {"plain.ods", "merged.xlsx", "units.xls"}) {
            VERIFY_CONTAINS(refusal(write(name, readFile(fixture(name)).substr(0, 3000))),
                            "damaged");
        }
    }
};

VITRINE_TEST_MAIN(WorkbookTest)
#include "workbook_test.moc"
