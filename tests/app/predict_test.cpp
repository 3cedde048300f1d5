#include "tests/support/program.h"
#include "tests/support/table_suite.h"

using namespace vitrine;

class PredictTest : public TableSuite {
    Q_OBJECT
    void train(const std::string& text, const QString& options = {})
    {
        write("train.csv", text);
        runVitrine(path(""), "train --preset kan --data train.csv --out run.vitrine --json --steps "
                             "30 --set hidden=1 " +
                                 options)
            .json();
    }

    /// The cells of each line that predict prints, its header included.
    QList<QStringList> predict(const std::string& text, const QString& options = {})
    {
        write("new.csv", text);
        const auto outcome = runVitrine(path(""), "predict run.vitrine --data new.csv " + options);
        QList<QStringList> rows;
        for (const auto& line :
             (outcome.status == 0 ? outcome.out : outcome.err).trimmed().split('\n')) {
            rows.push_back(line.split(','));
        }
        return rows;
    }

    QString column(const QList<QStringList>& rows, const QString& name)
    {
        QStringList cells;
        for (const auto& row : rows.mid(1)) {
            cells.push_back(row.value(rows[0].indexOf(name)));
        }
        return cells.join(' ');
    }

private slots:
    void eachRowInGivesOneRowOut()
    {
        train(sample("plants.csv"));
        const auto rows = predict(sample("plants_new.csv"));
        QCOMPARE(rows[0],
                 (QStringList{"prediction", "outside_training_range", "has_gaps", "line"}));
        QCOMPARE(column(rows, "line"), "2 3 4");
        QCOMPARE(column(rows, "has_gaps"), "0 1 0");
        const auto awkward =
            predict("New plots\n\nid,site,water,light,line\n,,,,\n007,East,2,1000,a\n\n"
                    "#x,South,4,1200,=b\nTotal,East,2,1000,c\n\n\n",
                    "--keep id line");
        QCOMPARE(column(awkward, "line"), "4 5 6 7 8");
        QCOMPARE(column(awkward, "id"), " 007  #x Total");
        QCOMPARE(column(awkward, "line_input"), " a  '=b c");
        QCOMPARE(awkward[5][0], rows[1][0]);
        VERIFY_CONTAINS(predict(sample("plants_new.csv"), "--keep plot")[0][0],
                        "no column \"plot\"");
    }

    void loneColumnKeepsItsEmptyLinesAndDecimalCommas()
    {
        train(csvOf("x;y", 40,
                    [](int r, const Uniform&) { return fmt::format("{},5;{}", r, 2 * r + 1); }));
        const auto rows = predict("x\n\n1,5\n\n2,25\n");
        QCOMPARE(column(rows, "has_gaps"), "1 0 1 0");
        VERIFY_AT_MOST(std::abs(rows[4][0].toDouble() - 4.5), 0.1);
    }

    void cellsAreReadAsInTraining()
    {
        train(sample("german.csv"));
        QCOMPARE(predict(sample("german_new.csv")), predict("masse,preis\n2,2000\n"));
        train(sample("sodium.csv"));
        VERIFY_AT_MOST(std::abs(predict("element,x\nNa,0.5\n")[1][0].toDouble() - 1.5), 0.01);
        QCOMPARE(column(predict("element,x\nK,-999\n"), "has_gaps"), "1");
        train(sample("clock.csv"));
        VERIFY_AT_MOST(std::abs(predict("time\n1 March 2024 10:15\n")[1][0].toDouble() -
                                (20 + 60 / std::exp(1))),
                       0.1);
        train(sample("cp1252_de.csv"), "--set encoding=windows-1252 --inputs 1 2");
        QCOMPARE(predict("Prüfer;Temp (°C)\nMu\u0308ller;5,125\n", "--set encoding=utf-8"),
                 predict("Pr\xfc"
                         "fer;Temp (\xb0"
                         "C)\nM\xfcller;5,125\n"));
    }

    void derivedInputNeedsNoRowWithItsLabel()
    {
        const auto row = [](int r, const Uniform& uniform) {
            const double x = uniform();
            return fmt::format("{},{},{}", std::array{"east", "north", "south"}.at(r % 3), x,
                               x + (r % 3 == 1 ? 5 : 0));
        };
        train(csvOf("site,x,y", 90, row), "--set \"derive=n = site == 'north'\" --inputs x n");
        VERIFY_AT_MOST(std::abs(predict("site,x\nsouth,0.5\n")[1][0].toDouble() - 0.5), 0.1);
        VERIFY_AT_MOST(std::abs(predict("site,x\nNORTH,0.5\n")[1][0].toDouble() - 5.5), 0.1);
    }
};

VITRINE_TEST_MAIN(PredictTest)
#include "predict_test.moc"
