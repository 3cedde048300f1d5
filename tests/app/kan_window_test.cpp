#include "tests/support/driver.h"
#include "tests/support/shapes.h"
#include "widgets/common/list_table.h"
#include "widgets/common/plot.h"
#include "widgets/kan/edge_table.h"
#include "widgets/kan/network_view.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSlider>

using namespace vitrine;

class KanWindowTest : public Suite {
    Q_OBJECT
    NetworkView& openTrained(Driver& ui)
    {
        ui.openNew({"conv-kan-sparse", writeShapes(path("shapes")), {{"epochs", "25"}}});
        ui.train();
        return ui.find<NetworkView>("Network diagram");
    }

private slots:
    void diagramMovesWhileTraining()
    {
        Driver ui;
        ui.openNew({"conv-kan", writeShapes(path("shapes")), {{"epochs", "100000"}}});
        auto& diagram = ui.find<NetworkView>("Network diagram");
        const auto before = diagram.grab().toImage();
        ui.tool("Train");
        QTRY_VERIFY(diagram.grab().toImage() != before);
        QVERIFY(ui.page().document().isQueued());
    }

    void clickingACurveInspectsItAndOneClickFixesAFit()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        ui.clickAt(diagram, diagram.scene().curves.front().box.center());
        VERIFY_CONTAINS(ui.label("Edge title"), "→");
        auto& plot = ui.find<Plot>("Edge curve");
        QCOMPARE(plot.content().series.size(),
                 14U); // histogram, 8 bases, 2 parts, curve, knots, fit
        ui.click("Basis");
        ui.click("Parts");
        QCOMPARE(plot.content().series.size(), 4U);

