#include "core/rows/text_file.h"
#include "tests/support/table_suite.h"

using namespace vitrine;

class TableColumnsTest : public TableSuite {
    Q_OBJECT
    /// A column that goes through these cells ten times.
    Column columnOf(const Texts& cells)
    {
        const auto row = [&](int r, const Uniform& uniform) {
            return fmt::format("{},{}", cells[r % cells.size()], uniform());
        };
        return read(csvOf("c,y", 10 * static_cast<int>(cells.size()), row)).columns[0];
    }

    Texts inputsOf(const std::string& text, const SettingValues& values = {})
    {
        return namesOf(load(text, values)->encoding().inputs);
    }

private slots:
    void textThatIsNotValidNamesItsLineAndTheSetting()
    {
        const auto message = errorOf([&] { read(sample("cp1252_fr_thousands.csv")); });
        VERIFY_CONTAINS(message, "Line 5 of");
        VERIFY_CONTAINS(message, "set encoding");
        const auto late = csvOf(
            "x,y", 30'000, [](int r, const Uniform&) { return r == 29'000 ? "\xe9,1" : "1,2"; });
        VERIFY_CONTAINS(errorOf([&] { read(late); }), "Line 29002 of");
        VERIFY_CONTAINS(errorOf([&] { read("x,y\n1,2\n3,\xc3"); }), "Line 3 of");
        VERIFY_CONTAINS(errorOf([&] { read("x,y\n", {{"encoding", "klingon"}}); }), "no encoding");

