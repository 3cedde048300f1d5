#include "app/window/discovery_page.h"

#include "app/window/background.h"
#include "core/discovery/discovery.h"
#include "core/discovery/mutation.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {

/// Apart from `stop`, only the worker touches this.
class DiscoveryPage::Search : public Job {
public:
    Search(DiscoveryPage* page, DiscoveryRequest request)
        : m_page(page), m_request(std::move(request))
    {
    }

    std::stop_source stop;

    Discovery& discovery() { return m_discovery ? *m_discovery : m_discovery.emplace(m_request); }

    bool step() override
    {
        constexpr double secondsBetweenReports = 0.2;
        bool more = false;
        attempt([&] {
            more = discovery().step(stop.get_token());
            if (!more || m_sinceReport.seconds() > secondsBetweenReports) {
                publish();
            }
        });
        return more;
    }

    void moveInQueue(int place) override
    {
        if (place > 0) {
            tellPage([](DiscoveryPage& page) {
                page.m_view->setSearching("Waiting for other work to finish…");
            });
        }
    }

    void fit(const std::string& formula)
    {
        attempt([&] {
            discovery().addFormula(formula);
            publish();
            tellPage([](DiscoveryPage& page) { page.m_view->selectTyped(); });
        });
    }

private:
    template <class Message>
    void tellPage(const Message& message)
    {
        tell(m_page, [this, message](DiscoveryPage& page) {
            if (page.m_search.get() == this) {
                message(page);
            }
        });
    }

    template <class Action>
    void attempt(Action action)
    {
        try {
            action();
        } catch (const std::exception& error) {
            tellPage([text = QString(asError(error).what()),
                      started = m_discovery.has_value()](DiscoveryPage& page) {
                page.m_messages->showError(text);
                if (!started) {
                    page.m_view->setSearching({});
                    page.m_view->setStopped();
                }
            });
        }
    }

    void publish()
    {
        m_sinceReport = {};
        tellPage([findings = discovery().findings(), progress = discovery().progress()](
                     DiscoveryPage& page) { page.m_view->setFindings(findings, progress); });
    }

    QPointer<DiscoveryPage> m_page;
    DiscoveryRequest m_request;
    std::optional<Discovery> m_discovery;
    Stopwatch m_sinceReport;
};

DiscoveryPage::DiscoveryPage(Workspace& workspace, RunSpec spec)
    : m_workspace(workspace), m_worker(workspace.worker()), m_spec(std::move(spec)),
      m_view(new DiscoveryView(searchableFunctions())), m_messages(new MessageBar)
{
    setLayout(flush(column({{m_view, 1}, m_messages})));
    connect(m_view, &DiscoveryView::searchRequested, this, &DiscoveryPage::search);
    connect(m_view, &DiscoveryView::stopRequested, this, [this] {
        m_search->stop.request_stop();
        m_worker.post([&worker = m_worker, search = m_search] {
            worker.dequeue(search);
            search->step();
        });
    });
    connect(m_view, &DiscoveryView::formulaTyped, this, [this](const std::string& formula) {
        m_messages->clear();
        m_worker.post([search = m_search, formula] { search->fit(formula); });
    });
    connect(m_view, &DiscoveryView::runRequested, this, [this](const Expression& formula) {
        m_workspace.addRun(
            [search = m_search, formula](Device device) {
                return search->discovery().runOf(formula, device);
            },
            "Formula of " + qt(sourceTitle(m_spec.data.source)));
    });
    search();
}

DiscoveryPage::~DiscoveryPage()
{
    abandon();
}

void DiscoveryPage::search()
{
    abandon();
    m_messages->clear();
    m_view->setSearching("Searching…");
    m_search = std::make_shared<Search>(
        this, DiscoveryRequest{m_spec, 1.0 * m_view->seconds(), m_view->functions()});
    m_worker.post([&worker = m_worker, search = m_search] { worker.enqueue(search); });
}

void DiscoveryPage::abandon()
{
    if (m_search) {
        m_search->stop.request_stop();
        m_worker.post(
            [&worker = m_worker, search = std::move(m_search)] { worker.dequeue(search); });
    }
}

void findFormula(Workspace& workspace, const RunSpec& spec)
{
    workspace.addPage(new DiscoveryPage(workspace, spec), "search", "Find formula");
}

} // namespace vitrine
