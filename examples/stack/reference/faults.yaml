faults:
  top-is-the-bottom:
    fails: stack/basics
    file: stack.h
    edits: [{replace: "items[count - 1]", with: "items[0]"}]
  wrong-exception:
    fails: stack/empty
    file: stack.h
    edits: [{replace: 'out_of_range("top', with: 'runtime_error("top'}]
  copy-forgets-the-items:
    fails: stack/copy
    file: stack.h
    edits: [{replace: "count(other.count)", with: "count(0)"}]
  assigning-to-itself-empties-it:
    fails: stack/assign
    file: stack.h
    edits: [{replace: "if (this == &other) return *this;", with: "if (this == &other) count = 0;"}]
  no-destructor:
    fails: stack/memory
    file: stack.h
    edits: [{replace: "~Stack() { delete[] items; }", with: ""}]
  assignment-leaks:
    fails: stack/memory
    file: stack.h
    edits: [{replace: "delete[] items;\n        items = new", with: "items = new"}]
  grows-by-a-thousand:
    fails: stack/growth
    file: stack.h
    edits: [{replace: 2 * room + 1, with: room + 1000}]
  smart-pointer:
    fails: stack/own-storage
    file: stack.h
    edits:
      - {replace: "#include <utility>", with: "#include <memory>"}
      - {replace: "T* larger = new T[room];", with: "auto larger = std::make_unique<T[]>(room);"}
      - {replace: items = larger;, with: items = larger.release();}