        const SettingValues western{{"encoding", "windows-1252"}};
        const auto german = read(sample("cp1252_de.csv"), western);
        QCOMPARE(german.names(), (Texts{"Prüfer", "Temp (°C)", "Preis", "Größe"}));
        QCOMPARE(german.columns[0].labels, (Texts{"Möller", "Müller"}));
        QCOMPARE(german.columns[2].values.front(), 26.31);
        const auto french = read(sample("cp1252_fr_thousands.csv"), western);
        QCOMPARE(french.columns[1].missing(), 0);
        QCOMPARE(french.columns[1].values[3], 1126.97);
        QCOMPARE(read("\xef\xbb\xbfé,y\n1,2\n", western).columns[0].name, "é");
    }

    void restOfTheColumnSaysWhatIsAGap()
    {
        QCOMPARE(read(sample("sodium.csv")).columns[0].labels, (Texts{"K", "Li", "Na"}));
        QCOMPARE(read(sample("minus_class.csv")).columns[1].labels.size(), 3U);
        QCOMPARE(columnOf({"EU", "NA", "AS"}).missing(), 0);
        QCOMPARE(columnOf({"None", "Mild", "Severe"}).missing(), 0);
        QCOMPARE(columnOf({"+", "-", "NA"}).missing(), 10);
        QCOMPARE(columnOf({"male", "female", "NA", "-", "?"}).missing(), 30);
        QCOMPARE(columnOf({"True", "False", "None"}).missing(), 10);
        const auto numbers = columnOf({"0", "1", "None", "Na", "-"});
        QCOMPARE(std::pair(numbers.kind, numbers.missing()), std::pair(ColumnKind::Number, 30));
        const auto costs = read(sample("accounting.csv")).columns[1];
        QCOMPARE(std::pair(costs.missing(), costs.values[0]), std::pair(0, 0.0));
    }

    void farOffCodeIsMissing()
    {
        const auto table = read(sample("sentinel.csv"));
        QCOMPARE(table.columns[0].missing() + table.columns[1].missing(), 2);
        VERIFY_CONTAINS(table.notes.back(), "-9999");
        QCOMPARE(columnOf({"0", "2500", "-999", "-9999.0"}).missing(), 20);
        QCOMPARE(columnOf({"-1200", "-999", "300"}).missing(), 0);
        QCOMPARE(columnOf({"-950", "-999", "-9999"}).missing(), 10);
        QCOMPARE(read(sample("sentinel.csv"), {{"missing_codes", "false"}}).columns[0].missing(),
                 0);
    }

    void decimalCommaLeavesASheetsOwnNumbersAlone()
    {
        const auto table =
            readTable(fixture("sheets/text_commas.xlsx"), Recipe(settings({{"decimal", "comma"}})));
        const auto& x = table.columns[table.indexOf("x")];
        QCOMPARE(x.missing(), 0);
        QVERIFY(rangeOf(x.values).low >= 1 && rangeOf(x.values).high <= 9);
    }

    void spellingsOfOneWordAreOneCategory()
    {
        QCOMPARE(columnOf({"Zürich", "Zu\u0308rich", "ZÜRICH\u00a0", "Zurich"}).labels,
                 (Texts{"Zurich", "Zürich"}));
        QCOMPARE(read("Gro\u0308ße,y\n1,2\n").find("Größe"), 0);
    }

    void columnThatNumbersTheRowsIsLeftOut()
    {
        QCOMPARE(inputsOf(sample("row_counter.csv")), (Texts{"a", "b"}));
        QCOMPARE(inputsOf(sample("patient_number.csv")), (Texts{"a", "b"}));
        const auto isUsed = [&](const std::string& name, int first, int stride = 1) {
            const auto row = [=](int r, const Uniform& u) {
                return fmt::format("{},{},{}", first + stride * r, u(), u());
            };
            return inputsOf(csvOf(name + ",a,y", 40, row)).size() == 2;
        };
        for (const auto* name : {"sample", "instant", "Lfd. Nr.", "RecordNumber", "zeile"}) {
            QVERIFY2(!isUsed(name, 1), name);
        }
        QVERIFY(!isUsed("subject", 301, 2));
        for (const auto* name :
             {"day", "Day no.", "x", "t", "atomic_number", "load (kN)", "sample_size"}) {
            QVERIFY2(isUsed(name, 1), name);
        }
        QVERIFY(isUsed("year", 1950) && isUsed("vintage", 1980) && isUsed("voltage", 200));
        QCOMPARE(
            inputsOf(csvOf("sample,y", 40,
                           [](int r, const Uniform& u) { return fmt::format("{},{}", r, u()); })),
            Texts{"sample"});
    }

    void dateIsElapsedTimeWhereThereIsNoOtherInput()
    {
        const auto data = load(sample("clock.csv"));
        const auto& inputs = data->encoding().inputs;
        QCOMPARE(inputs.at(0).unit, "minutes since 2024-03-01 10:00:00");
        QCOMPARE(CodedColumns(data->table(), inputs).values(std::array{0, 1, 59}).values,
                 (std::vector<double>{0, 1, 59}));
        QCOMPARE(inputsOf(sample("plants.csv")), (Texts{"site", "water", "light"}));
        const auto unitOf = [&](const std::function<std::string(int)>& cell) {
            const auto row = [&](int r, const Uniform& u) {
                return fmt::format("{},{},{}", r, cell(r), u());
            };
            return load(csvOf("id,when,y", 12, row))->encoding().inputs.at(0).unit;
        };
        QCOMPARE(unitOf([](int r) { return fmt::format("9:30:{:02}.25", 4 * r); }),
                 "seconds since 9:30:00.250");
        QCOMPARE(unitOf([](int r) { return fmt::format("{}:00 PM", r + 1); }),
                 "hours since 12:00:00");
        QCOMPARE(unitOf([](int r) { return fmt::format("{}-03", 2001 + r); }),
                 "years since 2001-03-01");
        QCOMPARE(unitOf([](int r) { return fmt::format("{}.01.2020", 10 + r); }),
                 "days since 2020-01-10");
        QCOMPARE(dateIn("2024-03-31T03:00:00+02:00", DateOrder::YearFirst),
                 dateIn("Sun, 31 Mar 2024 01:00:00 GMT", DateOrder::YearFirst));
    }

    void defaultTargetIsAColumnThatCanBeOne()
    {
        const auto text = csvOf("x,y,batch,remark,when,order", 40, [](int r, const Uniform& u) {
            return fmt::format("{},{},7,{},2024-01-{:02},{}", u(), u(),
                               r % 10 == 0 ? std::array{"late", "wet"}.at(r / 20) : "", r % 28 + 1,
                               r + 1);
        });
        const auto targetsOf = [&](const SettingValues& values) {
            return namesOf(load(text, values)->encoding().targets);
        };
        QCOMPARE(targetsOf({}), Texts{"y"});
        const auto checked = csvOf("x,y,Notes", 20, [](int r, const Uniform& u) {
            return fmt::format("{},{},{}", u(), u(), r % 2 == 0 ? "ok" : "redone");
        });
        QCOMPARE(namesOf(load(checked)->encoding().targets), Texts{"y"});
        QCOMPARE(targetsOf({{"derive", "square = x^2"}}), Texts{"y"});
        QCOMPARE(targetsOf({{"derive", "z = log(y)"}}), Texts{"z"});
        QCOMPARE(inputsOf(text, {{"derive", "z = log(y)"}}), (Texts{"x", "remark"}));
    }

    void categoryMayHaveThousandsOfLevels()
    {
        const auto data = load(csvOf("postcode,y", 30'000, [](int r, const Uniform& u) {
            return fmt::format("P{},{}", r % 3000, u());
        }));
        QCOMPARE(data->encoding().inputs.at(0).levels.size(), 3000U);
    }

    void oneKnownSideSettlesACondition()
    {
        const auto kept = [&](const char* filter) {
            return read("a,b\n1,\n,1\n0,\n,\n0,0\n1,1\n", {{"filter", filter}}).lines;
        };
        QCOMPARE(kept("a > 0 or b > 0"), (std::vector{2, 3, 7}));
        QCOMPARE(kept("not (a > 0 and b > 0)"), (std::vector{4, 6}));
        QCOMPARE(kept("not (a > 0 or b > 0)"), std::vector{6});
        QCOMPARE(kept("(a == 0 and b == 0) or b or a"), (std::vector{2, 3, 6, 7}));
        QCOMPARE(kept("a + b + 5 > 0"), (std::vector{6, 7}));
    }

    void formulasCompareLabelsByTheirText()
    {
        const std::string text =
            "from,to,gear\nRome,Rome,3\nOslo,Bern,5\nRome,Oslo,3\nOslo,Oslo,4\n";
        QCOMPARE(read(text, {{"filter", "from == to"}}).lines, (std::vector{2, 5}));
        QCOMPARE(read(text, {{"filter", "gear == 3"}, {"kind", "gear=category"}}).lines,
                 (std::vector{2, 4}));
        VERIFY_CONTAINS(errorOf([&] { read(text, {{"filter", R"(to == "Roma")"}}); }),
                        "no value \"Roma\"");
        VERIFY_CONTAINS(errorOf([&] { read(text, {{"derive", "z = 2 * to"}}); }),
                        "only compare it");
    }

    void derivedInputMayNotUseTheTarget()
    {
        const SettingValues values{{"target", "height"},
                                   {"derive", "a = height / water; b = 2 * a"}};
        VERIFY_CONTAINS(errorOf([&] { load(sample("plants.csv"), values); }),
                        "a derives from the target height");
        auto chosen = values;
        chosen["inputs"] = "b";
        VERIFY_CONTAINS(errorOf([&] { load(sample("plants.csv"), chosen); }),
                        "b derives from the target");
        chosen["inputs"] = "water";
        QCOMPARE(inputsOf(sample("plants.csv"), chosen), Texts{"water"});
    }
};

VITRINE_TEST_MAIN(TableColumnsTest)
#include "table_columns_test.moc"
