#include "core/catalogue/presets.h"
#include "core/run/run.h"
#include "core/table_models/results.h"
#include "core/table_reading/recipe.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

/// For each setting of how to train, a value other than its usual one.
const SettingValues otherValues{{"hidden", "3"},
                                {"optimiser", "lbfgs"},
                                {"steps", "2"},
                                {"robust", "true"},
                                {"lr", "0.03"},
                                {"batch", "32"},
                                {"lambda", "0.02"},
                                {"grid", "4"},
                                {"order", "2"},
                                {"products", "1"},
                                {"grid_update_every", "2"},
                                {"grid_evenness", "1"},
                                {"grid_range", "-1,1"},
                                {"base", "silu"},
                                {"tails", "zero"},
                                {"lambda_l1", "3"},
                                {"lambda_entropy", "0"},
                                {"lambda_coef", "1"},
                                {"lambda_coefdiff", "1"},
                                {"small_magnitude", "0.001"},
                                {"small_factor", "5"},
                                {"train_base_scale", "false"},
                                {"train_spline_scale", "false"},
                                {"train_bias", "false"},
                                {"split", "last"},
                                {"test_share", "0.3"},
                                {"validation_share", "0.3"},
                                {"log_scale", "false"}};

Run trained(const RunSpec& spec, std::int64_t steps = 0)
{
    Run run(catalogue(), spec);
    run.apply(Train{steps});
    return run;
}

std::string notesOf(const Run& run)
{
    return fmt::to_string(fmt::join(run.model().dataNotes(), " "));
}

} // namespace

class TableSettingsTest : public Suite {
    Q_OBJECT

private slots:
    void everySettingChangesTheResultOrSaysWhyNot_data()
    {
        QTest::addColumn<QString>("preset");
        QTest::addColumn<QString>("optimiser");
        for (const char* optimiser : {"auto", "lm", "lbfgs", "adam"}) {
            QTest::addRow("kan %s", optimiser) << "kan" << optimiser;
        }
        for (const char* optimiser : {"auto", "lbfgs"}) {
            QTest::addRow("mlp %s", optimiser) << "mlp" << optimiser;
        }
    }

    /// The settings that read a file or name its columns have their own suites.
    void everySettingChangesTheResultOrSaysWhyNot()
    {
        QFETCH(QString, preset);
        QFETCH(QString, optimiser);
        auto usual = formulaRun("exp(3*x*y + sin(2*z)); rows = 200",
                                {{"optimiser", optimiser.toStdString()}, {"steps", "6"}});
        usual.preset = preset.toStdString();
        if (preset == "kan") {
            // Penalties need a λ, and tails need values beyond a grid.
            usual.settings.insert({{"grid_range", "-0.5,0.5"},
                                   {"lambda", "0.001"},
                                   {"small_magnitude", "0.1"},
                                   {"small_factor", "2"}});
        }
        const auto before = trained(usual);
        const auto ofData = tableSettings();
        for (const auto& setting : before.model().settings().specs()) {
            const auto& key = setting.key;
            if (!otherValues.contains(key)) {
                QVERIFY2(std::ranges::count(ofData, key, &SettingSpec::key) == 1, key.c_str());
                continue;
            }
            auto spec = usual;
            spec.settings[key] = otherValues.at(key);
            const auto after = trained(spec);
            const bool isIdle =
                (optimiser == "lm" && key == "train_spline_scale") ||
                ((optimiser == "lm" || optimiser == "lbfgs") && (key == "lr" || key == "batch"));
            const bool differs = after.model().scores() != before.model().scores();
            QVERIFY2(differs == (!isIdle && spec.settings != usual.settings), key.c_str());
            QCOMPARE(notesOf(after).find(key + " has no effect") != std::string::npos, isIdle);
        }
    }

    void penaltiesWithoutLambdaGetANote()
    {
        VERIFY_CONTAINS(notesOf(Run(catalogue(), formulaRun("x*y", {{"lambda_coef", "1"}}))),
                        "lambda is 0");
    }

    void aLiveSettingAppliesFromTheNextStep()
    {
        Run run(catalogue(), formulaRun("x*y"));
        QCOMPARE(run.model().defaultSteps(), 600);
        run.apply(ChangeSetting{"lr", "0.003"});
        QCOMPARE(run.model().defaultSteps(), 2000);
    }

    void foldsTrainForTheBudgetThatTheRunHad()
    {
        const auto spec = formulaRun("exp(sin(pi*x) + y^2); rows = 120");
        VERIFY_AT_MOST(trained(spec, 1).model().scores().at("cross_validated_r2"), 0.95);
        VERIFY_AT_MOST(0.999, trained(spec).model().scores().at("cross_validated_r2"));
    }

    void noTestShareGivesNoTestScores()
    {
        for (const char* preset : {"kan", "mlp"}) {
            auto spec = formulaRun("x*y; rows = 100", {{"test_share", "0"}});
            spec.preset = preset;
            trained(spec, 30).save(path("all.vitrine"));
            const Run run(catalogue(), path("all.vitrine"));
            const auto& model = run.facet<TablePredictor>();
            QCOMPARE(model.data().rows(Part::Train).size(), 90U);
            QVERIFY(!run.record().scores.contains("test_r2"));
            QVERIFY(run.model().scores().contains("cross_validated_r2"));
            QVERIFY(resultsOf(model).scores.empty());
        }
    }
};

VITRINE_TEST_MAIN(TableSettingsTest)
#include "table_settings_test.moc"
