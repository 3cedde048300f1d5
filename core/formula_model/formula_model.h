#pragma once

#include "core/formula_model/commands.h"
#include "core/formula_model/table_search.h"
#include "core/run/history_words.h"
#include "core/table_models/table_predictor.h"

namespace vitrine {

/// A list of formulas for a table, of which one predicts. A stretch of training is a search for
/// more of them, and the edits are those of commands.h.
class FormulaModel : public Model, public HistoryWords, public TablePredictor, public FormulaFacet {
public:
    FormulaModel(ModelSetup setup, const ModelState* saved);

    void requireData() const override { table(); }
    std::vector<std::string> dataNotes() const override { return table().notes(); }
    std::int64_t parameterCount() const override;
    std::int64_t stepsPerEpoch() const override { return 1; }
    std::int64_t defaultSteps() const override;
    std::int64_t stepsBetweenScores() const override { return 20; }
    StepResult trainStep(const StepPlace& place) override;
    Scores monitor() override { return {}; }
    void finishStretch() override;
    Scores scores() const override;
    Scores scoresOn(const DataSpec& other) const override;
    std::optional<std::string> edit(const Command& command, const Progress& progress) override;
    ModelState state(Contents contents) const override;

    std::string startLabel() const override { return "No formula yet"; }
    std::string stretchLabel() const override { return "Search"; }

    /// Of the columns that the chosen formula uses.
    const Encoding& encoding() const override;
    Matrix outputs(const Matrix& features) const override;
    std::optional<std::vector<double>> margins(const Matrix& features, double level) const override;
    std::vector<KnownGroups> knownGroups() const override;
    const TableData& data() const override;
    Table readOther(OtherTable other) const override;

    FormulaSnapshot formulas() const override;
    FormulaSnapshot storedFormulas() const override;
    KanRecipe asKan(int candidate) const override;

private:
    /// The chosen fit in the features of its own columns.
    struct Predictor {
        Encoding encoding;
        std::optional<Fit> fit;
        std::shared_ptr<const TableData> data = {};
    };

    void restore(const Json& saved);
    const FormulaTable& table() const;
    const Findings& findings() const;
    int chosen() const;
    const Candidate& candidateAt(int index) const;
    Predictor& predictor() const;
    const Fit& chosenFit() const;

    TableSearch& search(std::int64_t step);
    void dropSearch();
    std::string apply(const FitFormula& fit, const Progress& progress);
    std::string apply(const RemoveFit& removal, const Progress& progress);
    std::string apply(const ChooseFormula& choice, const Progress& progress);
    std::string apply(const LeaveOutRow& row, const Progress& progress);
    std::string apply(const PutBackRow& row, const Progress& progress);
    std::string apply(const FinishSearch& finish, const Progress& progress);
    void refitAll(const Progress& progress);
    void recommendAfresh();

    FormulaColumns m_columns;
    Lines m_leftOut;
    std::map<std::string, FitFormula> m_requests; ///< see FormulaSnapshot::requests
    std::optional<double> m_searchSeconds;        ///< spent so far, while a search is under way
    std::optional<HeldOutScore> m_splineScore;

    /// Null after an edit or on reopening, until the next step takes the search up again.
    std::unique_ptr<TableSearch> m_search;
    SettingValues m_searchSettings; ///< that it was made with
    double m_secondsBefore = 0;     ///< that were spent before it was made
    double m_loss = 1;
    double m_lossIsDue = 0;

    /// These follow the search only when they are asked for: see findings().
    mutable Findings m_findings;
    mutable int m_choice = -1; ///< -1 follows the recommended one
    mutable bool m_areFindingsStale = false;

    mutable std::shared_ptr<const FormulaTable> m_table;
    mutable std::optional<Predictor> m_predictor;
    mutable std::shared_ptr<const FormulaRows> m_rows;
    mutable std::vector<std::string> m_groupColumns;
};

} // namespace vitrine
