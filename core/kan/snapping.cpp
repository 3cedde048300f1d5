#include "core/kan/snapping.h"

#include "core/base/compute.h"

namespace vitrine {
namespace {

struct Choice {
    EdgeId edge;
    std::vector<CurveFit> fits; ///< the preferred one first
};

void fix(KanNetwork& network, EdgeId edge, const SymbolicCurve& curve)
{
    network.layers[edge.layer].fix(edge.input, edge.output, curve);
}

/// Two splines in a row can share one function between them in endless ways. Where one function
/// fits both together, the first edge takes it and the second becomes a line.
void snapChains(KanNetwork& network, const KanModel& model, const Functions& functions,
                std::vector<Choice>& choices)
{
    constexpr double nearlyExact = 1e-6;
    const auto liveEdges = [&](int layer, int node, bool entering) {
        int count = 0;
        forLiveEdges(network.layers[layer],
                     [&](int i, int o) { count += (entering ? o : i) == node ? 1 : 0; });
        return count;
    };
    for (auto& first : choices) {
        const auto [l, input, node] = first.edge;
        const auto second = std::ranges::find_if(choices, [&](const Choice& other) {
            return other.edge.layer == first.edge.layer + 1 &&
                   other.edge.input == first.edge.output;
        });
        if (second == choices.end() || liveEdges(l, node, true) != 1 ||
            liveEdges(l + 1, node, false) != 1) {
            continue;
        }
        const auto before = network.activations(model.probe());
        const auto y = network.layers[l + 1]
                           .curvesAt(node, before[l + 1].column(node))
                           .column(second->edge.output);
        const auto whole =
            preferringSimple(CurveFitter(before[l].column(input), y).rank(functions));
        if (whole.empty() || 1 - whole.front().r2 > nearlyExact) {
            continue;
        }
        auto trial = network;
        fix(trial, first.edge, whole.front().curve);
        const auto rest = preferringSimple(
            CurveFitter(trial.activations(model.probe())[l + 1].column(node), y).rank(functions));
        if (!rest.empty() && 1 - rest.front().r2 <= 2 * nearlyExact) {
            first.fits = {whole.front()};
            second->fits = {rest.front()};
            network = std::move(trial);
            fix(network, second->edge, rest.front().curve);
        }
    }
}

/// A curve that is fitted alone can resemble the wrong function; the whole network tells them
/// apart.
void tryRunnersUp(KanNetwork& network, const KanModel& model, const std::vector<Choice>& choices,
                  const Progress& progress)
{
    constexpr int steps = 15;
    constexpr std::size_t runnersUp = 3;
    constexpr double exact = 1e-13;
    const auto validate = model.validator();
    const Progress quiet{{}, progress.stop};
    auto best = network;
    if (model.refit(best, 2 * steps, quiet) == 0) {
        return;
    }
    for (std::size_t c = 0; c < choices.size() && 1 - validate(best).value > exact; ++c) {
        progress.report("Trying other functions",
                        static_cast<double>(c) / static_cast<double>(choices.size()));
        const auto& [edge, fits] = choices[c];
        for (const auto& fit :
             std::span(fits).first(std::min(fits.size(), 1 + runnersUp)).subspan(1)) {
            auto start = network;
            fix(start, edge, fit.curve);
            auto trial = start;
            model.refit(trial, steps, quiet);
            if (1 - validate(trial).value < 0.7 * (1 - validate(best).value)) {
                network = std::move(start);
                best = std::move(trial);
            }
        }
    }
    network = std::move(best);
}

} // namespace

CurveFitter fitterFor(const KanNetwork& network, EdgeId edge, const std::vector<double>& x)
{
    return {x, network.layers[edge.layer].curvesAt(edge.input, x).column(edge.output)};
}

int snapSplines(KanNetwork& network, const KanModel& model, const Functions& functions,
                const Progress& progress)
{
    constexpr std::int64_t edgesAtOnce = 64;
    constexpr std::size_t smallNetwork = 12;
    std::vector<Choice> choices;
    for (int l = 0; l < network.depth(); ++l) {
        forLiveEdges(network.layers[l], [&](int i, int o) {
            if (network.layers[l].kind(i, o) == EdgeKind::Spline) {
                choices.push_back({{l, i, o}, {}});
            }
        });
    }
    const auto activations = network.activations(model.probe());
    for (std::int64_t start = 0; start < std::ssize(choices); start += edgesAtOnce) {
        progress.report("Snapping edges",
                        static_cast<double>(start) / static_cast<double>(choices.size()));
        parallelFor(
            std::min(edgesAtOnce, std::ssize(choices) - start), 1, [&](auto begin, auto end) {
                for (auto& [edge, fits] : std::span(choices).subspan(start + begin, end - begin)) {
                    fits = preferringSimple(
                        fitterFor(network, edge, activations[edge.layer].column(edge.input))
                            .rank(functions));
                }
            });
    }
    std::erase_if(choices, [](const Choice& choice) { return choice.fits.empty(); });
    const auto count = static_cast<int>(choices.size());
    if (choices.size() <= smallNetwork) {
        snapChains(network, model, functions, choices);
    }
    for (const auto& [edge, fits] : choices) {
        fix(network, edge, fits.front().curve);
    }
    if (choices.size() <= smallNetwork) {
        tryRunnersUp(network, model, choices, progress);
    }
    return count;
}

} // namespace vitrine
