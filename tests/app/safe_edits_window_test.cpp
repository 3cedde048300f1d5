#include "core/kan/kan_model.h"
#include "tests/support/driver.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"
#include "widgets/common/list_table.h"
#include "widgets/kan/network_view.h"

#include <QApplication>
#include <QLineEdit>
#include <QTableView>

using namespace vitrine;

namespace {

using Widths = std::vector<int>;

NetworkView& openTrained(Driver& ui, const char* hidden = "4")
{
    ui.openNew(formulaRun("f = x * sin(y); rows = 200", {{"hidden", hidden}, {"grid", "3"}}));
    ui.train();
    return ui.find<NetworkView>("Network diagram");
}

KanNetwork networkOf(Driver& ui)
{
    KanNetwork network;
    ui.page().document().ask(
        &ui.page(), [](const Run& run) { return run.facet<KanModel>().network(); },
        [&](const KanNetwork& found) { network = found; });
    ui.catchUp();
    return network;
}

QStringList answersOnOffer()
{
    QStringList texts;
    for (const auto* button : Driver::question().buttons()) {
        texts.append(button->text());
    }
    texts.sort();
    return texts;
}

} // namespace

class SafeEditsWindowTest : public Suite {
    Q_OBJECT
private slots:
    void deleteTwiceWhileBusyRemovesOneNode()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        ui.clickAt(diagram, diagram.positionOf({1, 1}));
        ui.whileBusy([&] {
            ui.press(Qt::Key_Delete);
            ui.press(Qt::Key_Delete);
            ui.click("Remove node");
        });
        QCOMPARE(networkOf(ui).widths(), (Widths{2, 3, 1}));
        VERIFY_CONTAINS(ui.message(), "it was not made");
        ui.clickAt(diagram, diagram.positionOf({1, 1}));
        ui.press(Qt::Key_Delete);
        QCOMPARE(networkOf(ui).widths(), (Widths{2, 2, 1}));
    }

    void editBehindAnUnseenChangeIsNotMade_data()
    {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("tab");
        QTest::addColumn<QString>("button");
        QTest::newRow("reset, remove edge") << "Reset" << "Edge" << "Remove edge";
        QTest::newRow("undo, remove edge") << "Undo" << "Edge" << "Remove edge";
        QTest::newRow("undo, prune") << "Undo" << "Prune" << "Prune automatically";
        QTest::newRow("reset, snap") << "Reset" << "Reshape" << "Snap all edges";
        QTest::newRow("undo, refine") << "Undo" << "Reshape" << "Refine grids";
        QTest::newRow("undo, add node") << "Undo" << "Reshape" << "Add node";
        QTest::newRow("reset, prune and snap") << "Reset" << "Formula" << "Prune and snap";
    }

    void editBehindAnUnseenChangeIsNotMade()
    {
        QFETCH(QString, change);
        QFETCH(QString, tab);
        QFETCH(QString, button);
        Driver ui;
        openTrained(ui);
        ui.click("Show the strongest edge");
        ui.showTab(tab);
        ui.whileBusy([&] {
            ui.tool(change);
            ui.click(button);
        });
        VERIFY_CONTAINS(ui.message(), "it was not made");
        QCOMPARE(ui.snapshot().record.step, 0);
        QVERIFY(ui.snapshot().record.marks.empty());
    }

    void fitOfAnEdgeThatHasBeenRenumberedIsNotFixed()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        ui.showTab("Edges");
        auto& table = ui.find<QTableView>("Edge table");
        ui.clickRow(table, 0);
        ui.whileBusy([&] {
            ui.showTab("Network");
            ui.press(diagram, Qt::Key_Delete);
            ui.clickRow(ui.find<ListTable>("Fits"), 0, 2);
            ui.showTab("Edges");
            ui.press(table, Qt::Key_Delete);
        });
        QCOMPARE(ui.snapshot().record.marks.items().size(), 1U);
    }

    void viewThatIsBehindTheRunDoesNotEditIt()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        ui.showTab("Results");
        ui.tool("Reset");
        ui.whileBusy([&] {
            ui.showTab("Network");
            ui.clickAt(diagram, diagram.positionOf({1, 1}));
            ui.press(Qt::Key_Delete);
        });
        QCOMPARE(networkOf(ui).widths(), (Widths{2, 4, 1}));
    }

    void nodeJoinsTheLastHiddenLayerThoughTheDiagramIsHidden()
    {
        Driver ui;
        openTrained(ui);
        ui.showTab("Results");
        ui.showTab("Reshape");
        ui.click("Add layer");
        ui.click("Add node");
        QCOMPARE(networkOf(ui).widths(), (Widths{2, 4, 2, 1}));
    }

    void editIsNotMadeOnTheNextNetworkOfASearch()
    {
        Driver ui;
        ui.openNew(formulaRun("f = x * sin(y); rows = 200; noise = 0.5"));
        auto& diagram = ui.find<NetworkView>("Network diagram");
        const auto first = ui.page().document().edition();
        ui.showTab("Results");
        ui.tool("Train");
        Driver::waitFor("another network", [&] { return ui.page().document().edition() != first; });
        ui.whileBusy([&] {
            ui.showTab("Network");
            ui.clickAt(diagram, diagram.positionOf({0, 0}));
            ui.press(Qt::Key_Delete);
        });
        VERIFY_CONTAINS(ui.message(), "it was not made");
        QVERIFY(ui.snapshot().record.marks.empty());
    }

    void trainingLiveSettingsAndFailedEditsStandInNoEditsWay()
    {
        Driver ui;
        ui.openNew({"conv-kan", writeShapes(path("shapes")), {{"epochs", "100000"}}});
        auto& diagram = ui.find<NetworkView>("Network diagram");
        ui.clickAt(diagram, diagram.positionOf({2, 0}));
        ui.press(Qt::Key_Delete);
        QVERIFY(!ui.message().isEmpty() && ui.snapshot().record.marks.empty());
        ui.tool("Train");
        ui.whileBusy([&] {
            ui.type("lr", "0.002");
            ui.clickAt(diagram, diagram.positionOf({1, 4}));
            ui.press(Qt::Key_Delete);
        });
        QCOMPARE(networkOf(ui).widths().at(1), 19);
    }

    void historyMovesOnlyAmongEntriesThatWereSeen()
    {
        Driver ui;
        openTrained(ui);
        ui.showTab("Reshape");
        ui.click("Add node");
        ui.whileBusy([&] {
            ui.tool("Undo");
            ui.tool("Undo");
        });
        QCOMPARE(ui.snapshot().historyPlace, 0);
        ui.whileBusy([&] {
            ui.click("Add layer");
            ui.clickRow(ui.find<QListWidget>("History"), 1);
        });
        VERIFY_CONTAINS(ui.message(), "it was not made");
        ui.whileBusy([&] {
            ui.click("Refine grids");
            ui.tool("Undo");
        });
        QCOMPARE(ui.snapshot().historyPlace, 2);
        QCOMPARE(ui.find<QListWidget>("History").currentRow(), 2);
    }

    void refiningKeepsWhatWasLearnt_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("value");
        QTest::addColumn<Widths>("widths");
        QTest::addColumn<int>("intervals");
        QTest::newRow("grid") << "grid" << "12" << Widths{2, 3, 2, 1} << 12;
        QTest::newRow("widths") << "hidden" << "6,3" << Widths{2, 6, 3, 1} << 3;
    }

    void refiningKeepsWhatWasLearnt()
    {
        QFETCH(QString, key);
        QFETCH(QString, value);
        Driver ui;
        openTrained(ui, "3,2");
        const auto trained = ui.snapshot().record;
        ui.type(key, value);
        QCOMPARE(answersOnOffer(), (QStringList{"Cancel", "Refine", "Start again"}));
        ui.answerQuestion("Refine");
        QTEST(networkOf(ui).widths(), "widths");
        QTEST(networkOf(ui).layers.front().shape.intervals, "intervals");
        QCOMPARE(ui.snapshot().record.step, trained.step);
        VERIFY_AT_MOST(trained.scores.at("test_r2") - 1e-3,
                       ui.snapshot().record.scores.at("test_r2"));
        QCOMPARE(ui.find<QLineEdit>(key).text(), value);
    }

    void settingThatCannotBeRefinedIsCancelledOrStartsAgain_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("value");
        QTest::newRow("narrower") << "hidden" << "2";
        QTest::newRow("deeper") << "hidden" << "4,4";
        QTest::newRow("automatic") << "grid" << "auto";
        QTest::newRow("order") << "order" << "2";
    }

    void settingThatCannotBeRefinedIsCancelledOrStartsAgain()
    {
        QFETCH(QString, key);
        QFETCH(QString, value);
        Driver ui;
        openTrained(ui);
        ui.click("More settings");
        const auto revision = ui.snapshot().revision;
        const auto before = ui.find<QLineEdit>(key).text();
        ui.type(key, value);
        QCOMPARE(answersOnOffer(), (QStringList{"Cancel", "Start again"}));
        ui.press(Qt::Key_Return);
        QCOMPARE(QApplication::activeModalWidget(), nullptr);
        QCOMPARE(ui.snapshot().revision, revision);
        QCOMPARE(ui.find<QLineEdit>(key).text(), before);

        ui.type(key, value);
        ui.answerQuestion("Start again");
        QCOMPARE(ui.snapshot().record.step, 0);
        QCOMPARE(ui.snapshot().spec.settings.at(key.toStdString()), value.toStdString());
        ui.tool("Undo");
        QVERIFY(ui.snapshot().record.step > 0);
    }

    void onlyAModelWithWorkInItIsAskedAbout()
    {
        Driver ui;
        ui.openNew(formulaRun("x^2"));
        ui.type("lambda", "0.01");
        ui.type("hidden", "2");
        QCOMPARE(networkOf(ui).widths(), (Widths{1, 2, 1}));
        ui.whileBusy([&] {
            ui.tool("Step");
            ui.type("hidden", "1");
        });
        ui.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(ui.snapshot().record.step, 1);
        ui.tool("Reset");
        ui.showTab("Reshape");
        ui.click("Add layer");
        ui.type("grid", "7");
        VERIFY_CONTAINS(Driver::question().text(), "Grid intervals = 7");
    }

    void settingLeftInItsFieldIsAskedAboutBeforeAnythingElse()
    {
        Driver ui;
        openTrained(ui);
        const auto revision = ui.snapshot().revision;
        ui.click("grid");
        ui.retype("9");
        ui.tool("Reset");
        ui.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(ui.snapshot().revision, revision);
    }

    void newScheduleAsksOnceBeforeItDiscardsTraining()
    {
        Driver ui;
        ui.openNew({"diffusion", writeShapes(path("shapes"), 1, 8), {{"channels", "8"}}});
        ui.tool("Step");
        ui.showTab("Schedule");
        ui.type(*ui.find("Draft schedule").findChild<QLineEdit*>("betas"), "0.001,0.05");
        ui.click("Use this schedule");
        QCOMPARE(ui.snapshot().record.step, 1);
        ui.answerQuestion("Start again");
        QCOMPARE(QApplication::activeModalWidget(), nullptr);
        QCOMPARE(ui.snapshot().record.step, 0);
        QCOMPARE(ui.snapshot().spec.settings.at("schedule"), "custom");
    }
};

VITRINE_TEST_MAIN(SafeEditsWindowTest)
#include "safe_edits_window_test.moc"
