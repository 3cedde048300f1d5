#include "core/storage/json.h"
#include "core/table_data/table_preview.h"
#include "core/table_reading/table_reader.h"
#include "tests/support/table_suite.h"

#include <QStringEncoder>
#include <fmt/ranges.h>
#include <set>

using namespace vitrine;

class TableReaderTest : public TableSuite {
    Q_OBJECT
private slots:
    void everydayVariantsReadLikeTheCleanFile_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const QByteArray& text) {
            QTest::newRow(name) << text;
        };
        add("clean", "a,b\n1.5,-2\n1200,NA\n0.25,4\n");
        add("semicolons and commas", "a;b\r\n1,5;-2\r\n1.200;\r\n0,25;4");
        add("tabs and a mark", "\xef\xbb\xbf"
                               "a\tb\n1.5\t-2\n1200\t?\n0.25\t4\n");
        add("runs of spaces", "  a     b\n 1.5  -2 # first\n1200\tnan\n.25    4\n");
        add("title and empty rows",
            "Results, 2024 edition\n\na,b\n1.5,-2\n,\n\n1200,n/a\n0.25,4\n\n");
        add("padded title", "Results,,\n,,\na,b,\n1.5,-2,\n1200,,\n0.25,4,\n");
        add("comments", "# made today\n# by hand, twice\na,b\n1.5,-2\n# odd\n1200,-\n0.25,4\n");
        add("commented header", "# a b\n1.5 -2\n1.2e3 NaN\n0.25 4\n");
        add("spreadsheet numbers", "sep=,\n\"a\",\"b\"\n$1.50,(2)\n\"1,200\",#DIV/0!\n25%,+4\n");
        add("units and a total", "a|b\nm|kg\n1.5|−2\n1 200|\n0.25|4\nTotal|2\n");
        add("header twice and a remark", "a,b\r1.5,-2\ra,b\r1200,\r0.25,4\rSource: the lab\r");
        add("no units and wide digits", "a,b\n-,-\n１．５,－２\n1200,\n0.25,4\n");
        add("UTF-16", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(
                          u"a\tb\n1.5\t-2\n1200\t\n0.25\t4\n"));
    }

    void everydayVariantsReadLikeTheCleanFile()
    {
        QFETCH(QByteArray, text);
        const auto table = read(text.toStdString());
        QCOMPARE(table.names(), (std::vector<std::string>{"a", "b"}));
        QCOMPARE(table.columns[0].values, (std::vector{1.5, 1200.0, 0.25}));
        QCOMPARE(table.columns[1].present(), (std::vector{-2.0, 4.0}));
    }

    void fileWithoutAHeaderKeepsItsFirstRow()
    {
        const auto table = read("1,2,red\n3,4,blue\n5,6,red\n");
        QCOMPARE(table.rows(), 3);
        QCOMPARE(table.columns[2].name, "column3");
        QCOMPARE(read("0,1\n3,4\n5,6\n", {{"header_row", "1"}}).names(),
                 (std::vector<std::string>{"0", "1"}));
    }

    void kindsAreTold()
    {
        const auto table = read(csvOf(",ID,when,sex,remark,level", 30, [](int r, const Uniform&) {
            return fmt::format("{0},{0},{1} Mar 2021,{2},note {0},{3}", r, r + 1,
                               std::array{"Male", "female", "MALE"}.at(r % 3),
                               r == 7 ? "<0.1" : fmt::to_string(r * 0.3));
        }));
        QVERIFY(table.columns[0].numbersTheRows && table.columns[1].numbersTheRows);
        QCOMPARE(table.columns[2].values.front(), 18687);
        QCOMPARE(table.columns[3].labels.size(), 2U);
        QCOMPARE(table.columns[4].kind, ColumnKind::Text);
        QCOMPARE(table.columns[5].missing(), 1);
        VERIFY_CONTAINS(table.notes.back(), "\"<0.1\" on line 9");
    }

    void ambiguousOrBrokenFilesNameTheCause()
    {
        VERIFY_CONTAINS(errorOf([&] { read(""); }), "is empty");
        VERIFY_CONTAINS(errorOf([&] { read("a,b\n"); }), "no rows");
        VERIFY_CONTAINS(errorOf([&] { read("a\tb\n1,234\t5\n2,345\t6\n"); }),
                        "decimals or thousands");
        QCOMPARE(read("a\tb\n1,234\t5\n2,345\t6\n", {{"decimal", "comma"}}).columns[0].values[0],
                 1.234);
        VERIFY_CONTAINS(errorOf([&] { read("x;y\n1.200;2\n950;1\n12.000;7\n"); }),
                        "decimals or thousands");
        VERIFY_CONTAINS(errorOf([&] { read("x,y\n1,5,2,5\n2,5,3,25\n4,5,1,5\n"); }),
                        "decimal commas");

        VERIFY_CONTAINS(errorOf([&] { read("a,b\n1,2\n3,4,5\n6,7\n8,9\n"); }), "Line 3");
        VERIFY_CONTAINS(errorOf([&] { read("a,b\n1,2\n3,\"4\n6,7\n"); }), "never closed");
        VERIFY_CONTAINS(errorOf([&] { read(std::string("\x89PNG\0\0", 6)); }), "is not utf-8 text");
        VERIFY_CONTAINS(errorOf([&] { read("PK\3\4 cut short"); }), "damaged");
        VERIFY_CONTAINS(errorOf([&] { read(std::string(20000, ',').append("1\n")); }), "10000");
        VERIFY_CONTAINS(read("d,x\n01/02/2024,1\n03/04/2024,2\n").columns[0].problem, "date_order");
    }

    void loneColumnMayHaveSpacesInItsName()
    {
        const auto table = read("Length [m]\n1\n2.5-\n");
        QCOMPARE(table.names(), std::vector<std::string>{"Length [m]"});
        QCOMPARE(table.columns[0].values, (std::vector{1.0, -2.5}));
    }

    void otherFileLeansOnTheTrainingConventionsOnlyWhereItIsInDoubt()
    {
        std::string text = "day;x;rare;y\n";
        for (int r = 1; r <= 60; ++r) {
            text += fmt::format("{}/0{}/2024;{},5;{};{}\n", r % 28 + 1, r % 9 + 1, r,
                                r < 3 ? fmt::to_string(r) : "", r * r);
        }
        QCOMPARE(load(text)->encoding().inputs.size(), 1U);
        const SettingValues values{{"decimal", "comma"}, {"inputs", "day; x"}};
        const auto data = load(text, values);
        const auto other = [&](const char* name, const char* rows) {
            return readTableFor(data->encoding(), {write(name, rows)}, settings(values));
        };
        const auto commas = other("commas.csv", "day,x\n01/02/1970,2.125\n");
        QCOMPARE(commas.columns[0].values[0], 31.0);
        QCOMPARE(commas.columns[1].values[0], 2.125);
        QCOMPARE(other("same.csv", "day;x\n01/02/1970;2.125\n").columns[1].values[0], 2125.0);
        QCOMPARE(other("points.csv", "day;x\n01/02/1970;2.5\n").columns[1].values[0], 2.5);
    }

    void quotedCellsReadCellForCell_data()
    {
        QTest::addColumn<QString>("written");
        QTest::addColumn<QString>("cell");
        QTest::newRow("comma") << R"("Leeds, UK")" << "Leeds, UK";
        QTest::newRow("quotes") << R"("a ""big"" one")" << R"(a "big" one)";
        QTest::newRow("JSON") << R"("{""at"": [1.5, 2]}")" << R"({"at": [1.5, 2]})";
        QTest::newRow("line feed") << "\"two\nlines\"" << "two\nlines";
        QTest::newRow("both line ends") << "\"two\r\nlines\"" << "two\r\nlines";
        QTest::newRow("quotes and lines") << "\"so \n\"\"so\"\" \nso\"" << "so \n\"so\" \nso";
        QTest::newRow("UTF-8") << "ŋ" << "ŋ";
    }

    void quotedCellsReadCellForCell()
    {
        QFETCH(QString, written);
        QFETCH(QString, cell);
        for (const char* end : {"\n", "\r\n"}) {
            const auto table =
                read(fmt::format(R"(a,b,c{0}1,{1},""{0}2,plain,3{0})", end, written.toStdString()));
            QCOMPARE(table.names(), (Texts{"a", "b", "c"}));
            QCOMPARE(table.columns[0].values, (std::vector{1.0, 2.0}));
            const auto& quoted = table.columns[1];
            QCOMPARE(quoted.labels.at(std::lround(quoted.values[0])), cell.toStdString());
            QCOMPARE(table.columns[2].present(), std::vector{3.0});
        }
    }

    void recipeRenamesRetypesDerivesAndFilters()
    {
        const auto table = read("a,b,site\n1,2,north\n3,4,south\n5,,north\n7,8,north\n",
                                {{"rename", "a=mass (kg)"},
                                 {"kind", "b=category"},
                                 {"derive", "twice = 2 * `mass (kg)`"},
                                 {"filter", R"(site == "North" and not twice < 5)"}});
        QCOMPARE(table.columns[0].name, "mass (kg)");
        QCOMPARE(table.columns[1].kind, ColumnKind::Category);
        QCOMPARE(table.columns[3].values, (std::vector<double>{10, 14}));
        VERIFY_CONTAINS(table.notes.back(), "keeps 2 of 4");
    }

    void identicalRowsAndGroupsStayOnOneSide()
    {
        const auto text = csvOf("site,x,y", 300, [](int r, const Uniform&) {
            return fmt::format("{},{},{}", r % 20, r % 100, r % 100 * 2);
        });
        for (const auto& [settings, column] : {std::pair(SettingValues{{"inputs", "x"}}, 1),
                                               {{{"split", "group"}, {"group", "site"}}, 0}}) {
            const auto data = load(text, settings);
            std::map<double, std::set<Part>> sides;
            for (const auto part : {Part::Train, Part::Validation, Part::Test}) {
                QVERIFY(!data->rows(part).empty());
                for (const int row : data->rows(part)) {
                    sides[data->table().columns[column].values[row]].insert(part);
                }
            }
            QVERIFY(std::ranges::all_of(
                sides, [](const auto& entry) { return entry.second.size() == 1; }));
        }
        QCOMPARE(std::ranges::min(load(plantsCsv(200), {{"split", "last"}})->rows(Part::Test)),
                 180);
        const auto other = load(plantsCsv(200), {{"test", write("other.csv", plantsCsv(33))}});
        QCOMPARE(other->rows(Part::Test).size(), 33U);
        QCOMPARE(other->rows(Part::Train).size(), 180U);
    }

    void whatIsLeftOutOrAssumedIsSaid()
    {
        const auto notes = fmt::to_string(fmt::join(
            load(plantsCsv(), {{"target", "mass"}, {"derive", "sum = lambda + 2*height"}})->notes(),
            "\n"));
        VERIFY_CONTAINS(notes, "id is left out: it is an identifier");
        VERIFY_CONTAINS(notes, "sum is an exact linear combination of lambda, height");
        VERIFY_CONTAINS(notes, "have gaps");
        VERIFY_CONTAINS(notes, "span decades: light (lux).");
    }

    void unusableChoicesNameTheCause()
    {
        VERIFY_CONTAINS(errorOf([&] { load(plantsCsv(), {{"target", "hieght"}}); }),
                        "no column \"hieght\". Its columns are: id, light");
        VERIFY_CONTAINS(errorOf([&] { load(plantsCsv(3)); }), "too few rows");
        VERIFY_CONTAINS(errorOf([&] { load(plantsCsv(), {{"derive", "c = 1"}, {"target", "c"}}); }),
                        "c is constant");
        VERIFY_CONTAINS(errorOf([&] { load(plantsCsv(), {{"target", "size; mass"}}); }),
                        "only target");
        VERIFY_CONTAINS(errorOf([&] { readTable("formula: log(x)"); }), "undefined");
    }
};

VITRINE_TEST_MAIN(TableReaderTest)
#include "table_reader_test.moc"
