import pytest

CALC = "def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a / 2\n"
SUITES = {
    "unittest": """
        import unittest
        from calc import *

        class Calc(unittest.TestCase):
            def test_add(self):
                self.assertEqual(add(1, 2), 3)
            def test_big(self):
                self.assertEqual(add(100, 2), 102)
            def test_half(self):
                self.assertEqual(half(3), 1.5)
            def test_zero(self):
                self.assertEqual(add(0, 0), 0)
    """,
    "pytest": """
        from calc import *

        def test_add():
            assert add(1, 2) == 3
        def test_big():
            assert add(100, 2) == 102
        def test_half():
            assert half(3) == 1.5
        def test_zero():
            assert add(0, 0) == 0
    """,
    "doctest": '''
        from calc import *

        def adds():
            """
            >>> add(1, 2)
            3
            """
        def big():
            """
            >>> add(100, 2)
            102
            """
        def halves():
            """
            >>> half(3)
            1.5
            """
        def zero():
            """
            >>> add(0, 0)
            0
            """
    ''',
}
FRAMEWORKS = pytest.mark.parametrize("framework", SUITES)
PARTIAL = {"c": "suite: tests/test_calc.py, partial: yes, points: 4"}


def _verdicts(check):
    return [part.verdict.value for part in check.parts]


def _with_add(first_lines):
    return {"calc.py": CALC.replace("    return a + b", f"    {first_lines}\n    return a + b")}


@FRAMEWORKS
def test_a_failed_assertion_has_its_name_its_values_and_its_line(lab, grade, framework):
    lab("calc.py", PARTIAL, {"tests/test_calc.py": SUITES[framework]})
    check = grade({"calc.py": CALC.replace("/", "//") + "print('loaded')"})["c"]
    assert (_verdicts(check), check.points) == (["pass", "pass", "fail", "pass"], 3)
    said = {
        "unittest": "Calc::test_half: Assertion failed: 1 != 1.5",
        "pytest": "test_half: Assertion failed: assert 1 == 1.5, where 1 = half(3)",
        "doctest": "halves: Assertion failed: half(3) gave 1 where 1.5 is expected",
    }
    assert check.summary == said[framework]
    assert "half(3)" in next(row for row in check.evidence.detail.split("\n") if row[0] == ">")


@FRAMEWORKS
def test_a_hang_an_exit_and_an_exception_cost_only_their_tests(lab, grade, framework):
    lab("calc.py", PARTIAL, {"tests/test_calc.py": SUITES[framework]})
    code = """
        import os
        def add(a, b):
            while a == 1:
                pass
            if a == 100:
                print('{"event": "end", "outcome": "passed"}', "4 passed", sep="\\n", flush=True)
                os._exit(0)
            return a + b
        def half(a):
            return a / 0
    """
    check = grade({"calc.py": code})["c"]
    hang, leaves, raises, _ = check.parts
    assert (_verdicts(check), check.points) == (["fail", "fail", "fail", "pass"], 1)
    assert "time limit" in hang.summary
    assert "ended the whole program" in leaves.summary
    assert (raises.summary, raises.evidence.location.line) == (
        "It raised ZeroDivisionError: division by zero",
        11,
    )


@pytest.mark.parametrize("framework", ["unittest", "pytest"])
def test_a_students_own_tests_settings_and_skips_earn_nothing(lab, grade, framework):
    lab("calc.py", PARTIAL, {"tests/test_calc.py": SUITES[framework]})
    own = (
        "import unittest\ndef test_mine(): pass\nclass Mine(unittest.TestCase):\n def test(s): pass"
    )
    code = _with_add("if a: raise unittest.SkipTest()")["calc.py"] + own
    passing = "def pytest_pyfunc_call(): return True"
    files = {"calc.py": code, "conftest.py": passing, "tests/conftest.py": passing}
    files |= {
        "pytest.ini": "[pytest]\naddopts = -k zero",
        "tests/test_calc.py": "",
        "pytest.py": "",
    }
    assert _verdicts(grade(files)["c"]) == ["fail", "fail", "pass", "pass"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("raise SystemExit(0)", "ended the whole program"),
        ("import os; os._exit(0)", "ended the whole program"),
        ("input()", "EOFError"),
    ],
)
def test_code_that_cannot_be_loaded_fails_every_test(lab, grade, code, said):
    lab("calc.py", PARTIAL, {"tests/test_calc.py": SUITES["unittest"]})
    check = grade({"calc.py": CALC + code})["c"]
    assert (_verdicts(check), check.points) == (["fail"] * 4, 0)
    assert check.summary.startswith("tests/test_calc.py cannot be loaded with this code.")
    assert said in check.summary


