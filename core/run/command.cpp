#include "core/run/command.h"

namespace vitrine {
namespace {

const char* kindOf(const Json& value)
{
    return value.is_number_integer() ? "whole number" : value.type_name();
}

bool isAcceptable(const Json& value, const Json& model)
{
    if (model.is_number_integer()) {
        return value.is_number_integer() && std::abs(value.get<double>()) <= INT32_MAX;
    }
    return model.is_number() ? value.is_number() : value.type() == model.type();
}

bool nestsDeeperThan(const Json& json, int depth)
{
    return json.is_structured() && std::ranges::any_of(json, [=](const Json& inner) {
               return depth == 0 || nestsDeeperThan(inner, depth - 1);
           });
}

} // namespace

Command Command::fromJson(const Json& json)
{
    if (!json.is_object() || !json.value("do", Json()).is_string()) {
        throw Error(R"(A command looks like {{"do": "train", "steps": 10}}, not {:.80}.)",
                    jsonText(json));
    }
    Command command;
    command.m_json = json;
    return command;
}

void Command::checkArguments(const Json& defaults) const
{
    for (const auto& [key, value] : m_json.items()) {
        if (key == "do") {
            continue;
        }
        if (!defaults.contains(key)) {
            throw Error(R"(The command "{}" has no argument "{}". It takes {}.)", verb(), key,
                        jsonText(defaults));
        }
        if (!isAcceptable(value, defaults[key])) {
            throw Error(R"(The command "{}" takes a {} as "{}", not {:.80}.)", verb(),
                        kindOf(defaults[key]), key, jsonText(value));
        }
    }
}

std::vector<Command> parseScript(const std::string& text, const std::string& origin)
{
    constexpr int maxDepth = 8;
    Json script;
    try {
        script = Json::parse(text);
    } catch (const Json::exception& error) {
        throw Error("{} is not valid JSON: {:.200}", origin, error.what());
    }
    if (nestsDeeperThan(script, maxDepth)) {
        throw Error("{} nests too deeply to be a list of commands.", origin);
    }
    if (!script.is_array()) {
        throw Error("{} must hold a JSON list of commands.", origin);
    }
    std::vector<Command> commands;
    for (const auto& item : script) {
        commands.push_back(Command::fromJson(item));
    }
    return commands;
}

} // namespace vitrine
