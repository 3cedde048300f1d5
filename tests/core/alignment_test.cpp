#include "tests/support/tensor_checks.h"

#include "core/alignment/aligned_items.h"
#include "core/alignment/judgement_book.h"
#include "core/alignment/triplet_similarity.h"
#include "core/catalogue/presets.h"
#include "core/run/run.h"
#include "core/storage/npy.h"
#include "tests/support/judgements.h"
#include "tests/support/program.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"

using namespace vitrine;

class AlignmentTest : public Suite {
    Q_OBJECT
private:
    Json align(const QString& arguments) const
    {
        return runVitrine(path(""), "align --json " + arguments).json();
    }

private slots:
    void fusedSimilaritiesMatchThePlainOnes()
    {
        for (const int width : {1, 7, 16, 49}) {
            const auto x = randomLeaf({5, width});
            const std::vector places{0, 1, 2, 4, 0, 3, 1, 0, 2};
            VERIFY_AT_MOST(worstDisagreement(
                               [&] { return std::vector{pairSimilarities(x, places)}; },
                               [&] { return std::vector{plainPairSimilarities(x, places)}; }, {x}),
                           1e-5);
        }
    }

    void judgementsReadAlikeHoweverTheyAreSaved()
    {
        const Triplets expected{{0, 11, 2}, {3, 1, 0}};
        for (const auto* text :
             {"0 11 2\n3 1 0", "a,b,odd\r\n0,11,2\r\n\r\n3,1,0\r\n", "My study\n\n0;11;2\n3;1;0\n",
              ",0,1,2\n0,0,11,2\n1,3,1,0\n", "Odd one out\n0 11 2\n3 1 0", "Odd,a,b\n2,0,11\n0,3,1",
              ",a,b,odd\n0,0,11,2\n1,3,1,0\n", "# pairs\n0\t11\t2\t\n3\t1\t0\t\n",
              "0.0e+00 1.1e+01 2.0e+00\n3.0e+00 1.0e+00 0.0e+00\n"}) {
            QCOMPARE(readTriplets(write("t.txt", text)), expected);
        }
        const Array array{ElementType::I32, {2, 3}, std::string(bytesOf(expected))};
        QCOMPARE(readTriplets(write("t.npy", encodeNpy(array))), expected);
    }

    void badJudgementsNameTheLineAndTheCause()
    {
        for (const auto& [line, cause] :
             {std::pair("1 2 4", "out of range: there are 4. Indices count from 0"),
              {"1 2 1", "item 1 twice"},
              {"1 -2 3", "out of range"},
              {"1 2", "has 2 numbers"},
              {"1 2 3 0 1", "has 5 numbers"},
              {"1 x 3", "\"x\""},
              {"1 2.5 3", "2.5"}}) {
            const auto file = write("t.txt", fmt::format("0 1 2\n\n{}\n0 1 3\n", line));
            const auto error = errorOf([&] { readTriplets(file, {4, "there are 4"}); });
            VERIFY_CONTAINS(error, "Line 3 of");
            VERIFY_CONTAINS(error, cause);
        }
    }

    void featuresReadAlikeHoweverTheyAreSaved()
    {
        std::vector<std::string> notes;
        const auto plain =
            readFeatures(write("f.txt", "0.5 1 2\n3 4.5 5\n6 7 8.5\n"), notes).values;
        QCOMPARE(plain.rows, 3);
        for (const auto* text :
             {"0,1,2\n0.5,1,2\n3,4.5,5\n6,7,8.5\n", ",0,1,2\n0,0.5,1,2\n1,3,4.5,5\n2,6,7,8.5\n",
              "name;a;b;c\nant;0,5;1;2\nbee;3;4,5;5\ncat;6;7;8,5\n"}) {
            QVERIFY2(readFeatures(write("f.csv", text), notes).values == plain, text);
        }
        for (const auto* name : {"out.csv", "out.npy"}) {
            writeFeatures(path(name), {plain, {"=a", "b,c", "猫"}});
            QVERIFY(readFeatures(path(name), notes).values == plain);
        }
        VERIFY_CONTAINS(readFile(path("out.csv")), "'=a");
        auto bytes = readFile(path("out.npy"));
        bytes.replace(bytes.find("False"), 5, "True ");
        QCOMPARE(decodeNpy(bytes, "f")(0, 1), 3.0);
        VERIFY_CONTAINS(errorOf([&] { decodeNpy(bytes.substr(0, 150), "f"); }), "damaged");
        VERIFY_CONTAINS(errorOf([&] { readFeatures(write("f.csv", "1.5,2\n3,\n5,6\n"), notes); }),
                        "Row 2");
    }

    void featuresWithTheWrongNumberOfRowsAreRefused()
    {
        auto world = makeJudgedWorld();
        write("t.txt", tripletsText(world.triplets));
        const auto errorWith = [&](int rows) {
            writeFeatures(path("f.npy"), {Matrix(rows, 2, 0.5)});
            const auto outcome =
                runVitrine(path(""), "align --triplets t.txt --features f.npy --out r.vitrine");
            return outcome.status == 2 ? outcome.err : "";
        };
        VERIFY_CONTAINS(errorWith(world.features.rows - 1), "Line ");
        VERIFY_CONTAINS(errorWith(world.features.rows - 1), "f.npy has 89 rows");
        VERIFY_CONTAINS(errorWith(world.features.rows + 1), "Row 91 is the first too many");
    }

