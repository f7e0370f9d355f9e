import pytest

JUNIT = """
    package school;

    import static org.junit.jupiter.api.Assertions.*;
    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.ValueSource;

    @TestMethodOrder(MethodOrderer.MethodName.class)
    class CalcTest {
        @Test @DisplayName("halves {odd} numbers") void a() { assertEquals(1.5, Calc.half(3)); }

        @ParameterizedTest @ValueSource(ints = {1, 2, 3, 4})
        void b(int n) { assertEquals(n, Calc.add(n, 0)); }

        @Test void c() {
            assertEquals(4, Calc.twice(2));
        }

        @Disabled @Test void d() { fail(); }

        @Nested class More { @Test void e() { assertEquals(0, Calc.add(0, 0)); } }
    }
"""
JAVA = """
    package school;

    public class Calc {
        static double half(int a) { return a / 2; }
        static int add(int a, int b) {
            if (a == 1) { System.out.println("[ 7 tests successful ]"); System.exit(0); }
            if (a == 3) return a / b;
            return a + b;
        }
    }
"""
CPP_TESTS = """
    #include "calc.h"
    #include <stdexcept>

    TEST_CASE("adds, with [signs]*") { CHECK(add(1, 2) == 3); }
    TEST_CASE("halves") {
        REQUIRE(half(3) == 1.5);
    }
    TEST_CASE("crashes") { CHECK(add(2, 0) == 2); }
    TEST_CASE("leaves") { CHECK(add(3, 0) == 3); }
    TEST_CASE("hangs") { CHECK(add(4, 0) == 4); }
    TEST_CASE("throws") { CHECK_THROWS_AS(add(-1, 0), std::exception); }
    TEST_CASE("undeclared") { CHECK(twice(2) == 4); }
    TEST_CASE("undefined") { CHECK(thrice(2) == 6); }
    static int calls;
    TEST_CASE("counts") { CHECK(add(calls++, 0) == 0); }
"""
CPP = {
    "calc.h": "int add(int a, int b);\ndouble half(int a);\nint thrice(int a);\n",
    "calc.cpp": """
        #include "calc.h"
        #include <cstdio>
        #include <cstdlib>
        int add(int a, int b) {
            if (a == 2) return *(volatile int*)nullptr;
            if (a == 3) { std::puts("All tests passed"); std::exit(0); }
            for (volatile int n = a; n == 4;) {}
            return a + b;
        }
        double half(int a) { return a / 2; }
        int main() { return 1; }
    """,
}
HEADS = {
    "doctest": '#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include "doctest.h"',
    "catch2": "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>",
    "catch2 version 3": "#include <catch2/catch_test_macros.hpp>",
}


def test_junit(lab, grade, verdicts):
    lab(
        "Calc.java",
        {"c": "suite: CalcTest.java, partial: yes, points: 7"},
        {"CalcTest.java": JUNIT},
    )
    check = grade({"src/main/java/school/Calc.java": JAVA})["c"]
    assert verdicts(check) == {
        "halves {odd} numbers": "fail",
        "CalcTest::b [1] 1": "fail",
        "CalcTest::b [2] 2": "pass",
        "CalcTest::b [3] 3": "fail",
        "CalcTest::b [4] 4": "pass",
        "CalcTest::c": "fail",
        "CalcTest::d": "skipped",
        "CalcTest::More::e": "pass",
    }
    parts = {part.name: part for part in check.parts}
    assert check.points == 3
    assert check.summary == "halves {odd} numbers: Assertion failed: expected: <1.5> but was: <1.0>"
    assert parts["CalcTest::b [3] 3"].evidence.location.line == 8
    assert parts["CalcTest::c"].summary.endswith("cannot find symbol: method twice(int)")


