#include "core/storage/pickle.h"

#include "core/base/error.h"

#include <cstring>
#include <map>

namespace vitrine {
namespace {

using Value = Pickle::Value;
using enum Value::Kind;

/// The stack machine of Python's pickletools, for the binary protocols.
class Machine {
public:
    Machine(std::string_view bytes, std::vector<Value>& values) : m_rest(bytes), m_values(values) {}

    std::size_t run()
    {
        for (auto code = number<std::uint8_t>(); code != '.'; code = number<std::uint8_t>()) {
            if (!pushConstant(code) && !combine(code) && !keepBooks(code)) {
                throw Error("It holds more than plain data (pickle instruction {:#x}).", code);
            }
        }
        return top();
    }

private:
    bool pushConstant(int code)
    {
        switch (code) {
        case 'K':
            return push({Integer, number<std::uint8_t>()});
        case 'M':
            return push({Integer, number<std::uint16_t>()});
        case 'J':
            return push({Integer, number<std::int32_t>()});
        case 'X':
        case 'T':
            return push({Text, 0, take(number<std::uint32_t>())});
        case 0x8c:
        case 'U':
            return push({Text, 0, take(number<std::uint8_t>())});
        case 'c': {
            const auto module = line();
            return push({Name, 0, module + '.' + line()});
        }
        case '}':
            return push({Dictionary});
        case ')':
        case ']':
        case 0x8f:
            return push({Sequence});
        // A float, a long, bytes, None, True and False: a tensor needs none of their values.
        case 'G':
            return skip(sizeof(double));
        case 0x8a:
        case 'C':
            return skip(number<std::uint8_t>());
        case 0x8b:
        case 'B':
            return skip(number<std::uint32_t>());
        case 0x8e:
        case 0x96:
            return skip(number<std::uint64_t>());
        case 'N':
        case 0x88:
        case 0x89:
            return push({});
        default:
            return false;
        }
    }

    bool combine(int code)
    {
        switch (code) {
        case 't':
        case 0x91:
            return push({Sequence, 0, {}, popToMark()});
        case 0x85:
        case 0x86:
        case 0x87:
            return push({Sequence, 0, {}, pop(code - 0x84)});
        case 'a':
            return extend(pop(1));
        case 's':
            return setItems(pop(2));
        case 'e':
        case 0x90:
            return extend(popToMark());
        case 'u':
            return setItems(popToMark());
        case 'Q':
            return push({Reference, 0, {}, m_values[pop(1)[0]].items});
        case 0x93: {
            const auto parts = pop(2);
            return push({Name, 0, m_values[parts[0]].text + '.' + m_values[parts[1]].text});
        }
        case 'R':
        case 0x81:
        case 0x92: {
            const auto parts = pop(code == 0x92 ? 3 : 2);
            return push({Call, 0, m_values[parts[0]].text, m_values[parts[1]].items});
        }
        case 'b':
            return !pop(1).empty(); // attributes, such as a state dict's _metadata
        default:
            return false;
        }
    }

    bool keepBooks(int code)
    {
        switch (code) {
        case 0x80:
            take(1);
            break;
        case 0x95:
            take(sizeof(std::uint64_t));
            break;
        case '(':
            m_marks.push_back(m_stack.size());
            break;
        case '0':
            pop(1);
            break;
        case '1':
            popToMark();
            break;
        case 'q':
            m_memo[number<std::uint8_t>()] = top();
            break;
        case 'r':
            m_memo[number<std::uint32_t>()] = top();
            break;
        case 0x94:
            m_memo.emplace(m_memo.size(), top());
            break;
        case 'h':
            m_stack.push_back(m_memo.at(number<std::uint8_t>()));
            break;
        case 'j':
            m_stack.push_back(m_memo.at(number<std::uint32_t>()));
            break;
        default:
            return false;
        }
        return true;
    }

    static void require(bool holds)
    {
        if (!holds) {
            throw Error("Its pickle is damaged.");
        }
    }

    std::string take(std::size_t count)
    {
        require(count <= m_rest.size());
        std::string bytes(m_rest.substr(0, count));
        m_rest.remove_prefix(count);
        return bytes;
    }

    template <class T>
    T number()
    {
        T value{};
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    std::string line()
    {
        auto text = take(m_rest.find('\n'));
        take(1);
        return text;
    }

    bool push(Value value)
    {
        constexpr std::size_t mostBytes = 200 << 20;
        m_bytes += sizeof value + value.text.size() + sizeof(std::size_t) * value.items.size();
        require(m_bytes < mostBytes);
        m_stack.push_back(m_values.size());
        m_values.push_back(std::move(value));
        return true;
    }

    bool skip(std::size_t count)
    {
        take(count);
        return push({});
    }

    std::size_t top() const
    {
        require(!m_stack.empty());
        return m_stack.back();
    }

    std::vector<std::size_t> pop(std::size_t count)
    {
        require(count <= m_stack.size());
        std::vector items(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return items;
    }

    std::vector<std::size_t> popToMark()
    {
        require(!m_marks.empty());
        const auto mark = m_marks.back();
        m_marks.pop_back();
        return pop(m_stack.size() - mark);
    }

    bool extend(const std::vector<std::size_t>& more)
    {
        auto& items = m_values[top()].items;
        items.insert(items.end(), more.begin(), more.end());
        return true;
    }

    /// Whatever is given keys is a dictionary, be it an OrderedDict or another subclass.
    bool setItems(const std::vector<std::size_t>& pairs)
    {
        if (auto& value = m_values[top()]; value.kind != Dictionary) {
            value = {Dictionary};
        }
        return extend(pairs);
    }

    std::string_view m_rest;
    std::vector<Value>& m_values;
    std::vector<std::size_t> m_stack;
    std::vector<std::size_t> m_marks;
    std::map<std::size_t, std::size_t> m_memo;
    std::size_t m_bytes = 0;
};

} // namespace

Pickle::Pickle(std::string_view bytes) : m_root(Machine(bytes, m_values).run()) {}

} // namespace vitrine
