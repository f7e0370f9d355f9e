#include <cstdlib>
#include <iostream>
#include <new>

struct EmptyStack : std::out_of_range {
    EmptyStack() : std::out_of_range("the stack is empty") {}
};

template <typename T>
class Stack {
public:
    Stack() { reserve(100); }
    Stack(const Stack& other) : Stack() { *this = other; }
    ~Stack() {
        while (used) pop();
        std::free(array);
    }
    void operator=(const Stack& other) {
        if (&other == this) return;
        while (used) pop();
        for (unsigned i = 0; i < other.used; i++) push(other.array[i]);
    }
    void push(const T& item) {
        if (used == capacity) reserve(capacity + capacity / 2);
        new (array + used++) T(item);
    }
    void pop() {
        top().~T();
        used--;
    }
    const T& top() const {
        if (!used) throw EmptyStack();
        return array[used - 1];
    }
    unsigned size() const { return used; }
    bool empty() const { return !used; }

private:
    void reserve(unsigned room) {
        T* larger = static_cast<T*>(std::malloc(room * sizeof(T)));
        for (unsigned i = 0; i < used; i++) {
            new (larger + i) T(array[i]);
            array[i].~T();
        }
        std::free(array);
        array = larger;
        capacity = room;
    }
    T* array = nullptr;
    unsigned used = 0, capacity = 0;
};

int main() {
    Stack<int> stack;
    stack.push(1);
    std::cout << stack.top() << "\n";
}
