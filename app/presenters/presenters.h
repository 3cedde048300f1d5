#pragma once

#include "app/window/live_query.h"
#include "app/window/run_page.h"

/// A presenter puts on a run's page the views of one facet of its model, and connects them to it.
namespace vitrine {

/// Calls every presenter. Each does nothing unless the model has its facet.
void present(RunPage& page);

void presentFormula(RunPage& page);
void presentKan(RunPage& page);
void presentClassifier(RunPage& page);
void presentTable(RunPage& page);
void presentDiffusion(RunPage& page);
void presentAlignment(RunPage& page);

/// Asks for a table and for a file, and writes there what the run predicts for each row.
void askToPredict(RunPage& page);

inline void showFailures(const LiveQuery* query, RunPage& page)
{
    QObject::connect(query, &LiveQuery::failed, &page.messages(), &MessageBar::showError);
}

/// Once the run has opened, and if its model is a Facet, calls build(describe(facet)).
template <class Facet, class Describe, class Build>
void withFacet(RunPage& page, Describe describe, Build build)
{
    page.document().ask(
        &page,
        [describe](const Run& run) {
            const auto* facet = run.find<Facet>();
            return facet != nullptr ? std::optional(describe(*facet)) : std::nullopt;
        },
        [build](const auto& description) {
            if (description) {
                build(*description);
            }
        });
}

} // namespace vitrine