        auto& fits = ui.find<ListTable>("Fits");
        ui.clickRow(fits, 2);
        const auto function = plot.content().series.back().name.mid(5);
        ui.clickRow(fits, 2, 2);
        VERIFY_CONTAINS(ui.message(), "Fix an edge to " + function);
        VERIFY_CONTAINS(ui.label("Edge formula"), "Fixed to");
        ui.click("Unfix");
        VERIFY_CONTAINS(ui.label("Edge formula"), "A spline");
    }

    void edgesAndNodesAreRemovedAndComeBack()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        const auto whole = ui.snapshot().parameters;
        ui.click("Show the strongest edge");
        ui.click("Remove edge");
        QCOMPARE(ui.snapshot().parameters, whole - 10);
        VERIFY_CONTAINS(ui.label("Edge formula"), "removed");
        ui.clickAt(diagram, diagram.positionOf({1, 4}));
        ui.click("Remove node");
        ui.clickAt(diagram, diagram.positionOf({0, 2}));
        ui.press(diagram, Qt::Key_Delete);
        ui.catchUp();
        VERIFY_CONTAINS(ui.message(), "Remove an input");
        for (int i = 0; i < 3; ++i) {
            ui.tool("Undo");
        }
        QCOMPARE(ui.snapshot().parameters, whole);
    }

    void sliderPreviewsAPruneThatCanBeUndone()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        const auto whole = ui.snapshot().parameters;
        const auto plain = diagram.grab().toImage();
        ui.showTab("Prune");
        const auto gentle = ui.label("Prune preview");
        VERIFY_CONTAINS(gentle, "Validation accuracy");
        QVERIFY(diagram.grab().toImage() != plain);
        ui.press(ui.find("Prune threshold"), Qt::Key_PageUp);
        QTRY_VERIFY(ui.label("Prune preview") != gentle);
        const int going = ui.label("Prune preview").section(' ', 0, 0).toInt();
        ui.click("Prune");
        VERIFY_CONTAINS(ui.message(), QString("from 380 to %1 edges").arg(380 - going));
        ui.tool("Undo");
        QCOMPARE(ui.snapshot().parameters, whole);
        ui.click("Prune automatically");
        QVERIFY(ui.snapshot().parameters < whole);
    }

    void tableSortsAndSelectsLikeTheDiagram()
    {
        Driver ui;
        openTrained(ui);
        ui.showTab("Edges");
        auto& table = ui.find<EdgeTable>("Edge table");
        const auto cell = [&](int row, int column) {
            return table.model()->index(row, column).data().toString();
        };
        QCOMPARE(table.model()->rowCount(), 380);
        QVERIFY(cell(0, EdgeTable::Importance).toDouble() >
                cell(200, EdgeTable::Importance).toDouble());
        auto* header = table.horizontalHeader();
        ui.clickAt(*header->viewport(),
                   QPoint(header->sectionViewportPosition(EdgeTable::From) + 20, 5));
        ui.clickRow(table, 1);
        QCOMPARE(ui.label("Edge title"), "feature 1 → h1.2");
        ui.press(table, Qt::Key_Delete);
        QTRY_COMPARE(cell(1, EdgeTable::Curve), "removed");
    }

    void reshapingButtonsEditTheWholeNetwork()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        ui.showTab("Reshape");
        for (const auto& [button, outcome] : {std::pair("Add node", "Add a node"),
                                              {"Add product", "Add a product"},
                                              {"Refine grids", "10 intervals"},
                                              {"Update grids", "Update the grids"},
                                              {"Add layer", "Add a layer"},
                                              {"Snap all edges", "Snap "}}) {
            ui.click(button);
            VERIFY_CONTAINS(ui.message(), outcome);
        }
        ui.menu("Save curves…", &diagram);
        ui.answerFileDialog(path("curves.csv"));
        QVERIFY(readFile(path("curves.csv")).starts_with("layer,input,output"));
    }

    void hugeNetworkDrawsABoundedPartAndZoomsIntoTheRest()
    {
        Driver ui;
        ui.openNew({"kan", writeShapes(path("shapes"))});
        auto& diagram = ui.find<NetworkView>("Network diagram");
        QVERIFY(diagram.scene().edgesInView > 25000);
        VERIFY_AT_MOST(diagram.scene().lines.size(), 1000);
        const QPointF anchor = diagram.positionOf({0, 300}).toPoint();
        const double offset = diagram.positionOf({0, 300}).y() - anchor.y();
        ui.turnWheel(diagram, anchor, 15);
        QVERIFY(diagram.zoom() > 20);
        const double zoomed = diagram.positionOf({0, 300}).y();
        VERIFY_AT_MOST(std::abs(zoomed - anchor.y() - offset * diagram.zoom()), 1);
        QVERIFY(diagram.scene().edgesInView < 20000);
        ui.press(diagram, Qt::Key_Down);
        QVERIFY(diagram.positionOf({0, 300}).y() < zoomed - 10);
        ui.doubleClickAt(diagram, diagram.rect().center());
        QCOMPARE(diagram.zoom(), 1);
    }

    void keysAndDraggingMoveTheDiagram()
    {
        Driver ui;
        auto& diagram = openTrained(ui);
        const auto place = [&] { return diagram.positionOf({1, 4}); };
        ui.press(diagram, Qt::Key_Plus);
        ui.press(Qt::Key_Plus);
        ui.press(Qt::Key_Minus);
        QCOMPARE(diagram.zoom(), 1.5);
        for (const auto& [key, way] : {std::pair(Qt::Key_Left, QPointF(1, 0)),
                                       {Qt::Key_Right, {-1, 0}},
                                       {Qt::Key_Up, {0, 1}},
                                       {Qt::Key_Down, {0, -1}}}) {
            const auto before = place();
            ui.press(key);
            QVERIFY(QPointF::dotProduct(place() - before, way) > 10);
        }
        const auto before = place();
        ui.drag(diagram, {100, 100}, {120, 115});
        QCOMPARE(place() - before, QPointF(20, 15));
        ui.press(Qt::Key_0);
        QCOMPARE(diagram.zoom(), 1);
    }

    void draggedThresholdPrunesWholeNodes()
    {
        Driver ui;
        openTrained(ui);
        ui.showTab("Prune");
        ui.choose("Pruned parts", "nodes");
        auto& slider = ui.find<QSlider>("Prune threshold");
        const auto at = [&](double share) { return QPointF(share * slider.width(), 8); };
        ui.drag(slider, at(0.55), at(0.75));
        QVERIFY(slider.value() > -20);
        const auto promised = ui.label("Prune preview").section('[', 1).section(", ", 1, 1);
        QVERIFY(promised.toInt() < 20);
        ui.click("Prune");
        QCOMPARE(ui.find<QLineEdit>("hidden").text(), promised);
    }
};

VITRINE_TEST_MAIN(KanWindowTest)
#include "kan_window_test.moc"
