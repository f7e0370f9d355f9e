import pytest

from labgrader.languages.base import BuildFailed, Driver

MAIN = """package ui;
import model.Sum;
public class Main { // Draft is not used
    public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Sum.of(in.nextInt(), in.nextInt()) + Extra.ZERO);
    }
}"""
SUM = "package model;\npublic class Sum { public static int of(int a, int b) { return a + b; } }"
EXTRA = "/* package old; */\npackage ui;\nclass Extra { static int ZERO; }"


def test_only_what_is_used_is_built_wherever_it_lies(handed_in):
    files = {
        "lab2/src/main/java/ui/Main (1).java": MAIN,
        "lab2/src/main/java/ui/Various.java": EXTRA,
        "lab2/src/main/java/ui/Draft.java": "package ui; class Draft {",
        "lab2/src/main/java/Sum-1.java": SUM,
        "lab2/src/main/java/module-info.java": "module lab { requires javafx.base; }",
        "lab2/src/test/java/model/SumTest.java": "package model; import org.junit.Test;",
        "lab1/src/main/java/model/Sum.java": SUM.replace("+", "-"),
    }
    graded = handed_in("java", "'Main.java'", files)
    assert graded.verdicts == "pass", graded.check
    assert len(graded.result.sources[0].files) == 3


@pytest.mark.long
def test_an_error_in_a_helper_has_its_line(handed_in):
    files = {
        "ui/Main.java": MAIN,
        "ui/Extra.java": EXTRA,
        "model/Sum.java": SUM.replace("+ b", "+ c"),
    }
    summary = handed_in("java", "Main.java", files).check.summary
    assert summary == "model/Sum.java:2 does not compile: cannot find symbol: variable c"


@pytest.mark.long
def test_a_class_with_no_main_is_run_by_a_driver(handed_in):
    driver = (
        b"class T { public static void main(String[] a) { System.out.print(model.Sum.of(1, 2)); } }"
    )
    with handed_in("java", "Sum.java", {"src/model/Sum.java": SUM}).runner() as runner:
        with pytest.raises(BuildFailed, match="no `public static void main"):
            runner.program.start()
        driven = runner.program.with_driver(Driver({"T.java": driver}, "T"))
        assert driven.start().opening.text == "3"
