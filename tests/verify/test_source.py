"""What is changed in a source, and what must be left alone."""

import pytest

from labgrader.verify.source.mutating import mutants_of
from labgrader.verify.source.rewording import STYLES, reword
from labgrader.verify.source.tokens import ParsedSource, dialect_of

ASKING = {
    "a.py": 'open("data.txt")\ns = input("Type quit to leave: ")\n'
    'if s == "quit":\n    print("Bye", 7)\n',
    "a.c": """int main() { fopen("data.txt", "r"); printf("Type quit to leave: "); gets(s);
        if (!strcmp(s, "quit")) printf("Bye %d\\n", 7); }""",
    "a.cpp": """int main() { ifstream f("data.txt"); cout << "Type quit to leave: "; cin >> s;
        if (s == "quit") cout << "Bye " << 7; }""",
    "A.java": """class A { void main() { open("data.txt"); System.out.print("Type quit to leave: ");
        if (in.nextLine().equals("quit")) System.out.println("Bye " + 7); } }""",
    "a.pl": """main :- see('data.txt'), write('Type quit to leave: '), read(A),
        ( A == 'quit' -> format("Bye ~w~n", [7]) ; true ).""",
}


def source(path, text):
    return ParsedSource(path, text, dialect_of(path))


@pytest.mark.parametrize("path", ASKING)
@pytest.mark.parametrize("style", STYLES)
def test_each_style_changes_the_prompt_and_no_data(path, style):
    before = source(path, ASKING[path])
    after = source(path, reword([before], style).texts[path])
    changed = [a.text for a, b in zip(before.tokens, after.tokens, strict=True) if a.text != b.text]
    assert "Type quit" in changed[0]
    assert all("Bye" in text for text in changed[1:])


@pytest.mark.parametrize("path", ASKING)
def test_other_words_keep_a_command_and_the_placeholders(path):
    prompt, farewell = reword([source(path, ASKING[path])], "other words").changes
    assert "quit" in prompt.after and "leave" not in prompt.after
    assert "Bye" not in farewell.after and farewell.after[3:] == farewell.before[3:]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'print("saved", file=log)\nprint("x" if alive else " ")\n'),
        ("a.py", 'WORD = "secret"\nprint(WORD)\nok = guess == WORD\n'),
        ("a.c", 'void f() { fprintf(log, "saved"); /* puts("hello"); */ }'),
    ],
)
def test_what_is_not_printed_prose_is_left(path, text):
    assert [reword([source(path, text)], style).changes for style in STYLES] == [[]] * len(STYLES)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "def f(a):  # a + 1\n    return a < 2\n",
            {"pass", "return a <= 2", "return a >= 2", "return a < 1", "return a < 3"},
        ),
        (
            "a.cpp",
            "#include <map>\nint f(map<int, int>& m, char *p) {\nint a;\na++;\nreturn a;\n}",
            {";", "a--;"},
        ),
        ("A.java", "class A { void f(List<String> a) {\ngo(true);\n} }", {";", "go(false);"}),
        (
            "a.pl",
            ":- dynamic p/1.\np(X) :-\n    X > Y,\n    !.\n",
            {"", "true,", "X >= Y,", "X =< Y,", "true."},
        ),
    ],
)
def test_mutants_change_operators_constants_and_statements(path, text, expected):
    program = [source(path, text)]
    assert {mutant.after for mutant in mutants_of(program[0], program)} == expected
