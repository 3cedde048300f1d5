#include "tests/support/tensor_checks.h"

#include "core/alignment/triplet_file.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/reference_unet.h"
#include "core/nn/torch_file.h"
#include "core/run/run.h"
#include "core/storage/safetensors.h"
#include "core/table_reading/table_reader.h"
#include "tests/support/file_server.h"
#include "tests/support/program.h"

using namespace vitrine;

namespace {

/// Published data that Vitrine may not carry. docs/performance.md lists it.
Path outside(const std::string& name = {})
{
    const auto folder =
        qEnvironmentVariable("VITRINE_OUTSIDE_DATA", VITRINE_SOURCE_DIR "/../shared/data");
    return Path(folder.toStdString()) / name;
}

} // namespace

class OutsideDataTest : public Suite {
    Q_OBJECT

    Json resultOf(const QString& arguments) const
    {
        return runVitrine(path(""), arguments + " --json").json();
    }

    static QString quoted(const std::string& name)
    {
        return '"' + asQString(outside(name).string()) + '"';
    }

    /// The repeats have five 1-based columns: three objects, the odd one's place, and a rater.
    void writeRepeats(const Path& source) const
    {
        Triplets triplets;
        std::ifstream file(source);
        int odd = 0;
        int rater = 0;
        for (Triplet t; file >> t[0] >> t[1] >> t[2] >> odd >> rater;) {
            std::swap(t.at(odd - 1), t[2]);
            triplets.push_back({t[0] - 1, t[1] - 1, t[2] - 1});
        }
        write("repeats.txt", tripletsText(triplets));
    }

private slots:
    void mnistIsDownloadedCheckedAndCached()
    {
        const auto mnist = outside("mnist");
        const FileServer server(filesIn(mnist.c_str()));
        qputenv("VITRINE_MNIST_URL", server.url().toLatin1());
        QCOMPARE(resultOf("inspect mnist").at("rows"), 70000);
        QCOMPARE(resultOf("inspect mnist").at("rows"), 70000);
        QCOMPARE(server.requests(), 4);
    }

    void strongPenaltyDoesNotCollapseTheModelOnMnist()
    {
        Run run(catalogue(), {"conv-kan", dataAt(outside("mnist")), {{"lambda", "0.005"}}});
        run.apply(Train());
        VERIFY_AT_MOST(0.95, run.record().scores.at("test_accuracy"));
    }

    void referenceUnetMatchesItsAuthorsCode()
    {
        const auto saved = TorchFile(outside("golden/unet_mnist.pth")).readAll();
        const auto io = SafetensorsFile(outside("golden/unet_io.safetensors")).readAll();
        const auto tensor = [&](const char* name) { return toTensor(io.at(name)); };
        const UnetOptions options(
            catalogue().find("diffusion-reference", DataKind::Images).settings());
        Weights weights(&saved, randomFor(0, Stream::Weights), at::kFloat);
        const auto unet =
            makeReferenceUnet(options, weights, {{1, 28, 28}, std::vector<std::string>(10)});
        const auto noise =
            unet->forward({tensor("xt").permute({0, 2, 3, 1}), tensor("t"), tensor("label")});
        VERIFY_AT_MOST(relativeError(noise.permute({0, 3, 1, 2}), tensor("predicted_noise")), 1e-4);
        const auto imported = resultOf("import --out r.vitrine " + quoted("golden/unet_mnist.pth"));
        QCOMPARE(imported.at("steps"), 643);
    }

    void thingsFiguresHold()
    {
        writeRepeats(outside("things/vice_test_triplets.csv"));
        const auto spose = resultOf("align --triplets repeats.txt --measure --features " +
                                    quoted("things/spose_embedding_49d_sorted.txt"));
        VERIFY_AT_MOST(std::abs(spose["test_accuracy"].get<double>() - 0.6299), 6e-5);
        VERIFY_AT_MOST(std::abs(spose["ceiling"].get<double>() - 0.6722), 6e-5);
        const auto learnt = resultOf("align --test repeats.txt --out r.vitrine --triplets " +
                                     quoted("things/behavior_triplets_test10.txt"));
        VERIFY_AT_MOST(0.6, learnt["test_accuracy"].get<double>());
    }

    void realTablesReadWithNoOptions()
    {
        const auto folder = outside("tables");
        for (const auto& [name, rows, columns, missing] :
             {std::tuple("Concrete_Data.csv", 1030, 9, 0),
              {"Concrete_Data.xls", 1030, 9, 0},
              {"airfoil_self_noise.dat", 1503, 6, 0},
              {"winequality-red.csv", 1599, 12, 0},
              {"auto-mpg.csv", 398, 9, 6},
              {"penguins.csv", 344, 8, 2},
              {"ENB2012_data.xlsx", 768, 10, 0},
              {"open_exoplanet_catalogue.txt", 5414, 25, 1248},
              {"KEPLER_solar_system.dat", 8, 4, 0}}) {
            const auto table = readTable(folder / name);
            QCOMPARE(std::tuple(table.rows(), table.columns.size(), table.columns[3].missing()),
                     std::tuple(rows, std::size_t(columns), missing));
        }
    }

    void csvSpectrumReadsCellForCell()
    {
        const auto folder = outside("csv-spectrum");
        for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
            const auto expected =
                Json::parse(readFile((folder / "json" / entry.path().stem()).concat(".json")));
            const auto table = readTable(entry.path());
            QCOMPARE(table.rows(), std::ssize(expected));
            QCOMPARE(table.columns.size(), expected[0].size());
            for (const auto& column : table.columns) {
                for (int r = 0; r < table.rows(); ++r) {
                    const std::string cell = expected[r].at(column.name);
                    const double value = column.values[r];
                    QVERIFY2(std::isnan(value)    ? cell.empty()
                             : column.hasLabels() ? column.labels.at(std::lround(value)) == cell
                                                  : std::stod(cell) == value,
                             entry.path().c_str());
                }
            }
        }
    }

    void nistFilesReadWithNoOptions()
    {
        for (const auto& [name, rows] : {std::pair("Misra1a.dat", 14), {"Thurber.dat", 37}}) {
            const auto table = readTable(outside("nist") / name);
            QCOMPARE(table.rows(), rows);
            QCOMPARE(table.names(), (std::vector<std::string>{"y", "x"}));
        }
    }

    void keplersLawIsFoundInRealTables()
    {
        const auto found = [&](const char* table, const QString& columns) {
            const auto outcome =
                runVitrine(path(""), "discover --seconds 10 " + quoted(table) + ' ' + columns);
            return outcome.out + outcome.err;
        };
        VERIFY_CONTAINS(found("tables/KEPLER_solar_system.dat", "--target p"), "*d^(3/2)");
        VERIFY_CONTAINS(found("tables/open_exoplanet_catalogue.txt",
                              "--target period --inputs semimajoraxis hoststar_mass"),
                        "*semimajoraxis^(3/2)/sqrt(hoststar_mass)");
    }
};

int main(int argc, char** argv)
{
    constexpr int skippedStatus = 77; // as tests/CMakeLists.txt tells CTest
    if (!exists(outside())) {
        qInfo("Skipped: VITRINE_OUTSIDE_DATA names no folder of published data.");
        return skippedStatus;
    }
    return runSuite(argc, argv, [] { return new OutsideDataTest; });
}

#include "outside_data_test.moc"