    void rowsThatMayBeMisplacedAreRefused()
    {
        const auto errorWith = [&](const QString& arguments) {
            return runVitrine(path(""), "align --steps 1 --out r.vitrine " + arguments).err;
        };
        const auto world = makeJudgedWorld();
        write("t.txt", tripletsText(world.triplets));
        write("names.txt", fmt::format("name\n{}", fmt::join(allIndices(90), "\n")));
        VERIFY_CONTAINS(errorWith("--triplets t.txt --names names.txt"), "no header");
        write("gap.csv", csvOf("a,b", 95, [](int row, const Uniform& uniform) {
                  return row == 4 ? "," : fmt::format("{},{}", uniform(), uniform());
              }));
        VERIFY_CONTAINS(errorWith("--triplets t.txt --features gap.csv"), "line 6");
        write("mixed.csv", csvOf(",a", 90, [](int row, const Uniform& uniform) {
                  return fmt::format("{},{}", row * 7 % 90, uniform());
              }));
        VERIFY_CONTAINS(errorWith("--triplets t.txt --features mixed.csv"), "another order");
    }

    void tiesCountAsWrongAndRepeatsGiveACeiling()
    {
        write("f.txt", "1.5 0\n1.5 0\n1.5 0\n0 1.5\n");
        write("t.txt", "0 1 2\n0 1 3\n1 0 3\n3 0 1\n");
        const auto result = align("--triplets t.txt --features f.txt --measure");
        QCOMPARE(result["test_accuracy"].get<double>(), 0.5);
        QCOMPARE(result["ceiling"].get<double>(), 2.0 / 3);
    }

    void splitsKeepRepeatsAndItemsOnOneSide()
    {
        auto all = makeJudgedWorld().triplets;
        const auto repeats = all;
        all.insert(all.end(), repeats.begin(), repeats.end());
        const auto split =
            TripletSplit::atRandom(all, TripletSplit::By::Triplets, randomFor(0, Stream::Split));
        QCOMPARE(split.train.size() + split.test.size(), all.size());
        QVERIFY(std::ranges::find_first_of(split.train, split.test) == split.train.end());
        const auto [train, test] =
            TripletSplit::atRandom(all, TripletSplit::By::Items, randomFor(0, Stream::Split));
        const auto seen = UsedItems(train).items;
        QVERIFY(std::ranges::find_first_of(seen, UsedItems(test).items) == seen.end());
    }

    void linearMapCarriesOverToUnseenItems()
    {
        const auto world = makeJudgedWorld();
        write("t.txt", tripletsText(world.triplets));
        writeFeatures(path("f.npy"), {world.features});
        const auto result =
            align("--triplets t.txt --features f.npy --set split=items --out r.vitrine");
        VERIFY_AT_MOST(result["accuracy_before"].get<double>() + 0.2,
                       result["test_accuracy"].get<double>());

        runVitrine(path(""), "features r.vitrine --out aligned.npy --json").json();
        const auto exported = align("--triplets t.txt --features aligned.npy --measure");
        const auto own = runVitrine(path(""), "eval r.vitrine --data t.txt --json").json();
        QCOMPARE(exported["test_accuracy"].get<double>(), own["test_accuracy"].get<double>());
        QCOMPARE(runVitrine(path(""), "features r.vitrine --out f.npy").status, 2);
    }

    void movedJudgementsAndImagesAreToldFromOthers()
    {
        const auto world = makeJudgedWorld();
        const auto images = writeShapes(path("shapes"));
        Run(catalogue(), {"align-classifier",
                          dataAt(write("t.txt", tripletsText(world.triplets))),
                          {{"images", images.source}}})
            .save(path("r.vitrine"));
        rename(path("shapes"), path("moved"));
        rename(path("t.txt"), path("moved.txt"));
        Run run(catalogue(), path("r.vitrine"), Device::Cpu, path("moved"));
        VERIFY_CONTAINS(errorOf([&] { run.moveData(write("other.txt", "0 1 2")); }),
                        "not the ones");
        run.moveData(path("moved.txt"));
        run.step();
        run.apply(Reset());
        QCOMPARE(run.spec().data.source, path("moved.txt").string());
    }

    void fineTuningRaisesAgreementAndKeepsAccuracy()
    {
        runVitrine(path(""), "train --preset conv-kan --data fashion-mnist --out c.vitrine --json")
            .json();
        const auto result =
            align("--triplets synthetic:brightness --model c.vitrine --out r.vitrine");
        const auto figure = [&](const char* key) { return result[key].get<double>(); };
        VERIFY_AT_MOST(figure("accuracy_before") + 0.1, figure("test_accuracy"));
        VERIFY_AT_MOST(figure("classification_accuracy_before") - 0.01,
                       figure("classification_accuracy"));
        QCOMPARE(Run(catalogue(), path("r.vitrine")).model().scores().at("test_accuracy"),
                 figure("classification_accuracy"));
    }

    void twoBooksOnOneSetLoseNothing()
    {
        const auto images = loadImageSet(writeShapes(path("shapes")).source);
        JudgementBook first(path("books"), images);
        JudgementBook second(path("books"), images);
        const auto asked = first.question();
        first.answer(0);
        second.answer(1);
        first.answer(2);
        second.undo();
        const auto kept = JudgementBook(path("books"), images).judgements();
        QCOMPARE(kept.size(), 2U);
        QCOMPARE(kept[0][2], asked[0]);
    }
};

VITRINE_TEST_MAIN(AlignmentTest)
#include "alignment_test.moc"
