#include "core/exports/code_export.h"

#include "core/base/error.h"
#include "core/exports/code_writer.h"
#include "core/exports/model_formula.h"
#include "core/kan/piecewise.h"

namespace vitrine {
namespace {

class NetworkWriter {
public:
    NetworkWriter(const KanNetwork& network, const Encoding& encoding, Language language,
                  const Spellings& spellings)
        : m_network(network), m_encoding(encoding), m_dialect(dialectOf(language)),
          m_code("A Kolmogorov-Arnold network", encoding, language, spellings)
    {
    }

    std::string write()
    {
        if (const auto formula = closedFormOf(m_network, m_encoding)) {
            for (const auto& expression : formula->expressions) {
                m_code.describe(expression);
            }
        }
        std::vector<std::string> nodes;
        nodes.reserve(m_network.sources.size());
        for (const int feature : m_network.sources) {
            nodes.push_back(
                m_code.assign(fmt::format("_x{}", nodes.size()), m_code.feature(feature)));
        }
        for (int l = 0; l < m_network.depth(); ++l) {
            nodes = writeLayer(l, nodes);
        }
        for (int k = 0; const auto& axis : m_encoding.outputAxes()) {
            nodes[k] = fmt::format("{}({} + {} * {})", axis.logarithmic ? "exp" : "",
                                   realLiteral(axis.offset), realLiteral(axis.scale), nodes[k]);
            ++k;
        }
        return m_code.source(std::string(m_dialect.networkHelpers) +
                                 (m_usesSplines ? m_dialect.splineHelper : "") +
                                 (m_usesSilu ? m_dialect.siluHelper : "") + m_functions,
                             nodes);
    }

private:
    std::vector<std::string> writeLayer(int index, const std::vector<std::string>& inputs)
    {
        const auto& layer = m_network.layers[index];
        std::vector<std::string> sums(layer.sums());
        std::ranges::transform(layer.bias, sums.begin(), realLiteral);
        forLiveEdges(layer, [&](int i, int o) {
            const auto name = fmt::format("{}_{}_{}", index, i, o);
            sums[o] +=
                " + " + m_code.assign("_edge" + name,
                                      layer.kind(i, o) == EdgeKind::Spline
                                          ? splineCall(layer, i, o, name, inputs[i])
                                          : symbolicCall(layer.symbolic.at({i, o}), inputs[i]));
        });
        std::vector<std::string> nodes(layer.nodes());
        for (int o = 0; const int node : layer.nodeOfEachSum()) {
            nodes[node] += (nodes[node].empty() ? "" : " * ") +
                           (layer.arity[node] > 1 ? "(" + sums[o] + ")" : sums[o]);
            ++o;
        }
        for (int n = 0; n < layer.nodes(); ++n) {
            nodes[n] = m_code.assign(fmt::format("_node{}_{}", index + 1, n), nodes[n]);
        }
        return nodes;
    }

    std::string splineCall(const KanLayer& layer, int input, int sum, const std::string& name,
                           const std::string& x)
    {
        const auto [breaks, pieces] = piecewiseForm(layer, input, sum);
        m_usesSplines = true;
        m_code.addArray("_breaks" + name, breaks);
        m_code.addArray("_pieces" + name, pieces.values);
        auto text = fmt::format("_spline({0}, _breaks{1}, {2}, _pieces{1}, {3})", x, name,
                                breaks.size(), pieces.columns);
        if (layer.shape.base == BaseFunction::Silu) {
            m_usesSilu = true;
            text += fmt::format(" + {} * _silu({})", realLiteral(layer.baseScale(input, sum)), x);
        }
        return text;
    }

    std::string symbolicCall(const SymbolicCurve& curve, const std::string& x)
    {
        const auto& f = *curve.function;
        const auto [entry, isNew] =
            m_functionNames.emplace(f.name, fmt::format("_f{}", m_functionNames.size()));
        if (isNew) {
            m_functions +=
                fmt::format(fmt::runtime(m_dialect.guardedFunction), entry->second,
                            realLiteral(f.domain.low), realLiteral(f.domain.high),
                            realLiteral(f.poles == Function::Poles::AtZero ? Function::poleGap : 0),
                            printed(f.formula, m_dialect.language, {"u"}));
        }
        return fmt::format("{} * {}({} * {} + {}) + {}", realLiteral(curve.c), entry->second,
                           realLiteral(curve.a), x, realLiteral(curve.b), realLiteral(curve.d));
    }

    const KanNetwork& m_network;
    const Encoding& m_encoding;
    const Dialect& m_dialect;
    CodeWriter m_code;
    std::map<std::string, std::string> m_functionNames;
    std::string m_functions;
    bool m_usesSplines = false;
    bool m_usesSilu = false;
};

/// Turns the operations on which a language parts from evaluate() into calls of its helpers.
Notation withHelpers(Notation notation, Language language)
{
    using Kind = Notation::Kind;
    for (auto& part : notation.parts) {
        part = withHelpers(std::move(part), language);
    }
    if (notation.kind == Kind::Call && notation.parts.size() == 2) {
        notation.text.insert(0, "_");
    } else if (language == Language::Python &&
               (notation.kind == Kind::Fraction || notation.kind == Kind::Power)) {
        notation.text = notation.kind == Kind::Fraction ? "_divide" : "_power";
        notation.kind = Kind::Call;
    }
    return notation;
}

} // namespace

std::vector<std::string> parameterNames(const Encoding& encoding)
{
    return identifiersFor(namesOf(encoding.inputs));
}

std::string exportCode(const KanNetwork& network, const Encoding& encoding, Language language,
                       const Spellings& spellings)
{
    return NetworkWriter(network, encoding, language, spellings).write();
}

std::string exportCode(const Expression& formula, const Encoding& encoding, Language language,
                       const Spellings& spellings, const std::vector<KnownGroups>& known)
{
    CodeWriter code("A formula", encoding, language, spellings);
    code.describe(formula);
    std::vector<std::string> variables(encoding.featureInputs().size());
    for (const int v : formula.variables()) {
        variables[v] = code.assign(fmt::format("_x{}", v), code.feature(v));
    }
    auto value = printed(withHelpers(notationOf(formula), language), language, variables);
    for (const auto& groups : known) {
        value = fmt::format("_if_known({}, {})", code.isAmong(groups), value);
    }
    return code.source(dialectOf(language).formulaHelpers, {value});
}

} // namespace vitrine
