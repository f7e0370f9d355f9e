#ifndef STACK_H
#define STACK_H

#include <cstddef>
#include <stdexcept>
#include <utility>

template <typename T>
class Stack {
public:
    ~Stack() { delete[] items; }

    void push(const T& item) {
        T kept = item;  // it may be one of our own, which growing would move
        if (count == room) grow();
        items[count++] = std::move(kept);
    }

    void pop() {
        if (empty()) throw std::out_of_range("pop on an empty stack");
        count--;
    }

    T& top() {
        if (empty()) throw std::out_of_range("top of an empty stack");
        return items[count - 1];
    }

    std::size_t size() const { return count; }
    bool empty() const { return count == 0; }

private:
    void grow() {
        room = 2 * room + 1;
        T* larger = new T[room];
        for (std::size_t i = 0; i < count; i++) larger[i] = std::move(items[i]);
        delete[] items;
        items = larger;
    }

    T* items = nullptr;
    std::size_t count = 0;
    std::size_t room = 0;
};

#endif
