# Students write `template <typename T> class Stack` on memory that they manage themselves, with
# push, pop, top, size and empty. Return types and constness are free, so no step reads what `pop`
# returns, and none calls a member of a const stack. Only `basics` asks what `size` gives; the
# other checks compare two sizes, so that one fault fails one check.
title: A stack of your own
tasks:
  stack:
    title: Stack<T>
    language: cpp
    source: stack.h
    limits: {cpu: 10}  # a slow push should fail `growth`, and not `basics` too
    checks:
      basics:
        title: push, pop, top, size and empty work
        scenarios:
          - steps:
              - call: Stack<int> s;
              - {call: bool(s.empty()), expect: {returns: true}}
              - {call: s.size(), expect: {returns: 0}}
              - call: s.push(7);
              - {call: bool(s.empty()), expect: {returns: false}}
              - {call: s.top(), expect: {returns: 7}}
              - call: s.push(0); s.push(-3);
              - {call: s.top(), expect: {returns: -3}}
              - {call: s.size(), expect: {returns: 3}}
              - {call: s.pop(); s.top(), expect: {returns: 0}}
              - {call: s.size(), expect: {returns: 2}}
              - {call: s.push(5); s.top(), expect: {returns: 5}}
              - {call: s.pop(); s.pop(); s.top(), expect: {returns: 7}}
              - {call: s.pop(); bool(s.empty()), expect: {returns: true}}
              - {call: s.push(9); s.top(), expect: {returns: 9}}
              - {call: s.size(), expect: {returns: 1}}
          - steps:
              - call: Stack<int> a, b; a.push(1); b.push(2); b.push(3);
              - {call: a.top(), expect: {returns: 1}}
              - {call: a.size(), expect: {returns: 1}}
          - steps:
              - call: |
                  Stack<int> s;
                  for (int i = 1; i <= 12000; i++) s.push(i);
                  s.size()
                expect: {returns: 12000}
              - call: |
                  int wrong_items = 0;
                  for (int i = 12000; i > 0; i--, s.pop()) wrong_items += s.top() != i;
                  wrong_items
                expect: {returns: 0}
              - {call: bool(s.empty()), expect: {returns: true}}
              - call: |
                  for (int i = 1; i <= 100; i++) s.push(i);
                  s.top()
                expect: {returns: 100}
          - steps:
              - call: |
                  Stack<std::string> s;
                  const std::string first = "first";
                  s.push(first);
                  for (int i = 0; i < 40; i++) s.push("word " + std::to_string(i));
                  s.top()
                expect: {returns: word 39}
              - call: |
                  for (int i = 0; i < 40; i++) s.pop();
                  s.top()
                expect: {returns: first}

      empty:
        title: pop and top throw std::out_of_range on an empty stack
        excused_by: basics
        scenarios:
          - steps:
              - call: Stack<int> s, unused;
              - {call: s.pop(), expect: {raises: std::out_of_range}}
              - {call: s.top(), expect: {raises: std::out_of_range}}
              - {call: s.size() == unused.size(), expect: {returns: true}}
          - steps:
              - call: Stack<int> s; s.push(1); s.pop();
              - {call: s.top(), expect: {raises: std::out_of_range}}
              - {call: s.pop(), expect: {raises: std::out_of_range}}
              - {call: s.push(4); s.top(), expect: {returns: 4}}

      copy:
        title: A copy is an independent stack
        hint: A copy needs memory of its own, with the same items in the same order.
        excused_by: basics
        scenarios:
          - steps:
              - call: Stack<int> a; a.push(1); a.push(2); a.push(3);
              - {call: Stack<int> b(a); b.size() == a.size(), expect: {returns: true}}
              - {call: b.top(), expect: {returns: 3}}
              - {call: b.pop(); b.pop(); b.push(8); b.push(9); a.top(), expect: {returns: 3}}
              - {call: a.pop(); a.top(), expect: {returns: 2}}
              - {call: a.pop(); a.pop(); a.push(5); b.pop(); b.top(), expect: {returns: 8}}
              - {call: b.pop(); b.top(), expect: {returns: 1}}
          - steps:
              - call: Stack<int> a; Stack<int> b(a);
              - {call: b.size() == a.size(), expect: {returns: true}}
              - {call: b.push(4); b.top(), expect: {returns: 4}}
              - {call: b.size() == a.size(), expect: {returns: false}}
          - steps:
              - call: |
                  Stack<std::string> a;
                  for (int i = 0; i < 300; i++) a.push(std::to_string(i));
                  Stack<std::string> b(a);
                  for (int i = 300; i < 1000; i++) b.push(std::to_string(i));
                  int wrong_items = 0;
                  for (int i = 999; i >= 0; i--, b.pop()) wrong_items += b.top() != std::to_string(i);
                  wrong_items
                expect: {returns: 0}
              - {call: a.top(), expect: {returns: "299"}}

      assign:
        title: Assigning gives an independent stack, and assigning to itself is harmless
        hint: Think of `a = a`, and of the items that the stack held before.
        excused_by: basics
        scenarios:
          - steps:
              - call: Stack<int> a, b; a.push(1); a.push(2); a.push(3); b.push(7);
              - {call: b = a; b.size() == a.size(), expect: {returns: true}}
              - {call: b.top(), expect: {returns: 3}}
              - {call: b.pop(); b.pop(); b.push(8); b.push(9); a.top(), expect: {returns: 3}}
              - {call: a.pop(); a.top(), expect: {returns: 2}}
              - {call: a.pop(); a.pop(); a.push(5); b.pop(); b.top(), expect: {returns: 8}}
              - {call: b.pop(); b.top(), expect: {returns: 1}}
          - steps:
              - call: Stack<int> a, b, none; a.push(1); b.push(7); b.push(8); b.push(9);
              - {call: b = a; b.size() == a.size(), expect: {returns: true}}
              - {call: b.top(), expect: {returns: 1}}
              - {call: b = none; b.size() == none.size(), expect: {returns: true}}
              - {call: b.empty() == none.empty(), expect: {returns: true}}
              - {call: b.push(4); b.top(), expect: {returns: 4}}
          - steps:
              - call: Stack<int> a; a.push(11); a.push(12); a.push(13); auto before = a.size();
              - {call: a = a; a.size() == before, expect: {returns: true}}
              - {call: a.top(), expect: {returns: 13}}
              - {call: a.pop(); a.top(), expect: {returns: 12}}
              - {call: a.pop(); a.top(), expect: {returns: 11}}
          - call: |
              Stack<std::string> a, b;
              for (int i = 0; i < 300; i++) a.push(std::to_string(i));
              b = a;
              b = b;
              for (int i = 300; i < 1000; i++) b.push(std::to_string(i));
              int wrong_items = 0;
              for (int i = 999; i >= 0; i--, b.pop()) wrong_items += b.top() != std::to_string(i);
              wrong_items
            expect: {returns: 0}

      memory:
        title: Nothing leaks, and no invalid memory is used
        # Long strings own memory, so an item that is never destroyed shows as a leak.
        scenarios:
          - call: |
              const std::string item(40, 'x');
              Stack<std::string> unused, s;
              std::string seen;
              for (int i = 0; i < 300; i++) s.push(item);
              for (int i = 0; i < 300; i++, s.pop()) seen = s.top();
              for (int i = 0; i < 5; i++) s.push(item);
              Stack<int> numbers;
              for (int i = 0; i < 2100; i++) numbers.push(i);
            expect: {memory: clean}
          - call: |
              Stack<int> a, b;
              try { a.top(); } catch (...) {}
              try { a.pop(); } catch (...) {}
              b.push(1);
              b.pop();
              try { b.top(); } catch (...) {}
              try { b.pop(); } catch (...) {}
            expect: {memory: clean}
          - call: |
              const std::string item(40, 'x');
              Stack<std::string> a, b, none;
              for (int i = 0; i < 40; i++) a.push(item);
              Stack<std::string> copy(a), copy_of_none(none);
              for (int i = 0; i < 100; i++) copy.push(item);
              copy_of_none.push(item);
              b.push(item);
              b = a;
              for (int i = 0; i < 100; i++) b.push(item);
              b = a;
              copy = none;
              copy.push(item);
              std::string seen;
              for (int i = 0; i < 30; i++, a.pop()) seen = a.top();
              seen = b.top();
              b = b;
              b.push(item);
            expect: {memory: clean}

      growth:
        title: push takes amortised constant time
        hint: When the stack is full, multiply its capacity, rather than add to it.
        excused_by: basics
        scenarios:
          - call: |
              Stack<int> s;
              for (int i = 0; i < n; i++) s.push(i);
            expect: {grows: n}
          # Numbers can be moved in bulk, so cheaply that even copying them too often costs little.
          - call: |
              struct Item {
                  int value = 0;
                  Item() {}
                  Item(const Item &other) { *this = other; }
                  Item &operator=(const Item &other) { value = other.value; return *this; }
              };
              Stack<Item> s;
              const Item item;
              for (int i = 0; i < n; i++) s.push(item);
            expect: {grows: n}

      own-storage:
        title: It uses no standard container or smart pointer
        expect:
          forbids:
            within: Stack
            types: [std::vector, std::deque, std::list, std::forward_list, std::array,
                    std::valarray, std::stack, std::queue, std::priority_queue,
                    std::map, std::multimap, std::unordered_map, std::unordered_multimap,
                    std::set, std::multiset, std::unordered_set, std::unordered_multiset,
                    std::unique_ptr, std::shared_ptr, std::weak_ptr, std::auto_ptr]
            calls: [std::make_unique, std::make_shared]
