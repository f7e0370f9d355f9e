#pragma once
#include <stdexcept>
using namespace std;

template <class T>
class Stack {
    struct Node {
        T value;
        Node* below;
    };
    Node* list = nullptr;
    int count = 0;

public:
    Stack() {}
    Stack(const Stack& other) : count(other.count) {
        Node** end = &list;
        for (Node* node = other.list; node; node = node->below) {
            *end = new Node{node->value, nullptr};
            end = &(*end)->below;
        }
    }
    Stack& operator=(Stack other) {
        swap(list, other.list);
        swap(count, other.count);
        return *this;
    }
    ~Stack() {
        while (list) pop();
    }
    void push(const T& value) {
        list = new Node{value, list};
        count++;
    }
    T pop() {
        T value = top();
        list = list->below;
        count--;
        return value;
    }
    T top() {
        if (!list) throw out_of_range("empty");
        return list->value;
    }
    int size() { return count; }
    bool empty() { return !list; }
};
