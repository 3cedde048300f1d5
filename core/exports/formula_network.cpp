#include "core/exports/formula_network.h"

#include "core/formula/notation.h"
#include "core/kan/grid.h"

#include <utility>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

/// A node of the network, with the nodes behind it. An input has no sums.
struct Node {
    struct Edge;
    struct Sum {
        double bias = 0;
        std::vector<Edge> edges;
    };

    int feature = -1;
    std::vector<Sum> sums = {};
    int height = 0; ///< the earliest column that it can stand in
};

struct Node::Edge {
    SymbolicCurve curve;
    Node from;
};

class Planner {
public:
    explicit Planner(const Matrix& probe) : m_probe(probe) {}

    Node nodeFor(const Expression& expression) const
    {
        if (expression.is(Kind::Variable)) {
            return {expression.index};
        }
        Node node{.height = 1};
        auto [coefficient, rest] = splitCoefficient(expression);
        for (const auto& factor : partsOf(rest, Kind::Product)) {
            auto& sum = node.sums.emplace_back();
            for (const auto& term :
                 partsOf(affine(std::exchange(coefficient, 1), factor), Kind::Sum)) {
                if (term.is(Kind::Number)) {
                    sum.bias += term.value;
                    continue;
                }
                auto edge = edgeFor(term);
                // Two curves of one input cannot share an edge, so the input is copied first.
                const bool repeats =
                    edge.from.feature >= 0 && std::ranges::any_of(sum.edges, [&](auto& e) {
                        return e.from.feature == edge.from.feature;
                    });
                node.height =
                    std::max(node.height, 1 + std::max(edge.from.height, repeats ? 1 : 0));
                sum.edges.push_back(std::move(edge));
            }
        }
        return node;
    }

private:
    static FunctionPtr functionFor(const Expression& ofX)
    {
        const auto& library = functionLibrary();
        const auto found = std::ranges::find(library, ofX, &Function::formula);
        return found != library.end() ? *found : findFunction(printed(ofX, Language::Text, {"x"}));
    }

    Node::Edge edgeFor(const Expression& term) const
    {
        auto [c, rest] = splitCoefficient(term);
        if (rest.is(Kind::Power) && !rest.operands[1].is(Kind::Number)) {
            rest = call(Builtin::Exp,
                        product({rest.operands[1], call(Builtin::Log, rest.operands[0])}));
        }
        const bool curved = rest.is(Kind::Power) || rest.is(Kind::Call);
        auto argument = curved ? rest.operands[0] : rest;
        SymbolicCurve curve{findFunction("x"), 1, 0, c, 0};
        if (curved) {
            rest.operands[0] = variable(0);
            curve.function = functionFor(rest);
        }
        // The guards on powers and logarithms expect arguments near 1, whatever the user's units.
        if (rest.is(Kind::Power) || rest.is(Builtin::Log)) {
            auto sizes = evaluate(argument, m_probe);
            std::ranges::for_each(sizes, [](double& v) { v = std::isfinite(v) ? std::abs(v) : 0; });
            const double size =
                median(sizes) > 0 ? std::exp2(std::round(std::log2(median(sizes)))) : 1;
            argument = affine(1 / size, argument);
            rest.is(Kind::Power) ? curve.c *= std::pow(size, rest.operands[1].value)
                                 : curve.d = c * std::log(size);
        }
        if (const auto terms = partsOf(argument, Kind::Sum);
            terms.size() == 1 || (terms.size() == 2 && terms[1].is(Kind::Number))) {
            curve.b = terms.size() == 2 ? terms[1].value : 0;
            std::tie(curve.a, argument) = splitCoefficient(terms[0]);
        }
        return {curve, nodeFor(argument)};
    }

    const Matrix& m_probe;
};

/// Gives each node a place in its column, and then makes the layers.
class Builder {
public:
    Builder(const Node& output, std::vector<int> sources)
        : m_columns(output.height + 1), m_sources(std::move(sources))
    {
        place(output, output.height);
    }

    KanNetwork network(const SplineShape& shape) const
    {
        KanNetwork network{m_sources, {}};
        int inputs = static_cast<int>(m_sources.size());
        for (const auto& column : std::span(m_columns).subspan(1)) {
            auto& layer = network.layers.emplace_back(shape, inputs, column.arity, Interval{-1, 1});
            std::ranges::fill(layer.mask.values, 0);
            layer.bias = column.bias;
            layer.symbolic = column.edges;
            inputs = layer.nodes();
        }
        return network;
    }

private:
    struct Column {
        std::vector<int> arity;
        std::vector<double> bias;
        std::map<std::pair<int, int>, SymbolicCurve> edges;
    };

    int place(const Node& node, int index)
    {
        if (index == 0) {
            return static_cast<int>(std::ranges::find(m_sources, node.feature) - m_sources.begin());
        }
        auto& column = m_columns[index];
        const std::vector<Node::Sum> copy{{0, {{{findFunction("x")}, {node.feature}}}}};
        const auto& sums = node.sums.empty() ? copy : node.sums;
        for (const auto& sum : sums) {
            for (const auto& edge : sum.edges) {
                column.edges[{place(edge.from, index - 1), static_cast<int>(column.bias.size())}] =
                    edge.curve;
            }
            column.bias.push_back(sum.bias);
        }
        column.arity.push_back(static_cast<int>(sums.size()));
        return static_cast<int>(column.arity.size()) - 1;
    }

    std::vector<Column> m_columns;
    std::vector<int> m_sources;
};

/// max(a, b) = b + max(a - b, 0), which is a function of one argument, and likewise min.
Expression withOneArgumentEach(const Expression& formula)
{
    return transformed(formula, [](Expression node) {
        if (!node.is(Kind::Call) || node.operands.size() < 2) {
            return node;
        }
        const int last = node.operands[0].is(Kind::Number) ? 0 : 1;
        const auto& b = node.operands[last];
        return sum(
            {b, call(node.builtin(), sum({node.operands[1 - last], affine(-1, b)}), number(0))});
    });
}

} // namespace

KanNetwork networkOf(const Expression& formula, const KanModel& model)
{
    const auto output = model.outputAxes().front();
    const auto shape = model.network().layers.front().shape;
    const auto probe = model.probe();
    std::vector<Expression> inUserUnits;
    for (const auto& axis : model.featureAxes()) {
        const auto value =
            affine(axis.scale, variable(static_cast<int>(inUserUnits.size())), axis.offset);
        inUserUnits.push_back(axis.logarithmic ? call(Builtin::Exp, value) : value);
    }
    const auto user = substituted(withOneArgumentEach(withPlainNumbers(formula)), inUserUnits);
    const auto scaled =
        affine(1 / output.scale, output.logarithmic ? call(Builtin::Log, user) : user,
               -output.offset / output.scale);
    auto top = Planner(probe).nodeFor(scaled);
    top.height = std::max(top.height, 1);
    const auto sources = scaled.variables();
    auto network = Builder(top, sources.empty() ? std::vector{0} : sources).network(shape);
    placeGrids(network, probe, {});
    return network;
}

} // namespace vitrine
