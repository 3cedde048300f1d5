#include "core/table_models/code_export.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/kan/piecewise.h"
#include "core/rows/cells.h"
#include "core/table_models/code_dialects.h"
#include "core/table_models/model_formula.h"
#include "core/table_reading/labels.h"

namespace vitrine {
namespace {

/// A string literal that both languages read alike.
std::string literal(std::string_view text)
{
    std::string quoted = "\"";
    for (const unsigned char c : text) {
        const bool special = c < ' ' || c == '"' || c == '\\' || c == '?' || c == 127;
        quoted += special ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
    }
    return quoted + '"';
}

std::string real(double value)
{
    return fmt::format("{:#}", value);
}

template <class Values>
std::string listed(const Values& values)
{
    return fmt::to_string(fmt::join(values, ", "));
}

class CodeWriter {
public:
    CodeWriter(const KanNetwork& network, const Encoding& encoding, Language language)
        : m_network(network), m_encoding(encoding), m_dialect(dialectOf(language)),
          m_parameters(parameterNames(encoding))
    {
    }

    std::string write()
    {
        auto nodes = readInputs();
        for (int l = 0; l < m_network.depth(); ++l) {
            nodes = writeLayer(l, nodes);
        }
        std::vector<std::string> classes;
        for (int k = 0; const auto& axis : m_encoding.outputAxes()) {
            classes.push_back(literal(axis.name));
            nodes[k] = fmt::format("{}({} + {} * {})", axis.logarithmic ? "exp" : "",
                                   real(axis.offset), real(axis.scale), nodes[k]);
            ++k;
        }
        auto declared = m_parameters;
        for (std::size_t i = 0; i < declared.size(); ++i) {
            declared[i] = phrase(m_encoding.inputs[i].isCategory() ? m_dialect.textParameter
                                                                   : m_dialect.numberParameter,
                                 declared[i]);
        }
        const char* form = m_encoding.classifies() ? m_dialect.classOutput
                           : nodes.size() > 1      ? m_dialect.severalOutputs
                                                   : m_dialect.oneOutput;
        return heading() + m_dialect.preamble + "\n" + spellings() + m_dialect.basicHelpers +
               (m_levels.empty() ? "" : m_dialect.levelHelper) +
               (m_usesSplines ? m_dialect.splineHelper : "") +
               (m_usesSilu ? m_dialect.siluHelper : "") + m_functions + "\n" +
               (m_arrays.empty() ? "" : m_arrays + "\n") +
               phrase(form, listed(declared), m_body, listed(nodes), nodes.size(), listed(classes));
    }

private:
    template <class... Arguments>
    static std::string phrase(const char* pattern, const Arguments&... arguments)
    {
        return fmt::format(fmt::runtime(pattern), arguments...);
    }

    std::string heading() const
    {
        auto text = phrase(
            m_dialect.comment,
            "A Kolmogorov-Arnold network, exported by Vitrine. Pass NaN for a missing number.");
        for (std::size_t i = 0; const auto& input : m_encoding.inputs) {
            if (const auto& name = m_parameters[i++]; !input.unit.empty() || name != input.name()) {
                text +=
                    phrase(m_dialect.comment,
                           fmt::format("{} is the column {}{}.", name, literal(input.name()),
                                       input.unit.empty() ? "" : ", in " + literal(input.unit)));
            }
        }

        std::optional<ModelFormula> formula;
        if (succeeds([&] { formula = formulaOf(m_network, m_encoding); }) && formula &&
            formula->splines == 0) {
            for (const auto& expression : formula->expressions) {
                text += phrase(m_dialect.comment,
                               "It computes " + printed(expression, Language::Text,
                                                        identifiersFor(formula->variables), 6));
            }
        }
        return text;
    }

    std::string assign(const std::string& name, const std::string& value)
    {
        m_body += phrase(m_dialect.assignment, name, value);
        return name;
    }

    template <class Texts>
    std::string textArray(const std::string& name, const Texts& texts,
                          std::string (*form)(std::string_view)) const
    {
        std::string items;
        for (const auto& text : texts) {
            items += literal(form(text)) + ", ";
        }
        return phrase(m_dialect.textArray, name, items);
    }

    /// The tables by which the helpers read a cell as the table's reader does.
    std::string spellings() const
    {
        auto text = phrase(m_dialect.array, "_codes", listed(missingValueCodes));
        if (m_levels.empty()) {
            return text;
        }
        text += textArray("_gaps", gapWords(), caseless);
        if (m_dialect.language == Language::C) {
            std::vector<std::string> labels;
            for (const auto& [input, name] : m_levels) {
                std::ranges::copy(m_encoding.inputs[input].levels, std::back_inserter(labels));
            }
            std::vector<std::string> forms;
            for (const auto& character : charactersToSpell(labels)) {
                forms.insert(forms.end(), {character, decomposed(character), caseless(character)});
            }
            text +=
                textArray("_forms", forms, [](std::string_view form) { return std::string(form); });
        }
        return text;
    }

