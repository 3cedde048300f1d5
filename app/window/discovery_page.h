#pragma once

#include "app/window/workspace.h"
#include "widgets/formula/discovery_view.h"

namespace vitrine {

/// A search for a formula in a tab. It starts at once, and takes its turn in the worker's queue.
class DiscoveryPage : public QWidget {
    Q_OBJECT
public:
    DiscoveryPage(Workspace& workspace, RunSpec spec);
    ~DiscoveryPage() override;

private:
    class Search;

    void search();
    void abandon();

    Workspace& m_workspace;
    Worker& m_worker;
    RunSpec m_spec;
    DiscoveryView* m_view;
    MessageBar* m_messages;
    std::shared_ptr<Search> m_search;
};

void findFormula(Workspace& workspace, const RunSpec& spec);

} // namespace vitrine
