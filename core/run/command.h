#pragma once

#include "core/base/error.h"
#include "core/storage/json.h"

#include <optional>
#include <type_traits>
#include <variant>

/// Gives a command struct its JSON form. Arguments that a script leaves out keep their defaults.
#define VITRINE_COMMAND_ARGUMENTS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

namespace vitrine {

template <class T>
concept Verb = requires { std::string_view(T::verb); };

/// Something to do to a run, in the form that scripts use: {"do": verb, argument: value, …}.
/// It converts from any command struct, so a model kind can bring commands of its own.
class Command {
public:
    template <Verb T>
    Command(const T& command) : m_json(argumentsOf(command))
    {
        m_json["do"] = T::verb;
    }

    /// Throws unless `json` is an object with a verb.
    static Command fromJson(const Json& json);

    const Json& json() const { return m_json; }
    std::string verb() const { return m_json.at("do"); }

    /// The command as its struct, if it has T's verb. Throws on arguments that T does not take.
    template <Verb T>
    std::optional<T> as() const
    {
        if (verb() != T::verb) {
            return std::nullopt;
        }
        checkArguments(argumentsOf(T{}));
        if constexpr (std::is_empty_v<T>) {
            return T{};
        } else {
            return m_json.get<T>();
        }
    }

    template <Verb... T>
    std::optional<std::variant<T...>> asOneOf() const
    {
        std::optional<std::variant<T...>> found;
        (
            [&] {
                if (const auto command = as<T>()) {
                    found = *command;
                }
            }(),
            ...);
        return found;
    }

private:
    Command() = default;

    template <class T>
    static Json argumentsOf(const T& command)
    {
        if constexpr (std::is_empty_v<T>) {
            return Json::object();
        } else {
            return command;
        }
    }

    void checkArguments(const Json& defaults) const;

    Json m_json;
};

/// Starts a stretch of training, which sets the horizon of the learning-rate schedule.
/// At most one budget is given; with none, the run's settings decide.
struct Plan {
    static constexpr auto verb = "plan";
    std::int64_t steps = 0;
    double epochs = 0;
    double seconds = 0;
};
VITRINE_COMMAND_ARGUMENTS(Plan, steps, epochs, seconds)

/// Takes `steps` steps of the stretch, or all that remain if 0. Plans one if none is under way.
struct Train {
    static constexpr auto verb = "train";
    std::int64_t steps = 0;
};
VITRINE_COMMAND_ARGUMENTS(Train, steps)

struct ChangeSetting {
    static constexpr auto verb = "set";
    std::string key;
    std::string value;
};
VITRINE_COMMAND_ARGUMENTS(ChangeSetting, key, value)

/// Starts again from untrained weights, with the current settings.
struct Reset {
    static constexpr auto verb = "reset";
};

/// Reads a JSON list of commands. `origin` names it in errors.
std::vector<Command> parseScript(const std::string& text, const std::string& origin);

} // namespace vitrine
