#include "tests/support/tensor_checks.h"

#include "core/attention/block_runner.h"
#include "core/attention/checkpoint_blocks.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/checkpoint_import.h"
#include "core/storage/safetensors.h"
#include "tests/support/checkpoints.h"
#include "tests/support/program.h"

using namespace vitrine;

class CheckpointTest : public Suite {
    Q_OBJECT
private slots:
    void importTakesTheRightWeights_data()
    {
        QTest::addColumn<bool>("averaged");
        for (const char* name : {"namespace.pth", "protocol_5.pth", "lightning.ckpt",
                                 "keep_vars.pth", "compiled.bin"}) {
            QTest::newRow(name) << false;
        }
        for (const char* name :
             {"ema_beside.pth", "ema_inside.pth", "ema_list.pth", "ema_dotless.ckpt",
              "ema_uncounted.pth", "weight_averaging.ckpt", "averaged_model.pth"}) {
            QTest::newRow(name) << true;
        }
    }

    void importTakesTheRightWeights()
    {
        QFETCH(const bool, averaged);
        const auto imported =
            importCheckpoint(catalogue(), storedCheckpoint(QTest::currentDataTag()));
        QCOMPARE(imported.averaged, averaged);
        VERIFY_CONTAINS(imported.account, averaged ? "the averaged weights" : "none as averaged");
        QCOMPARE(imported.run->record().step, 7);
        const auto arrays = imported.run->state(Contents::WeightsOnly).model.arrays;
        QCOMPARE(arrays.size(), 60U);
        for (const auto& [name, array] : arrays) {
            const double parameter = averaged ? 0.5 : 0.25;
            const double expected = name.find("running_") != name.npos ? 1 : parameter;
            QVERIFY2(toTensor(array).eq(expected).all().item<bool>(), name.c_str());
        }
    }

    void importNamesTheTensorsThatItDoesNotKnow()
    {
        for (const auto& [file, cause] : {std::pair("extra_layer.pth", ": block1.conv1.bias."),
                                          {"extra_buffer.ckpt", ": state_dict.betas."},
                                          {"other_network.ckpt", "state_dict.weight"},
                                          {"sd2.ckpt", "vitrine attention"}}) {
            const auto stored = storedCheckpoint(file);
            VERIFY_CONTAINS(errorOf([&] { importCheckpoint(catalogue(), stored); }), cause);
        }
    }

    void importCommandSaysWhatItTookAndLeft()
    {
        write("unet.pth", readFile(storedCheckpoint("ema_beside.pth")));
        const auto outcome = runVitrine(path(""), "import unet.pth --out unet.vitrine --json");
        QCOMPARE(outcome.json().at("averaged"), true);
        VERIFY_CONTAINS(outcome.err, "Took the averaged weights under \"ema.\"");
        VERIFY_CONTAINS(importCheckpoint(catalogue(), storedCheckpoint("namespace.pth")).account,
                        "Not imported: optimizer.");
    }

    void laterBlockGetsItsOwnHeadsAndMatchesDiffusers()
    {
        const auto inputs = storedCheckpoint("sd2_io.safetensors");
        const auto expected = toTensor(SafetensorsFile(inputs).read("out"));
        write("sd2.ckpt", readFile(storedCheckpoint("sd2.ckpt")));
        write("in.safetensors", readFile(inputs));
        const QString command = "attention sd2.ckpt --block middle_block.1 --inputs in.safetensors "
                                "--out out.safetensors --json";
        const auto error = [&] {
            return relativeError(toTensor(SafetensorsFile(path("out.safetensors")).read("out")),
                                 expected);
        };
        const auto outcome = runVitrine(path(""), command);
        QCOMPARE(outcome.json().at("heads"), 2);
        VERIFY_CONTAINS(outcome.err, "2 heads of 64 channels, as in Stable Diffusion 2.x and XL");
        VERIFY_AT_MOST(error(), 1e-4);
        VERIFY_CONTAINS(runVitrine(path(""), command + " --heads 8").err, "as asked");
        VERIFY_AT_MOST(1e-2, error());
    }

    void headsFollowTheFormOfTheBlock()
    {
        const auto headsOf = [&](int channels, int context, const Shape& projection) {
            const auto zeros = [](const Shape& shape) { return toArray(at::zeros(shape)); };
            const Arrays block{{"a.norm.weight", zeros({channels})},
                               {"a.norm.bias", zeros({channels})},
                               {"a.proj_in.weight", zeros(projection)},
                               {"a.transformer_blocks.0.attn2.to_k.weight", zeros({1, context})}};
            return findBlock(write("sd.safetensors", encodeSafetensors(block)), "a").heads;
        };
        QCOMPARE(headsOf(320, 768, {320, 320, 1, 1}), 8);
        QCOMPARE(headsOf(320, 1024, {320, 320}), 5);
        QCOMPARE(headsOf(320, 1024, {320, 320, 1, 1}), 5);
        QCOMPARE(headsOf(640, 2048, {640, 640}), 10);
        QCOMPARE(headsOf(768, 1280, {768, 768}), 12);
    }

    void checkpointIsNeverTakenForATable()
    {
        for (const QString name : {"sd.ckpt", "model.bin"}) {
            write(name.toStdString(), readFile(storedCheckpoint("sd2.ckpt")));
            const auto listed = runVitrine(path(""), "inspect --json " + name).json();
            QCOMPARE(listed.at("blocks").at(0).at("heads"), 2);
        }
        write("sd.safetensors", encodeSafetensors(blockTensors("mid.")));
        for (const QString name : {"sd.ckpt", "model.bin", "sd.safetensors"}) {
            const auto trained =
                runVitrine(path(""), "train --preset mlp --out r.vitrine --data " + name);
            QCOMPARE(trained.status, 2);
            VERIFY_CONTAINS(trained.err, name + " is a checkpoint");
        }
        write("cut.ckpt", readFile(path("sd.ckpt")).substr(0, 2000));
        VERIFY_CONTAINS(runVitrine(path(""), "inspect cut.ckpt").err, "cut.ckpt is cut short");
    }

    void nullMetadataIsNoMetadata()
    {
        auto bytes = encodeSafetensors(blockInputs(), {{"a", ""}});
        bytes.replace(bytes.find(R"({"a":""})"), 8, "null    ");
        SafetensorsFile file(write("null.safetensors", bytes));
        QVERIFY(file.metadata().empty());
        QVERIFY(file.readAll() == blockInputs());
    }
};

VITRINE_TEST_MAIN(CheckpointTest)
#include "checkpoint_test.moc"
