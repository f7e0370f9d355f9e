import random
import re

from labgrader.gradebook import similarity
from labgrader.gradebook.publishing import similar_pairs
from labgrader.results import Source, Student

from .made_up import graded, grades, publish, result, run


def program(seed, name="total"):
    """Twenty lines of their own for each seed."""
    pick = random.Random(seed)
    steps = (f"  {name} = {name} {pick.choice('+-*')} {pick.randrange(9999)};\n" for _ in range(20))
    return f"int work(int {name}) {{\n{''.join(steps)}}}\n"


STARTER = program("given") + program("given too")


def marked_lines(page):
    return [int(line) for line in re.findall(r'id="f1-0-(\d+)" class="marked"', page.read_text())]


def test_a_disguised_copy_is_found_and_starter_code_is_not(tmp_path):
    results = [result(f"own-{n}", code=STARTER + program(n)) for n in range(3)]
    copy = "\n\n// all mine\nclass Extra {};\n" + STARTER + program(1, "renamed")
    results.append(result("copy", code=copy))
    folder = graded(tmp_path, *results, similarity=True, starter=[STARTER])

    [page] = (tmp_path / "report/similar").iterdir()
    assert "own-1 and copy" in page.read_text()
    # The copy is lines 49 to 70. A fingerprint that begins just before it is shared too.
    assert set(range(49, 71)) <= set(marked_lines(page)) <= set(range(45, 71))
    assert set(grades(tmp_path).values()) == {"10"}
    assert publish(folder).similar_pairs == 1  # it stays, without being asked for again
    assert publish(folder, similarity=True).similar_pairs == 6  # with the starter, all are alike

    folder = graded(tmp_path, *results[:3], result("copy", code=program("rewritten")))
    assert publish(folder).similar_pairs == 3  # its own are gone


def test_what_most_of_the_class_has_is_ignored(tmp_path):
    results = [result(f"own-{n}", code=STARTER + program(n)) for n in range(12)]
    assert publish(graded(tmp_path, *results), similarity=True).similar_pairs == 0


def test_empty_and_single_submissions(tmp_path):
    assert publish(graded(tmp_path, result("a", code="")), similarity=True).similar_pairs == 0


def test_without_the_extra_the_rest_is_published(tmp_path, monkeypatch):
    monkeypatch.setattr(similarity, "find_spec", lambda name: None)
    summary = publish(graded(tmp_path, result("a")), similarity=True)
    assert "pip install copydetect" in summary.warnings[0]
    assert (summary.graded, summary.similar_pairs) == (1, None)


def test_partners_earlier_years_and_dismissals(tmp_path):
    def by(name, seed, group=""):
        students = [Student(name=name, ids={"login": name}, group=group)]
        both = result(name, code=program(seed), students=students)
        second = Source(task="more", path="m.cpp", sha256="m", files={"m.cpp": program(-seed)})
        return both.model_copy(update={"sources": (*both.sources, second)})

    def pairs(folder):
        return [pair.names for pair in similar_pairs(folder)]

    old = graded(tmp_path / "2025/lab", by("old", 1), by("older", 1), by("retakes", 2))
    now = by("heir", 1), by("retakes", 2), by("a", 3, "7"), by("b", 3, "7"), by("c", 4), by("d", 4)
    options = {"similarity": True, "settings": {"earlier": [str(old.path)]}}
    folder = graded(tmp_path / "now", *now, **options)
    inherited = [("heir", "2025/lab: old"), ("heir", "2025/lab: older")]
    assert sorted(pairs(folder)) == [("c", "d"), *inherited]

    run("dismiss", folder.path, "d", "c", "--why", "From the lecture")
    run("dismiss", folder.path, "heir", "old", "--why", "From the lecture")
    assert "not one of the pairs" in run("dismiss", folder.path, "a", "b", "--why", "x", code=2)
    assert pairs(graded(folder.path, *now, **options)) == inherited[1:]
    run("dismiss", folder.path, "c", "d", "--undo")
    assert len(pairs(folder)) == 2
