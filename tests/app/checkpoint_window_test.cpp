#include "tests/support/checkpoints.h"
#include "tests/support/driver.h"
#include "widgets/attention/attention_view.h"

using namespace vitrine;

namespace {

void runStoredBlock(Driver& ui)
{
    ui.drop(storedCheckpoint("sd2.ckpt"));
    ui.click("Choose inputs…");
    ui.answerFileDialog(storedCheckpoint("sd2_io.safetensors"));
    Driver::waitFor("the block", [&] { return !ui.label("Heads used").isEmpty(); });
}

/// The first entry of each matrix, as its tooltip gives it.
std::vector<double> cornersOf(const ComputationDiagram& diagram)
{
    std::vector<double> values(7);
    for (int stage = 0; stage < std::ssize(values); ++stage) {
        const auto readout = diagram.readoutAt(diagram.stageRect(stage).topLeft());
        values[stage] = readout.section("= ", -1).toDouble();
    }
    return values;
}

} // namespace

class CheckpointWindowTest : public Suite {
    Q_OBJECT
private slots:
    void blockRunsWithItsFamilysHeadsUnlessOthersAreTyped()
    {
        Driver ui;
        runStoredBlock(ui);
        QCOMPARE(ui.label("Heads used"),
                 "2 heads of 64 channels, as in Stable Diffusion 2.x and XL.");
        ui.type("Heads", "4");
        QTRY_VERIFY(ui.label("Heads used").startsWith("4 heads of 32 channels, as asked."));
    }

    void computationShowsTheMeanOfTheHeads()
    {
        Driver ui;
        runStoredBlock(ui);
        ui.choose("Head", "All heads");
        ui.choose("Attention page", "Computation");
        QCOMPARE(ui.find<QComboBox>("Head").currentText(), "Mean of heads");
        const auto& diagram = ui.find<ComputationDiagram>("Attention diagram");
        const auto mean = cornersOf(diagram);
        ui.choose("Head", "Head 1");
        const auto first = cornersOf(diagram);
        ui.choose("Head", "Head 2");
        const auto second = cornersOf(diagram);
        QVERIFY(first != second);
        for (std::size_t i = 0; i < mean.size(); ++i) {
            // A readout has three digits.
            VERIFY_AT_MOST(std::abs(mean[i] - (first[i] + second[i]) / 2),
                           0.006 * (std::abs(first[i]) + std::abs(second[i])));
        }
    }

    void importedRunSaysWhichWeightsItHas()
    {
        Driver ui;
        ui.drop(storedCheckpoint("ema_dotless.ckpt"));
        Driver::waitFor("the run", [&] { return ui.page().document().snapshot() != nullptr; });
        ui.catchUp();
        const auto& note = ui.find<MessageBar>("Import note");
        QVERIFY(note.isVisible());
        VERIFY_CONTAINS(note.text(), "Took the averaged weights");
    }
};

VITRINE_TEST_MAIN(CheckpointWindowTest)
#include "checkpoint_window_test.moc"
