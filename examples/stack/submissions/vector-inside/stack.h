#include <stdexcept>
#include <vector>

template <typename T>
using Storage = std::vector<T>;

template <typename T>
class Stack {
    Storage<T> items;

public:
    void push(const T& item) { items.push_back(item); }
    void pop() {
        top();
        items.pop_back();
    }
    T& top() { return items.at(items.size() - 1); }
    auto size() const { return items.size(); }
    bool empty() const { return items.empty(); }
};