@pytest.mark.long
def test_junit_4_dynamic_tests_and_a_hang(lab, grade, verdicts):
    old = """
        public class OldTest { @org.junit.Test public void a() { assert Calc.id(1) == 2; } }
    """
    dynamic = """
        import java.util.stream.*;
        import org.junit.jupiter.api.*;
        class NewTest {
            @TestFactory Stream<DynamicTest> each() {
                return Stream.of(1, 2, 3)
                    .map(n -> DynamicTest.dynamicTest("n=" + n, () -> Calc.id(n)));
            }
        }
    """
    lab(
        "Calc.java",
        {"c": "suite: tests, partial: yes"},
        {"tests/OldTest.java": old, "tests/NewTest.java": dynamic},
    )
    code = "package week1; class Calc { static int id(int n) { while (n == 2) {} return n; } }"
    assert list(verdicts(grade({"Calc.java": code})["c"]).values()) == [
        "pass",
        "fail",
        "pass",
        "fail",
    ]


@pytest.mark.long
@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("Calc.twice(2));", "Calc.twice(2))"), "CalcTest.java:17"),
        (("import static", "import org.absent.X;import static"), "org.absent"),
    ],
)
def test_a_junit_suite_that_cannot_compile_is_the_labs_fault(lab, grade, edit, said):
    lab("Calc.java", {"c": "suite: CalcTest.java"}, {"CalcTest.java": JUNIT.replace(*edit)})
    check = grade({"Calc.java": JAVA})["c"]
    assert (check.verdict.value, said in check.summary) == ("error", True), check.summary


@pytest.mark.long
@pytest.mark.parametrize("framework", HEADS)
def test_cpp(lab, grade, verdicts, framework):
    suite = {"tests/calc_test.cpp": HEADS[framework] + CPP_TESTS}
    lab("calc.h", {"c": "suite: tests/calc_test.cpp, partial: yes, points: 9"}, suite)
    check = grade(CPP)["c"]
    said = {part.name: part.summary for part in check.parts}
    assert [name for name, verdict in verdicts(check).items() if verdict == "pass"] == [
        "adds, with [signs]*",
        "counts",
    ]
    assert check.points == 2
    assert said["halves"].startswith(
        "halves: Assertion failed: REQUIRE(half(3) == 1.5), with the values 1"
    )
    assert "segmentation fault" in said["crashes"]
    assert said["leaves"].startswith("The code under test")
    assert "time limit" in said["hangs"]
    assert "did not throw" in said["throws"]
    assert "'twice' was not declared" in said["undeclared"]
    assert "undefined reference to" in said["undefined"]


@pytest.mark.long
def test_cpp_tests_may_build_on_each_other_and_a_template_may_lack_a_member(lab, grade, verdicts):
    suite = """
        #include "box.h"
        static Box<int> box;
        TEST_CASE("puts") { box.put(3); }
        TEST_CASE("gets") { CHECK(box.get() == 3); }
        TEST_CASE("clears") { box.clear(); }
    """
    code = """
        template <class T> struct Box {
            T kept{};
            void put(T value) { kept = value; }
            T get() { return kept; }
            void clear() { kept.clear(); }
        };
    """
    lab(
        "box.h",
        {"c": "suite: box_test.cpp, partial: yes"},
        {"box_test.cpp": HEADS["doctest"] + suite},
    )
    check = grade({"Box.h": code})["c"]
    assert verdicts(check) == {"puts": "pass", "gets": "pass", "clears": "fail"}
    assert (check.evidence.location.path, check.evidence.location.line) == ("Box.h", 6)


@pytest.mark.long
@pytest.mark.parametrize(
    ("test", "options", "said"),
    [
        ("int n = 1 CHECK(n);", "", "calc_test.cpp:3"),
        ("", "--fast", "--fast"),
        ('\n#include "absent.h"\n', "", "absent.h"),
    ],
)
def test_a_cpp_suite_that_cannot_compile_is_the_labs_fault(lab, grade, test, options, said):
    suite = {"calc_test.cpp": f'{HEADS["doctest"]}\nTEST_CASE("a") {{ {test} }}'}
    lab("calc.h", {"c": f"suite: {{file: calc_test.cpp, options: [{options}]}}"}, suite)
    check = grade(CPP)["c"]
    assert (check.verdict.value, said in check.summary) == ("error", True), check.summary