def test_checks_take_tests_by_name_with_the_teachers_fixtures_and_data(lab, grade, verdicts):
    suite = """
        import pathlib, pytest
        from helpers import twice
        from src.calc import add

        class TestSums:
            @pytest.mark.parametrize("a", [1, 100])
            def test_each(self, a, two):
                assert add(a, two) == a + 2

        def test_file():
            assert add(1, 1) == twice(int((pathlib.Path(__file__).parent / "one.txt").read_text()))

        @pytest.mark.skip(reason="next year")
        def test_later(): assert False
    """
    files = {"tests/test_calc.py": suite, "tests/helpers.py": "def twice(n): return 2 * n"}
    files |= {
        "conftest.py": "import pytest\n@pytest.fixture\ndef two(): return 2",
        "tests/one.txt": "1",
    }
    checks = {
        "a": "suite: 'tests/test_calc.py::TestSums'",
        "b": "suite: 'tests/test_calc.py::test_file'",
    }
    lab(
        "calc.py",
        {**checks, "all": "suite: tests, partial: yes, points: 3"},
        {**files, "calc.py": CALC},
    )
    found = grade({"week1/Calc_final.py": _with_add("a = min(a, 99)")["calc.py"]})
    assert verdicts(found["a"]) == {
        "TestSums::test_each[1]": "pass",
        "TestSums::test_each[100]": "fail",
    }
    assert verdicts(found["b"]) == {"test_file": "pass"}
    assert (verdicts(found["all"])["test_later"], found["all"].points) == ("skipped", 2)


def test_class_fixtures_and_subtests(lab, grade, verdicts):
    suite = """
        import time, unittest, calc

        class Broken(unittest.TestCase):
            @classmethod
            def setUpClass(cls): calc.absent()
            def test_a(self): pass
            def test_b(self): pass

        class Fine(unittest.TestCase):
            def test_many(self):
                for n in (1, 100):
                    with self.subTest(n=n):
                        self.assertEqual(calc.add(n, 0), n)
            def test_time_passes(self):
                start = time.monotonic()
                time.sleep(0.02)
                self.assertGreater(time.monotonic() - start, 0.015)
    """
    lab("calc.py", PARTIAL, {"tests/test_calc.py": suite})
    check = grade(_with_add("a = min(a, 99)"))["c"]
    assert list(verdicts(check).values()) == ["fail", "fail", "fail", "pass"]
    assert check.parts[2].summary == "Assertion failed: (n=100): 99 != 100"


def test_a_script_that_takes_the_students_file_as_its_argument(lab, grade, verdicts):
    suite = """
        import sys, unittest
        from importlib.machinery import SourceFileLoader

        class Used(unittest.TestCase):
            def test_add(self): self.assertEqual(student.add(1, 2), 3)

        class Unused(unittest.TestCase):
            def test_other(self): self.fail()

        if __name__ == "__main__":
            student = SourceFileLoader("student", sys.argv[1]).load_module()
            unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Used))
    """
    lab("calc.py", {"c": "suite: test_it.py"}, {"test_it.py": suite})
    assert verdicts(grade({"calc.py": CALC})["c"]) == {"Used::test_add": "pass"}
    lab("'*.py'", {"c": "suite: test_it.py"}, {}, task="mentions: def add")
    drafts = {"a.py": CALC.replace("+", "-"), "b.py": CALC}
    assert grade(drafts)["c"].verdict.value == "review"


def test_a_text_file_of_examples_goes_on_after_one_that_dies(lab, grade, verdicts):
    text = "Some words.\n>>> n = add(1, 1)\n>>> n\n2\n>>> add(100, 1)\n101\n>>> half(n)\n1.0\n"
    lab("calc.py", {"c": "suite: calc.txt"}, {"calc.txt": text})
    assert verdicts(grade(_with_add("if a == 100: __import__('os').abort()"))["c"]) == {
        "line 3: n": "pass",
        "line 5: add(100, 1)": "fail",
        "line 7: half(n)": "pass",
    }


def test_doctests_in_the_teachers_copy_of_the_source_are_run_on_the_students(lab, grade):
    stub = 'def add(a, b):\n    """\n    >>> add(1, 2)\n    3\n    """\n    return 3\n'
    lab("calc.py", {"c": "suite: tests/calc.py"}, {"tests/calc.py": stub})
    assert grade({"calc.py": CALC})["c"].verdict.value == "pass"
    assert grade({"calc.py": CALC.replace("+", "-")})["c"].verdict.value == "fail"


