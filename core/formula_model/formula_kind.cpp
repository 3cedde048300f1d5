#include "core/formula_model/formula_kind.h"

#include "core/formula_model/formula_model.h"
#include "core/table_reading/recipe.h"

namespace vitrine {

const ModelKind& formulaKind()
{
    using enum SettingSpec::Type;
    static const ModelKind kind{
        DataKind::Table,
        joined({{{"seconds", "Time limit", "The seconds that a search may take.", Number, "10", 0.1,
                  1e6, SettingSpec::Live},
                 {"functions", "Functions",
                  "Those that the search may use beside powers, like: exp; log. The default is "
                  "all, and none allows no others.",
                  TextList, "", 0, 0, SettingSpec::Live},
                 {"max_size", "Largest size",
                  "The most numbers, variables and operations in a found formula; 0 for no cap.",
                  Integer, "0", 0, 1000, SettingSpec::Live}},
                tableSettings()}),
        makeModel<FormulaModel>};
    return kind;
}

} // namespace vitrine
