#include "core/catalogue/presets.h"
#include "tests/support/driver.h"
#include "tests/support/tables.h"

#include <QApplication>

using namespace vitrine;

class SavingWindowTest : public Suite {
    Q_OBJECT
    Path file() const { return path("run.vitrine"); }
    std::int64_t savedStep() const { return Run(catalogue(), file()).record().step; }

    /// As another program would.
    void writeRunAtStep(int step) const
    {
        Run run(catalogue(), formulaRun("x^2", {{"hidden", "1"}, {"optimiser", "adam"}}));
        run.apply(Train{step});
        run.save(file());
    }

    void openAndTakeAStep(Driver& ui) const
    {
        writeRunAtStep(1);
        ui.drop(file());
        ui.tool("Step");
    }

    static void makeReadOnly(const Path& path)
    {
        permissions(path, std::filesystem::perms::owner_read);
    }

private slots:
    void ownSavesAndAVanishedFileRaiseNoQuestion()
    {
        Driver ui;
        openAndTakeAStep(ui);
        ui.whileBusy([&] {
            ui.tool("Save");
            ui.tool("Step");
            ui.tool("Save");
        });
        QCOMPARE(savedStep(), 3);
        remove(file());
        ui.tool("Save");
        QCOMPARE(savedStep(), 3);
        QCOMPARE(QApplication::activeModalWidget(), nullptr);
    }

    void rewrittenFileIsReplacedOnlyOnRequest()
    {
        Driver ui;
        openAndTakeAStep(ui);
        ui.whileBusy([&] {
            ui.tool("Save");
            writeRunAtStep(7);
        });
        VERIFY_CONTAINS(Driver::question().text(), "run.vitrine has changed");
        ui.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(savedStep(), 7);
        QVERIFY(ui.page().document().hasUnsavedWork());
        ui.tool("Save");
        ui.answerQuestion("Replace");
        QCOMPARE(savedStep(), 2);
        ui.tool("Step");
        ui.tool("Save");
        QCOMPARE(savedStep(), 3);
    }

    void closingKeepsBothVersionsOfARewrittenFile()
    {
        Driver ui;
        openAndTakeAStep(ui);
        writeRunAtStep(7);
        ui.closeTab(1);
        ui.answerQuestion(QMessageBox::Save);
        ui.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(ui.workspace().count(), 2);
        ui.closeTab(1);
        ui.answerQuestion(QMessageBox::Save);
        ui.answerQuestion("Save as…");
        ui.answerFileDialog(path("mine.vitrine"));
        QCOMPARE(ui.workspace().count(), 1);
        QCOMPARE(savedStep(), 7);
        QCOMPARE(Run(catalogue(), path("mine.vitrine")).record().step, 2);
    }

    void readOnlyFileIsReplacedOnlyOnRequest()
    {
        Driver ui;
        openAndTakeAStep(ui);
        makeReadOnly(file());
        ui.tool("Save");
        VERIFY_CONTAINS(Driver::question().text(), "run.vitrine is read-only");
        ui.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(savedStep(), 1);
        ui.tool("Save");
        ui.answerQuestion("Replace");
        QCOMPARE(savedStep(), 2);
    }

    void saveAsAndExportsAskAboutAReadOnlyFileToo()
    {
        Driver ui;
        openAndTakeAStep(ui);
        for (const auto& [item, owner] : {std::pair<QString, QWidget*>("Save as…", nullptr),
                                          {"Export weights only…", nullptr},
                                          {"Save numbers…", &ui.find("Loss plot")}}) {
            const auto locked = path(item.toStdString() + ".txt");
            writeFile(locked, "theirs");
            makeReadOnly(locked);
            ui.menu(item, owner);
            ui.answerFileDialog(locked);
            VERIFY_CONTAINS(Driver::question().text(), "is read-only");
            ui.answerQuestion(QMessageBox::Cancel);
            QCOMPARE(readFile(locked), "theirs");
        }
    }
};

VITRINE_TEST_MAIN(SavingWindowTest)
#include "saving_window_test.moc"