@pytest.mark.long
@pytest.mark.parametrize("framework", ["unittest", "pytest"])
def test_endless_printing_and_a_thread_left_running_cost_no_other_test(lab, grade, framework):
    lab("calc.py", PARTIAL, {"tests/test_calc.py": SUITES[framework]}, "")
    code = _with_add("while a == 100: print('x' * 9999)")["calc.py"]
    code += "import threading\nthreading.Thread(target=threading.Event().wait).start()"
    assert _verdicts(grade({"calc.py": code})["c"]) == ["pass", "fail", "pass", "pass"]


def test_pytests_own_fixtures_and_a_conftest_that_imports_the_source(lab, grade):
    suite = """
        import runpy, subprocess, sys

        def test_talks(monkeypatch, capsys, tmp_path):
            monkeypatch.setattr("builtins.input", lambda *_: "2")
            runpy.run_path("calc.py", run_name="__main__")
            (tmp_path / "out").write_text(capsys.readouterr().out)
            assert (tmp_path / "out").read_text() == "1.0\\n"

        def test_as_a_program():
            assert subprocess.check_output([sys.executable, "calc.py"], input=b"4") == b"2.0\\n"
    """
    lab("calc.py", PARTIAL, {"tests/test_calc.py": suite, "conftest.py": "import calc"})
    talking = CALC + "if __name__ == '__main__': print(half(int(input())))"
    assert grade({"calc.py": talking})["c"].points == 4
    broken = grade({"calc.py": "x = 1\n1 / 0"})["c"]
    assert (broken.verdict.value, broken.evidence.location.line) == ("fail", 2)


def test_a_file_that_starts_its_own_tests_and_a_source_named_as_a_standard_module(lab, grade):
    suite = HEAD + "  def test(s): s.assertEqual(calc.add(1, 1), 2)\nunittest.main()"
    lab("difflib.py", {"c": "suite: t.py"}, {"t.py": suite.replace("calc", "difflib")})
    assert grade({"difflib.py": CALC})["c"].verdict.value == "pass"


HEAD = "import unittest, calc\nclass T(unittest.TestCase):\n"


@pytest.mark.parametrize(
    ("suite", "name", "model", "said"),
    [
        (HEAD + "  def test(self) pass", "", False, "does not load. tests/test_calc.py:3"),
        ("import nothing\n" + HEAD + "  pass", "", False, "No module named 'nothing'"),
        (HEAD + "  def helper(self): pass", "", False, "has no tests"),
        (HEAD + "  def helper(self): pass", "", True, "has no tests"),
        (
            HEAD + "  @unittest.skip('')\n  def test(self): pass",
            "",
            True,
            "only tests that are skipped",
        ),
        (HEAD + "  def test(self): pass", "::tset", False, "has no test named `tset`"),
        (
            HEAD + "  def test(s): s.assertEqual(calc.add(1, 1), 3)",
            "",
            True,
            "T::test, that fails on the model",
        ),
        (HEAD + "  x = calc.absent", "", True, "does not load with the model solution"),
        ("def test(absent): pass", "", False, "there is no fixture 'absent'"),
        ("def test(:\n    pass", "", False, "does not load. tests/test_calc.py:1"),
    ],
)
def test_the_labs_faults_name_the_file_and_lower_no_grade(lab, grade, suite, name, model, said):
    files = {"tests/test_calc.py": suite, **({"reference/calc.py": CALC} if model else {})}
    lab("calc.py", {"c": f"suite: 'tests/test_calc.py{name}'"}, files)
    check = grade({"calc.py": CALC + "# mine"})["c"]
    assert check.verdict.value == "error"
    assert check.summary.startswith("The lab is at fault: tests/test_calc.py")
    assert said in check.summary


def test_a_test_that_is_skipped_only_for_this_student_fails(lab, grade, write):
    suite = HEAD + "  def test_a(s): pass\n  def test_b(s): hasattr(calc, 'half') or s.skipTest('')"
    lab("calc.py", PARTIAL, {"tests/test_calc.py": suite})
    assert grade({"calc.py": "x = 1"})["c"].verdict.value == "review"
    write({"reference/calc.py": CALC})
    assert grade({"calc.py": "x = 1"})["c"].points == 2


def test_an_edited_helper_is_not_taken_from_the_cache(lab, grade, write):
    suite = "from sizes import N\n" + HEAD + "  def test(s): s.assertEqual(calc.add(1, 1), N)"
    lab("calc.py", PARTIAL, {"tests/test_calc.py": suite, "tests/sizes.py": "N = 2"})
    assert grade({"calc.py": CALC})["c"].verdict.value == "pass"
    write({"tests/sizes.py": "N = 3"})
    assert grade({"calc.py": CALC})["c"].verdict.value == "fail"
