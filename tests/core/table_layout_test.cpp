#include "tests/support/table_suite.h"

using namespace vitrine;

namespace {

std::string lines(int count, const std::function<std::string(int)>& line)
{
    std::string text;
    for (int i = 0; i < count; ++i) {
        text += line(i) + '\n';
    }
    return text;
}

/// Twelve rows of t and 2t + 0.5.
std::string data(const std::string& separator)
{
    return lines(12, [&](int t) { return fmt::format("{}{}{}", t, separator, 2 * t + 0.5); });
}

std::string settingsList(int count, const std::string& separator)
{
    return lines(count, [&](int i) {
        return fmt::format("Setting {}{}{}", i, separator, i % 3 == 0 ? "on" : fmt::to_string(i));
    });
}

} // namespace

class TableLayoutTest : public TableSuite {
    Q_OBJECT
private slots:
    void tableIsFoundBelowAPreamble_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("heading");
        const auto add = [](const char* name, const std::string& text, const char* heading) {
            QTest::newRow(name) << asQString(text) << heading;
        };
        const auto prose = lines(40, [](int i) {
            return i % 5 == 0 ? "" : fmt::format("   {} observations of kind {} follow", i, i % 7);
        });
        add("reference data",
            prose +
                "  b1 = 500 250 2.38E+02 2.70E+00\n  b2 = 1 2 5.5E-04 7.2E-06\n\n"
                "Degrees of Freedom:  12\n\nData:   y     x\n" +
                data("   "),
            "y|x||");
        add("settings as wide as the table", settingsList(60, ",") + "time,signal\n" + data(","),
            "time|signal||");
        add("a thousand settings", settingsList(1000, ";") + "\ntime;signal\n" + data(";"),
            "time|signal||");
        add("settings with another separator",
            settingsList(100, ", ") + "[Data]\ntime\tsignal\n" + data("\t"), "time|signal||");
        add("settings and units", "Operator,Kim\nMode,fast\nTime,Voltage\ns,mV\n" + data(","),
            "Time|Voltage|s|mV");
        add("units in brackets", "Run 7\nt\tv\n[s]\t(furlong)\n" + data("\t"), "t|v|s|furlong");
        add("units beside names",
            "Run of 3 March\n\nTime (s)  Force (N)\n--------  ---------\n" + data("  "),
            "Time (s)|Force (N)||");
        add("a marker and no header",
            settingsList(9, "\t") + ">>>>>Begin Data<<<<<\n" + data("\t") + ">>>>>End Data<<<<<\n",
            "column1|column2||");
        add("settings and no header", "Gain,10\nRange,5\nDelay,2\n" + data(","),
            "column1|column2||");
        add("stray numbers", "Scan\n1024,768\n\nx,y\n" + data(","), "x|y||");
        add("a short table first", "low,high\n0,1\n5,7\n\nx,y\n" + data(","), "x|y||");
        add("a title with a comma", "Results, second edition\nx,y\n" + data(","), "x|y||");
        add("statistics below", "x,y\n" + data(",") + "Mean,5.5,\nSD,3.6\nMax,11\n", "x|y||");
        add("settings below", "x,y\n" + data(",") + "\nOperator,Kim\nGain,10\n", "x|y||");
        add("double spacing",
            "x,y\r\r\ns,m\r\r\n" +
                lines(12, [](int t) { return fmt::format("{},{}\r\r", t, 2 * t + 0.5); }),
            "x|y|s|m");
    }

    void tableIsFoundBelowAPreamble()
    {
        QFETCH(QString, text);
        QFETCH(QString, heading);
        const auto table = read(text.toStdString());
        QCOMPARE(table.columns.size(), 2U);
        const auto& [a, b] = std::tie(table.columns[0], table.columns[1]);
        QCOMPARE(asQString(fmt::format("{}|{}|{}|{}", a.name, b.name, a.unit, b.unit)), heading);
        QCOMPARE(table.rows(), 12);
        QCOMPARE(std::pair(b.values.front(), b.values.back()), std::pair(0.5, 22.5));
    }

    void severalHeaderLinesLeaveTheNamesAndUnits()
    {
        const auto table = read(sample("units_rows.csv"));
        QCOMPARE(table.rows(), 40);
        QCOMPARE(table.names(), (Texts{"TIME", "WBHP", "y"}));
        QCOMPARE(table.columns[1].unit, "BARS");
        const auto logger =
            read("TOA5,Station,CR1000,1234,Std.32\nTIMESTAMP,RECORD,AirT\nTS,RN,Deg C\n,,Avg\n" +
                 lines(9, [](int r) { return fmt::format("2024-03-01 10:0{0}:00,{0},{0}.5", r); }));
        QCOMPARE(logger.names(), (Texts{"TIMESTAMP", "RECORD", "AirT"}));
        QCOMPARE(std::pair(logger.rows(), logger.columns[2].unit),
                 std::pair(9, std::string("Deg C")));
    }

    void firstRowsWithWordsAreStillData()
    {
        QCOMPARE(read("x,y\nn.d.,1\n2,<0.1\n" + data(",")).rows(), 14);
        QCOMPARE(read("site,y\nnorth,n.d.\n" +
                      lines(12, [](int r) { return fmt::format("north,{}", r); }))
                     .rows(),
                 13);
    }

    void twoTablesAreForTheUserToChooseFrom()
    {
        const auto text = "x,y\n" + data(",") + "\na,b\n" + data(",") + "12,0\n";
        VERIFY_CONTAINS(errorOf([&] { read(text); }), "more than one table, at lines 1 and 15");
        QCOMPARE(read(text, {{"header_row", "1"}}).rows(), 12);
        QCOMPARE(read(text, {{"header_row", "15"}}).rows(), 13);
        QCOMPARE(read(text, {{"header_row", "15"}, {"first_row", "18"}}).rows(), 11);
        QCOMPARE(read(text, {{"header_row", "0"}, {"first_row", "17"}}).rows(), 12);
        VERIFY_CONTAINS(errorOf([&] {
                            read("p,q,r,s\n" + lines(9, [](int) { return "1,2,3,4"; }) + "\nx,y\n" +
                                 data(","));
                        }),
                        "more than one table");
    }

    void fullWidthRowIsNeverAComment()
    {
        QCOMPARE(read(sample("hash_names.csv")).rows(), 100);
        const auto german = read(sample("german_errors.csv"));
        QCOMPARE(std::pair(german.rows(), german.columns[0].missing()), std::pair(40, 8));
        QCOMPARE(
            read("tag,n\n" + lines(9, [](int r) { return fmt::format("#run{0},{0}", r); })).rows(),
            9);
        QCOMPARE(read("path;n\n//srv;1\n% cover;2\n# remark\nlocal;3\n").rows(), 3);
    }

    void filesInNistsLayoutReadWithNoOptions()
    {
        const std::string preamble = R"(A reference data set
Dataset Name:  Springs           (Springs.dat)

File Format:   ASCII
               Starting Values   (lines 21 to 22)
               Data              (lines 28 to 41)

Data:          1 Response Variable  (y = stretch)
               1 Predictor Variable (x = load)
               14 Observations

Model:         2 Parameters (b1 and b2)

               y = b1 + b2*x  +  e

          Starting values                  Certified Values

        Start 1     Start 2           Parameter     Standard Deviation
  b1 =   10          3             1.2500000000E+00  2.0000000000E-02
  b2 =    0.1        0.5           3.0000000000E-01  7.0000000000E-04

Residual Sum of Squares:                    1.0000000000E-01
Degrees of Freedom:                                12


Data:   y               x
)";
        const auto data =
            load(preamble + lines(14, [](int i) {
                     return fmt::format("{:11.2f}E0 {:9.1f}E0", 1.25 + 2.31 * i * i, 7.7 * i * i);
                 }));
        QCOMPARE(data->table().rows(), 14);
        QCOMPARE(data->table().names(), (Texts{"y", "x"}));
        QCOMPARE(namesOf(data->encoding().targets), Texts{"y"});
    }
};

VITRINE_TEST_MAIN(TableLayoutTest)
#include "table_layout_test.moc"