    /// The variable that holds the index of a category's level.
    std::string levelOf(int index)
    {
        const auto [entry, isNew] = m_levels.emplace(index, fmt::format("_level{}", index));
        if (const auto& input = m_encoding.inputs[index]; isNew) {
            m_arrays += textArray(fmt::format("_levels{}", index), input.levels, decomposed) +
                        textArray(fmt::format("_caseless{}", index), input.levels, caseless);
            assign(entry->second, fmt::format("_level({0}, _levels{1}, _caseless{1}, {2}, {3})",
                                              m_parameters[index], index, input.levels.size(),
                                              std::lround(input.usual)));
        }
        return entry->second;
    }

    std::vector<std::string> readInputs()
    {
        const auto owners = m_encoding.featureInputs();
        std::vector<std::string> nodes;
        for (const int feature : m_network.sources) {
            const auto& input = m_encoding.inputs[owners[feature]];
            const auto& name = m_parameters[owners[feature]];
            std::string value;
            if (input.isCategory()) {
                const auto level = input.firstLevel() + feature -
                                   (std::ranges::find(owners, owners[feature]) - owners.begin());
                value = fmt::format("({} == {})", levelOf(owners[feature]), level);
            } else {
                const auto style = m_encoding.style.columns.find(input.name());
                value = fmt::format(
                    "_given({}, {}, {})", name, real(input.usual),
                    real(style != m_encoding.style.columns.end()
                             ? std::max(style->second.codesBelow, missingValueCodes.back())
                             : missingValueCodes.back()));
                value = input.axis.logarithmic
                            ? fmt::format("_log({}, {})", value, real(input.least()))
                            : value;
                value = fmt::format("({} - {}) / {}", value, real(input.axis.offset),
                                    real(input.axis.scale));
            }
            nodes.push_back(assign(fmt::format("_x{}", nodes.size()), value));
        }
        return nodes;
    }

    std::vector<std::string> writeLayer(int index, const std::vector<std::string>& inputs)
    {
        const auto& layer = m_network.layers[index];
        std::vector<std::string> sums(layer.sums());
        std::ranges::transform(layer.bias, sums.begin(), real);
        forLiveEdges(layer, [&](int i, int o) {
            const auto name = fmt::format("{}_{}_{}", index, i, o);
            sums[o] += " + " + assign("_edge" + name,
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
            nodes[n] = assign(fmt::format("_node{}_{}", index + 1, n), nodes[n]);
        }
        return nodes;
    }

    std::string splineCall(const KanLayer& layer, int input, int sum, const std::string& name,
                           const std::string& x)
    {
        const auto [breaks, pieces] = piecewiseForm(layer, input, sum);
        m_usesSplines = true;
        m_arrays += phrase(m_dialect.array, "_breaks" + name, listed(breaks)) +
                    phrase(m_dialect.array, "_pieces" + name, listed(pieces.values));
        auto text = fmt::format("_spline({0}, _breaks{1}, {2}, _pieces{1}, {3})", x, name,
                                breaks.size(), pieces.columns);
        if (layer.shape.base == BaseFunction::Silu) {
            m_usesSilu = true;
            text += fmt::format(" + {} * _silu({})", real(layer.baseScale(input, sum)), x);
        }
        return text;
    }

    std::string symbolicCall(const SymbolicCurve& curve, const std::string& x)
    {
        const auto& f = *curve.function;
        const auto [entry, isNew] =
            m_functionNames.emplace(f.name, fmt::format("_f{}", m_functionNames.size()));
        if (isNew) {
            m_functions += phrase(m_dialect.guardedFunction, entry->second, real(f.domain.low),
                                  real(f.domain.high),
                                  real(f.poles == Function::Poles::AtZero ? Function::poleGap : 0),
                                  printed(f.formula, m_dialect.language, {"u"}));
        }
        return fmt::format("{} * {}({} * {} + {}) + {}", real(curve.c), entry->second,
                           real(curve.a), x, real(curve.b), real(curve.d));
    }

    const KanNetwork& m_network;
    const Encoding& m_encoding;
    const Dialect& m_dialect;
    std::vector<std::string> m_parameters;
    std::map<std::string, std::string> m_functionNames;
    std::map<int, std::string> m_levels;
    std::string m_functions;
    std::string m_arrays;
    std::string m_body;
    bool m_usesSplines = false;
    bool m_usesSilu = false;
};

} // namespace

std::vector<std::string> parameterNames(const Encoding& encoding)
{
    std::vector<std::string> names(encoding.inputs.size());
    std::ranges::transform(encoding.inputs, names.begin(), &ColumnCoding::name);
    return identifiersFor(names);
}

std::string exportCode(const KanNetwork& network, const Encoding& encoding, Language language)
{
    return CodeWriter(network, encoding, language).write();
}

} // namespace vitrine
