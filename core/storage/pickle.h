#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vitrine {

/// A Python pickle as inert data: a call or a new object is recorded, never made. LibTorch's own
/// unpickler cannot read the OrderedDict that a state dict is.
class Pickle {
public:
    struct Value {
        enum class Kind { Other, Integer, Text, Name, Sequence, Dictionary, Call, Reference };
        Kind kind = Kind::Other;
        std::int64_t integer = 0;
        std::string text = {}; ///< for a name or a call, "module.name"
        /// A sequence's members, a dictionary's keys and values in turn, a call's arguments, or
        /// what identifies a reference.
        std::vector<std::size_t> items = {};
    };

    /// Throws on bytes that are not a pickle of plain data.
    explicit Pickle(std::string_view bytes);

    const Value& root() const { return m_values[m_root]; }
    const Value& item(const Value& value, std::size_t index) const
    {
        return m_values[value.items.at(index)];
    }

private:
    std::vector<Value> m_values;
    std::size_t m_root = 0;
};

} // namespace vitrine
