"""A program gets its own files, and the lab's data by whatever path it uses."""

import pytest

from labgrader.grading.handin import HandIn, MemoryTree, choose_sources
from labgrader.grading.kept import kept_choice

READ = "a = int(input()) + int(input())\n"
DATA = "files: {n.txt: {text: '42'}}"
SHOWS = "shows: {expect: {number: 42}}"
HERE = "import os, sys, pathlib; here = pathlib.Path(__file__).parent\n"
C = '#include <stdio.h>\nint main() {{ char s[9]; puts(fgets(s, 9, fopen("{}", "r"))); }}'
JAVA = """import java.nio.file.*;
class Main {{ public static void main(String[] a) throws Exception {{ System.out.println({}); }} }}
"""


@pytest.mark.parametrize(
    ("path", "own"),
    [
        ("'n.txt'", "lab1/src/n.txt"),
        ("here / 'n.txt'", "lab1/src/n.txt"),
        ("here.resolve().parent / 'res' / 'n.txt'", "lab1/res/n.txt"),
        ("os.path.join('data', 'n.txt')", None),
        ("'/Users/me/Desktop/N.TXT'", None),
        (r"'C:\\Users\\me\\n.txt'", None),
        ("'../../../../n.txt'", None),
    ],
)
def test_the_labs_data_wins_by_any_path(handed_in, path, own):
    files = {"lab1/src/a.py": f"{HERE}print(open({path}).read())", **({own: "7"} if own else {})}
    assert handed_in("python", "a.py", files, DATA, SHOWS).verdicts == "pass"


def test_a_scenarios_file_wins_too(handed_in):
    files = {"a.py": f"{HERE}print((here / 'data' / 'n.txt').read_text())", "data/n.txt": "7"}
    checks = "shows: {files: {n.txt: {text: '42'}}, expect: {number: 42}}"
    assert handed_in("python", "a.py", files, checks=checks).verdicts == "pass"


@pytest.mark.parametrize(
    ("path", "own"),
    [
        ("'../assets/n.dat'", "lab1/assets/n.dat"),
        ("'assets/n.dat'", "lab1/assets/n.dat"),  # an editor starts it in the project's folder
        ("'src/n.dat'", "lab1/src/n.dat"),
        ("'N.DAT'", "lab1/res/n.dat"),
        ("'levels/' + chr(110)", "lab1/levels/n"),
        ("'../../shared/n.dat'", "shared/n.dat"),
        ("'/home/me/lab1/res/n.dat'", "lab1/res/n.dat"),
        ("chr(110)", "lab1/src/n"),
    ],
)
def test_it_finds_its_own_data(handed_in, path, own):
    files = {"lab1/src/a.py": f"print(open({path}).read())", own: "42", "lab2/n.dat": "7"}
    assert handed_in("python", "a.py", files, checks=SHOWS).verdicts == "pass"


def test_so_do_compiled_programs(handed_in):
    files = {"lab/src/a.c": C.format("../res/own.txt"), "lab/res/own.txt": "42"}
    assert handed_in("c", "a.c", files, checks=SHOWS).verdicts == "pass"
    reads = 'Files.readString(Path.of("/home/me/n.txt")) + new String(Main.class{})'.format(
        '.getResourceAsStream("own.txt").readAllBytes()'
    )
    files = {"src/main/java/Main.java": JAVA.format(reads), "src/main/resources/own.txt": "1"}
    checks = "shows: {expect: {number: 421}}"
    assert handed_in("java", "Main.java", files, DATA, checks).verdicts == "pass"


def test_a_pattern_takes_the_students_word_list_but_not_their_banner(handed_in):
    task = "files: {words.txt: {text: 'cat', words: lower, also_named: '*.txt'}}"
    source = "print(open('banner.txt').read(), open('mine.txt').read())"
    files = {"a.py": source, "banner.txt": "*** Hello, you ***\n", "mine.txt": "dog\nowl\n"}
    checks = "shows: {expect: {words: [hello, cat]}}"
    assert handed_in("python", "a.py", files, task, checks).verdicts == "pass"


@pytest.mark.parametrize(
    ("line", "helper"),
    [
        ("import sys; sys.path.append('lib'); from sums import add", "lab/lib/sums.py"),
        ("from sums import add", "lab/lib/sums.py"),
        ("import sys; sys.path.insert(0, '../common'); from sums import add", "common/sums.py"),
        ("add = __import__('su' + 'ms').add", "lab/sums.py"),
        ("from .sums import add", "lab/sums.py"),
        ("exec(open('sums.py').read())", "lab/sums.py"),
    ],
)
def test_a_helper_is_found_however_it_is_imported(handed_in, line, helper):
    files = {
        "lab/a.py": f"{line}\nprint(add(int(input()), int(input())))",
        helper: "def add(a, b): return a + b",
        "lab/unfinished.py": "def (",
    }
    checks = "builds: {expect: builds}, sum: {send: [12, 30], expect: {number: 42}}"
    assert handed_in("python", "a.py", files, checks=checks).verdicts == "pass pass"


