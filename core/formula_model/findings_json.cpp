#include "core/formula_model/findings_json.h"

#include "core/base/name_table.h"

namespace vitrine {
namespace {

using Kind = Expression::Kind;

void require(bool holds, const char* what)
{
    if (!holds) {
        throw Error("One of its formulas has {}.", what);
    }
}

double realFrom(const Json& json, double ifNull = NAN)
{
    return json.is_null() ? ifNull : json.get<double>();
}

std::vector<double> realsFrom(const Json& json)
{
    std::vector<double> values(json.size());
    std::transform(json.begin(), json.end(), values.begin(),
                   [](const Json& value) { return realFrom(value); });
    return values;
}

int indexFrom(const Json& json, std::size_t count)
{
    require(json.is_number_integer() && json >= 0 && json < count, "an index that is out of range");
    return json;
}

const NameTable<Kind> operations{{Kind::Sum, "+"}, {Kind::Product, "*"}, {Kind::Power, "^"}};

/// A number, or a list of an operation and its operands: ["+", ["variable", 0], 1.0].
Json expressionToJson(const Expression& node)
{
    if (node.is(Kind::Number)) {
        return node.value;
    }
    if (node.is(Kind::Constant) || node.is(Kind::Variable)) {
        return Json::array({node.is(Kind::Constant) ? "constant" : "variable", node.index});
    }
    auto list = Json::array(
        {node.is(Kind::Call) ? std::string(nameOf(node.builtin())) : operations.nameOf(node.kind)});
    std::ranges::transform(node.operands, std::back_inserter(list), expressionToJson);
    return list;
}

Expression expressionFrom(const Json& json, std::size_t variables, std::size_t constants,
                          int depth = 0)
{
    constexpr int mostDepth = 500;
    if (!json.is_array()) {
        return {Kind::Number, realFrom(json)};
    }
    require(json.size() > 1 && depth < mostDepth, "a part that is empty or nests too deeply");
    const std::string name = json[0];
    if (name == "constant" || name == "variable") {
        return name == "constant" ? constant(indexFrom(json[1], constants))
                                  : variable(indexFrom(json[1], variables));
    }
    const auto function = findBuiltin(name);
    require(function || operations.find(name), "an unknown operation");
    Expression node = function ? Expression{Kind::Call, 0, static_cast<int>(*function)}
                               : Expression{operations.at(name)};
    for (auto operand = json.begin() + 1; operand != json.end(); ++operand) {
        node.operands.push_back(expressionFrom(*operand, variables, constants, depth + 1));
    }
    const auto count = node.operands.size();
    require(function ? count == 1 || (count == 2 && takesTwoArguments(*function))
                     : count == 2 || (count > 2 && !node.is(Kind::Power)),
            "an operation with the wrong number of operands");
    return node;
}

Json fitToJson(const Fit& fit)
{
    auto constants = Json::array();
    for (const auto& constant : fit.formula.constants) {
        constants.push_back({{"name", constant.name},
                             {"value", constant.value},
                             {"fixed", constant.fixed},
                             {"low", constant.bounds.low},
                             {"high", constant.bounds.high},
                             {"level", constant.level},
                             {"indicator", expressionToJson(constant.indicator)}});
    }
    return {{"name", fit.formula.name},
            {"expression", expressionToJson(fit.formula.outline)},
            {"constants", constants},
            {"knee", fit.weighting.knee},
            {"byErrors", fit.weighting.byErrors},
            {"robust", fit.weighting.robust},
            {"rows", fit.rows},
            {"converged", fit.converged},
            {"problem", fit.problem},
            {"covariance", fit.covariance.values},
            {"undetermined", fit.undetermined},
            {"rss", fit.rss},
            {"weightedRss", fit.weightedRss},
            {"aicc", fit.aicc},
            {"r2", fit.r2}};
}

Fit fitFrom(const Json& json, std::size_t variables)
{
    Fit fit{{json.at("name"), {}},
            {realFrom(json.at("knee"), INFINITY), json.at("byErrors"), json.at("robust")},
            json.at("rows"),
            json.at("converged"),
            json.at("problem")};
    for (const auto& constant : json.at("constants")) {
        fit.formula.constants.push_back(
            {constant.at("name"),
             realFrom(constant.at("value")),
             constant.at("fixed"),
             {realFrom(constant.at("low"), -INFINITY), realFrom(constant.at("high"), INFINITY)},
             constant.at("level"),
             expressionFrom(constant.at("indicator"), variables, 0)});
        require(!fit.formula.constants.back().name.empty(), "a constant without a name");
    }
    const auto count = fit.formula.constants.size();
    fit.formula.outline = expressionFrom(json.at("expression"), variables, count);
    require(fit.rows >= 0 && json.at("covariance").size() == count * count,
            "a covariance of the wrong size");
    fit.covariance = Matrix(static_cast<int>(count), static_cast<int>(count));
    fit.covariance.values = realsFrom(json.at("covariance"));
    for (const auto& constant : json.at("undetermined")) {
        fit.undetermined.push_back(indexFrom(constant, count));
    }
    fit.rss = realFrom(json.at("rss"));
    fit.weightedRss = realFrom(json.at("weightedRss"));
    fit.aicc = realFrom(json.at("aicc"));
    fit.r2 = realFrom(json.at("r2"));
    return fit;
}

Json candidateToJson(const Candidate& candidate)
{
    auto json = fitToJson(candidate.fit);
    json.update({{"size", candidate.size},
                 {"digits", candidate.digits},
                 {"structureLength", candidate.structureLength},
                 {"length", candidate.length},
                 {"typed", candidate.typed},
                 {"leavesNoise", candidate.leavesNoise},
                 {"score", scoreToJson(candidate.score)},
                 {"snapped", Json::array()}});
    for (const auto& [name, value, freeValue, standardError] : candidate.snapped) {
        json["snapped"].push_back({{"name", name},
                                   {"value", value},
                                   {"freeValue", freeValue},
                                   {"standardError", standardError}});
    }
    return json;
}

Candidate candidateFrom(const Json& json, std::size_t variables)
{
    constexpr int mostDigits = 17;
    Candidate candidate{fitFrom(json, variables),
                        json.at("size"),
                        indexFrom(json.at("digits"), mostDigits + 1),
                        realFrom(json.at("structureLength"), 0),
                        realFrom(json.at("length"), INFINITY),
                        json.at("typed"),
                        json.at("leavesNoise"),
                        scoreFromJson(json.at("score"))};
    for (const auto& number : json.at("snapped")) {
        candidate.snapped.push_back({number.at("name"), realFrom(number.at("value")),
                                     realFrom(number.at("freeValue")),
                                     realFrom(number.at("standardError"))});
    }
    return candidate;
}

} // namespace

Json scoreToJson(const HeldOutScore& score)
{
    return {{"rows", score.rows},   {"crossValidated", score.isCrossValidated},
            {"r2", score.r2},       {"rmse", score.rmse},
            {"error", score.error}, {"typicalError", score.typicalError}};
}

HeldOutScore scoreFromJson(const Json& json)
{
    return {json.at("rows"),
            json.at("crossValidated"),
            realFrom(json.at("r2")),
            realFrom(json.at("rmse")),
            realFrom(json.at("error"), INFINITY),
            realFrom(json.at("typicalError"), INFINITY)};
}

Json findingsToJson(const Findings& findings)
{
    Json json{{"candidates", Json::array()},
              {"recommended", findings.recommended},
              {"seconds", findings.seconds},
              {"finished", findings.finished}};
    std::ranges::transform(findings.candidates, std::back_inserter(json["candidates"]),
                           candidateToJson);
    if (const auto& rival = findings.rival) {
        json["rival"] = {{"candidate", rival->candidate},
                         {"inputs", rival->inputs},
                         {"recommendedValue", rival->recommendedValue},
                         {"rivalValue", rival->rivalValue}};
    }
    return json;
}

Findings findingsFromJson(const Json& json, std::vector<std::string> variables, std::string target)
{
    Findings findings{std::move(variables), std::move(target)};
    for (const auto& candidate : json.at("candidates")) {
        findings.candidates.push_back(candidateFrom(candidate, findings.variables.size()));
    }
    const auto count = findings.candidates.size();
    findings.recommended = count > 0 ? indexFrom(json.at("recommended"), count) : -1;
    findings.seconds = json.at("seconds");
    findings.finished = json.at("finished");
    if (json.contains("rival")) {
        const auto& rival = json["rival"];
        require(rival.at("inputs").size() == findings.variables.size(), "a rival of other inputs");
        findings.rival = {indexFrom(rival.at("candidate"), count), realsFrom(rival.at("inputs")),
                          realFrom(rival.at("recommendedValue")), realFrom(rival.at("rivalValue"))};
    }
    return findings;
}

} // namespace vitrine
