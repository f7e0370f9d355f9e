"""`memory: clean`, under the real valgrind."""

import pytest

C = """
    #include <stdio.h>
    #include <stdlib.h>
    int *kept;
    int *row(int n) {
        return malloc(n * sizeof(int));
    }
    void keep(void) { kept = row(1); }
    void past(void) { int *r = row(2);
        r[2] = 1; free(r); }
    int stale(void) { int *r = row(1); *r = 1;
        free(r);
        return *r; }
    void twice(void) { int *r = row(1);
        free(r);
        free(r); }
    int unset(void) { int *r = row(1), sign = 0;
        if (*r > 0) sign = 1;
        free(r); return sign; }
    int null(void) { return *kept; }
    int main(void) {
        for (int n; scanf("%d", &n) == 1 && n;) {
            int *r = row(n);
            if (n != 13) free(r);
        }
    }
"""


def checks_of(*calls):
    return "".join(
        f"{c.partition('(')[0]}: {{call: '{c}', expect: {{memory: clean}}}}\n" for c in calls
    )


def test_a_leak_and_a_write_outside_have_the_students_line(grade):
    found = grade(checks_of("keep()", "row(3)", "past()"), {"a lab/lab.c": C})
    assert found.others == {
        "row": "fail: a lab/lab.c:5 allocates memory that is never freed (12 bytes). What `malloc` "
        "gives must be given back with `free` before the last pointer to it is lost.",
        "past": "fail: a lab/lab.c:9 writes to memory past the end of the 8 bytes that were "
        "allocated at line 5. Is an index off by one, or the block too small?",
    }
    assert found["past"].evidence.location.line == 9
    assert found["past"].evidence.turns[0].sent == "past()"


@pytest.mark.long
def test_each_other_kind_of_fault_is_put_in_words(grade):
    others = grade(checks_of("stale()", "twice()", "unset()", "null()"), {"lab.c": C}).others
    assert others["stale"] == "fail: lab.c:12 reads memory that was already freed at line 11."
    assert "lab.c:15 frees memory that was already freed at line 14" in others["twice"]
    assert "lab.c:17 depends on a variable" in others["unset"]
    assert others["null"] == "fail: lab.c:19 reads memory through a null pointer."


def test_a_whole_program(grade):
    checks = """
        clean: {send: [2, 0], expect: {memory: clean}}
        leaks: {send: [2, 13, ^D], expect: {memory: clean}}
        left-running: {send: [13], expect: {memory: clean}}
    """
    found = grade(checks, {"lab.c": C})
    others = found.others
    assert others.pop("leaks").startswith("fail: lab.c:5 allocates memory that is never freed (52")
    assert others.pop("left-running").startswith("review: The program still waited for input")
    assert others == {}
    assert [turn.sent for turn in found["leaks"].evidence.turns][:3] == [None, "2", "13"]


@pytest.mark.long
def test_cpp_and_calls_that_stop_early(grade):
    source = """
        #include <iostream>
        void mixed() { int *p = new int[2];
            delete p; }
        void quiet() { std::cout << "hello" << std::endl; delete[] new int[2]; }
        void thrower() { throw 1; }
    """
    others = grade(checks_of("mixed()", "quiet()", "thrower()"), {"lab.cpp": source}).others
    assert others.pop("mixed") == (
        "fail: lab.cpp:3 uses `delete` on memory that came from `new[]` at line 2. "
        "That memory needs `delete[]`."
    )
    assert others.pop("thrower").startswith("skipped: Memory was not judged")
    assert others == {}


@pytest.mark.long
def test_a_leak_within_the_courses_code_is_no_fail(grade):
    course = {
        "main.c": "#include <stdlib.h>\nint f(void);\nint main(void) { malloc(9); return f(); }"
    }
    checks = "c: {expect: {memory: clean}}"
    found = grade(checks, {"lab.c": "int f(void) { return 0; }"}, "provided: main.c", course)
    assert found.others["c"].startswith("review:")


def test_a_language_without_such_faults(grade):
    checks, files = "c: {expect: {memory: clean}}", {"lab.py": ""}
    assert grade(checks, files).others["c"].startswith("error: `memory` judges C and C++")
    assert grade(checks, files, language="[python, c]").others == {}


@pytest.mark.long
def test_beside_cases_and_a_suite(grade):
    data = {"a/1.in": "2 0", "a/1.ans": "", "b/1.in": "2 0", "b/1.ans": "", "b/2.in": "13 0"}
    checks = "".join(
        f"{n}: {{cases: {n}, partial: yes, expect: {{memory: clean}}}}\n" for n in "ab"
    )
    found = grade(checks, {"lab.c": C}, lab_files={**data, "b/2.ans": ""})
    assert list(found.others) == ["b"]
    assert found["b"].summary.startswith("lab.c:5 allocates memory that is never freed")
    assert [part.verdict.value for part in found["b"].parts] == ["pass", "pass", "fail"]

    suite = '#include "doctest.h"\n#include "lab.h"\nTEST_CASE("one") { CHECK(one() == 1); }\n'
    checks = "c: {suite: test.cpp, expect: {memory: clean}}"
    for body, verdict in (("1", "pass"), ("*new int(1)", "fail")):
        source = {"lab.h": f"inline int one() {{ return {body}; }}"}
        assert grade(checks, source, lab_files={"test.cpp": suite})["c"].verdict.value == verdict