def test_of_several_files_the_program_is_run_and_not_its_helper(handed_in):
    files = {"add.py": "def add(a, b): return a + b", "run.py": f"import add\n{READ}print(a)"}
    assert handed_in("python", "'*.py'", files).verdicts == "pass"


def test_a_run_leaves_nothing_for_the_next(handed_in):
    source = f"{HERE}f = here / 'n.txt'; n = int(f.read_text()); f.write_text('0'); print(n)"
    checks = "shows: {scenarios: [expect: {number: 42}, expect: {number: 42}]}"
    assert handed_in("python", "a.py", {"a.py": source, "n.txt": "42"}, checks=checks).verdicts == (
        "pass"
    )


def test_what_an_earlier_run_saved_costs_nothing_and_earns_nothing(handed_in):
    source = "import os\nprint(open('saved.txt').read() if os.path.exists('saved.txt') else 42)"
    graded = handed_in("python", "a.py", {"a.py": source, "saved.txt": "7"}, checks=SHOWS)
    assert graded.verdicts == "pass" and "saved.txt" in graded.check.notes[0]
    checks = "writes: {expect: {file: {name: out.txt, numbers: 42}}}"
    files = {"a.py": "name = 'out.txt'", "out.txt": "42"}
    assert handed_in("python", "a.py", files, checks=checks).verdicts == "fail"


def test_a_result_can_be_run_again_with_its_data(handed_in):
    graded = handed_in("python", "a.py", {"a.py": "print(open('n').read())", "n": "42"}, "", SHOWS)
    again = HandIn(graded.result, {"t": kept_choice(graded.result, "t")})
    assert graded.result.sources[0].complete
    assert graded.grader.grade(again).result == graded.result


class Counting(MemoryTree):
    def read(self, path, limit=1 << 30):
        self.notes.append(min(limit, len(self.files[path])))
        return super().read(path, limit)


def test_a_large_repository_is_not_read(handed_in):
    large, small = bytes(10 << 20), b"1" * 5000
    files = {f"media/{n}.dat": large for n in range(50)} | {f"x/{n}": small for n in range(2000)}
    tree = Counting({"a.py": READ.encode(), **files}, notes=[])
    choose_sources(handed_in("python", "a.py", {"a.py": ""}).lab, tree)
    assert sum(tree.notes) < 3 << 20


def test_a_program_that_misses_a_file_too_large_to_give_is_not_failed(handed_in):
    files = {"a.py": "print(len(open(input()).read()) % 100)", "big": "x" * 1_000_042}
    graded = handed_in("python", "a.py", files, checks="shows: {send: big, expect: {number: 42}}")
    assert graded.verdicts == "review" and "without big" in graded.check.summary


def test_only_the_code_identifies_a_hand_in(handed_in):
    def source(files):
        return handed_in("python", "a.py", files).result.sources[0]

    main = {"a.py": "import importlib\nimportlib.import_module('b')"}
    alone, first = source(main), source({**main, "b.py": "", "n.txt": "1"})
    assert alone.sha256 == first.sha256
    assert first.code_sha256 == source({**main, "b.py": "", "n.txt": "2"}).code_sha256
    assert first.code_sha256 != source({**main, "b.py": "x = 1"}).code_sha256


def test_another_tasks_code_is_no_part_of_this_one(handed_in):
    more = "  u: {language: python, source: b.py, checks: {c: {expect: builds}}}"
    first, second = (
        handed_in("python", "a.py", {"a.py": "", "b.py": text}, more=more) for text in "12"
    )
    assert first.bundle.sha256 == second.bundle.sha256


@pytest.mark.parametrize(
    ("opened", "verdict"),
    [('"res/n.txt"', "pass"), ('strcat(to, "n.txt")', "pass"), ('"/Users/me/n.txt"', "review")],
)
def test_without_the_shim_only_a_path_of_another_machine_is_lost(
    handed_in, monkeypatch, opened, verdict
):
    monkeypatch.setenv("LABGRADER_SHIM", "none")
    source = '#include <string.h>\nchar to[20] = "data/";\n' + C.replace('"{}"', opened).format()
    assert handed_in("c", "a.c", {"a.c": source}, DATA, SHOWS).verdicts == verdict


@pytest.mark.parametrize(
    ("line", "own", "verdict"),
    [
        ("open('out/log.txt', 'w')", "README.md", "pass"),
        ("os.mkdir('out'); open('out/log.txt', 'w')", "README.md", "pass"),
        ("name = 'help'; open(f'{name}.md')", "help.md", "pass"),
        ("open('README' + chr(46) + chr(109) + chr(100))", "README.md", "review"),
        ("os.chdir('C:/Users/me/lab')", "README.md", "review"),
        ("open('absent.txt')", "README.md", "fail"),
    ],
)
def test_what_it_finds_around_it(handed_in, line, own, verdict):
    files = {"a.py": f"import os\n{line}\nprint(42)", own: "text"}
    assert handed_in("python", "a.py", files, checks=SHOWS).verdicts == verdict
