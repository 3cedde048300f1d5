#pragma once

#include <algorithm>
#include <memory>
#include <vector>

namespace vitrine {

/// A list that changes at its end. Copies share the items that they have in common, so a copy
/// takes constant time and space, and may go to another thread.
template <class T>
class SharedList {
public:
    bool empty() const { return !m_last; }
    const T& back() const { return m_last->item; }

    void push(T item) { m_last = std::make_shared<Node>(std::move(item), std::move(m_last)); }
    T pop()
    {
        const auto last = std::move(m_last);
        m_last = last->earlier;
        return last->item;
    }

    /// First to last.
    std::vector<T> items() const
    {
        std::vector<T> all;
        for (const Node* node = m_last.get(); node != nullptr; node = node->earlier.get()) {
            all.push_back(node->item);
        }
        std::ranges::reverse(all);
        return all;
    }

private:
    struct Node {
        T item;
        std::shared_ptr<Node> earlier;

        Node(T value, std::shared_ptr<Node> rest) : item(std::move(value)), earlier(std::move(rest))
        {
        }
        /// In a loop, since a destructor for each item would overflow the stack.
        ~Node()
        {
            while (earlier.use_count() == 1) {
                earlier = std::shared_ptr(earlier->earlier);
            }
        }
    };

    std::shared_ptr<Node> m_last;
};

} // namespace vitrine
