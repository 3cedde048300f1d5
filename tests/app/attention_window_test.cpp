#include "core/storage/safetensors.h"
#include "tests/support/checkpoints.h"
#include "tests/support/driver.h"
#include "tests/support/shapes.h"
#include "widgets/attention/attention_view.h"
#include "widgets/diffusion/denoise_view.h"

using namespace vitrine;

namespace {

AttentionView& viewIn(Driver& ui)
{
    auto* view = ui.workspace().currentWidget()->findChild<AttentionView*>();
    Driver::waitFor("maps", [&] { return !view->shownWeights().empty(); });
    return *view;
}

AttentionView& openBundled(Driver& ui)
{
    ui.click("See where it attends");
    ui.waitUntilIdle();
    ui.press(ui.find("Attention step"), Qt::Key_End);
    return viewIn(ui);
}

double sumOf(const std::vector<float>& weights)
{
    return std::reduce(weights.begin(), weights.end(), 0.0);
}

} // namespace

class AttentionWindowTest : public Suite {
    Q_OBJECT
private slots:
    void pointingAtAPixelShowsWhereItAttendsAtOnce()
    {
        Driver ui;
        const auto& view = openBundled(ui);
        auto& picker = ui.find<PixelPicker>("Attending pixel");
        QVERIFY(picker.isVisible());
        const auto before = view.shownWeights();
        const QPointF corner = picker.imageRect(0).topLeft() + QPoint(2, 2);
        ui.pointAt(picker, corner);
        QVERIFY(view.shownWeights() != before);
        VERIFY_AT_MOST(std::abs(sumOf(view.shownWeights().at(0)) - 1), 1e-4);
        VERIFY_CONTAINS(ui.label("Map caption"), "Row 1, column 1 ");
        ui.press(picker, Qt::Key_Down);
        VERIFY_CONTAINS(ui.label("Map caption"), "Row 2, column 1 ");
        ui.choose("Head", "All heads");
        QCOMPARE(view.shownWeights().size(), 4U);
    }

    void trainedCrossAttentionIsNotFlat()
    {
        Driver ui;
        const auto& view = openBundled(ui);
        ui.choose("Layer", "attention2, cross");
        ui.choose("Head", "All heads");
        ui.choose("Token", "Token 2");
        double spread = 0;
        for (const auto& weights : view.shownWeights()) {
            spread =
                std::max<double>(spread, std::ranges::max(weights) - std::ranges::min(weights));
        }
        VERIFY_AT_MOST(0.3, spread);
    }

    void mapsFollowTheScrubberAndTheSample()
    {
        Driver ui;
        const auto& view = openBundled(ui);
        const auto& samples = *ui.page().findChild<DenoiseView*>();
        auto before = view.shownWeights();
        ui.press(ui.find("Attention step"), Qt::Key_Left);
        QTRY_VERIFY(view.shownWeights() != before);
        QCOMPARE(samples.position(), 9);
        before = view.shownWeights();
        auto& strip = ui.find<ImageGrid>("Attention samples");
        ui.clickAt(strip, strip.imageRect(3).center());
        QCOMPARE(samples.selectedSample(), 3);
        QTRY_VERIFY(view.shownWeights() != before);
    }

    void diagramAndCostsDescribeLinearAttention()
    {
        Driver ui;
        ui.openNew({"diffusion-reference", writeShapes(path("shapes"), 1, 8), {{"batch", "4"}}});
        ui.showTab("Attention");
        VERIFY_CONTAINS(ui.label("No attention"), "Press Generate");
        ui.type("Sampler steps", "2");
        ui.click("Generate");
        VERIFY_AT_MOST(std::abs(sumOf(viewIn(ui).shownWeights().at(0)) - 1), 1e-4);
        ui.choose("Attention page", "Computation");
        const auto& diagram = ui.find<ComputationDiagram>("Attention diagram");
        VERIFY_CONTAINS(diagram.accessibleDescription(), "Context Kᵀ V 32 × 32");
        VERIFY_CONTAINS(diagram.readoutAt(diagram.stageRect(4).topLeft()), "Kᵀ V [0, 0] = ");
        ui.choose("Attention page", "Cost");
        const auto& memory = ui.find<Plot>("Attention memory").content();
        QTRY_COMPARE_WITH_TIMEOUT(memory.series.size(), 3U, 60'000);
        VERIFY_AT_MOST(10 * memory.series[2].y.back(), memory.series[0].y.back());
    }

    void cardTrainsAModelWhoseClassComesFromTokens()
    {
        Driver ui;
        ui.drop(writeShapes(path("shapes"), 1, 8).source);
        ui.click("Train with attention");
        Driver::waitFor("steps", [&] { return ui.snapshot().record.step > 150; });
        ui.tool("Train");
        const auto& losses = ui.snapshot().record.metrics.at("loss").points();
        VERIFY_AT_MOST(losses.back().value, losses.front().value / 2);
        QCOMPARE(ui.snapshot().spec.settings.at("attention"), "transformer");
    }

    void checkpointListsItsBlocksAndRunsTheChosenOne()
    {
        auto tensors = blockTensors("down_blocks.0.attentions.0.");
        tensors.merge(blockTensors("mid_block.attentions.0."));
        Driver ui;
        ui.drop(write("unet.safetensors", encodeSafetensors(tensors)));
        ui.click("Choose inputs…");
        ui.answerFileDialog(write("in.safetensors", encodeSafetensors(blockInputs())));
        const auto& view = viewIn(ui);
        const auto first = view.shownWeights();
        ui.clickRow(ui.find<QAbstractItemView>("Blocks"), 1);
        QVERIFY(view.shownWeights() != first);
        ui.click("Save output…");
        ui.answerFileDialog(path("out.safetensors"));
        QCOMPARE(SafetensorsFile(path("out.safetensors")).shapeOf("out"), (Shape{1, 32, 6, 5}));
        ui.type("Heads", "5");
        VERIFY_CONTAINS(ui.label("No attention"), "5 heads do not divide");
    }
};

VITRINE_TEST_MAIN(AttentionWindowTest)
#include "attention_window_test.moc"
