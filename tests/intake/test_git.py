import hashlib
import shutil
import subprocess
from datetime import timedelta

import pytest

from labgrader.intake import ClassOptions, Refused, find_class, one_submission, parse_deadline
from labgrader.intake.history import is_hand_in
from labgrader.intake.limits import MAX_READ

MESSAGE = "TDDD86 Lab 2 redovisning"
COMMITS = [(1, "start", "1"), (2, MESSAGE, "2"), (3, "labb2 Redovisning!", "3"), (5, "more", "5")]


def march(day):
    return parse_deadline(f"2026-03-{day:02} 18:00 UTC")


@pytest.fixture
def take(make, read):
    def only(**options):
        defaults = {"hand_in_message": MESSAGE, "expected": ("a.cpp",)}
        [submission] = find_class(
            make.root / "class", ClassOptions(**defaults | options)
        ).submissions
        return read(submission)["a.cpp"], " ".join(submission.notes), submission

    return only


@pytest.mark.parametrize("form", ["clone", "packed", "bare", "no checkout"])
def test_the_newest_hand_in_commit_wins(make, take, form):
    origin = make.repo("origin", *COMMITS)
    flags = {"bare": ["--bare"], "no checkout": ["-n"], "packed": ["--no-local"]}.get(form, [])
    make.git(make.root, "clone", *flags, origin, "class/s")
    content, notes, submission = take()
    assert content == "3"
    assert "the newest of 2 hand-in commits" in notes
    assert "Later commits changed a.cpp" in notes
    with submission.open() as tree:
        assert tree.commit == make.git(origin, "rev-parse", "HEAD~")
    assert take(commit="latest")[0] == "5"


def test_clones_in_a_zipped_class(make, read):
    make.git(make.repo("class/packed", *COMMITS), "gc")
    make.repo("class/loose", *COMMITS)
    archive = shutil.make_archive(make.root / "all", "zip", make.root, "class")
    found = find_class(make.root / archive, ClassOptions(hand_in_message=MESSAGE))
    assert (found.kind, [read(each) for each in found.submissions]) == ("git", [{"a.cpp": "3"}] * 2)


def test_deadlines_extensions_and_penalties(make, take):
    make.repo("class/s", (2, "start", "2"), (4, MESSAGE, "4"), (6, "more", "6"))
    content, notes, submission = take(deadline=march(2))
    assert (content, submission.late) == ("2", None)
    assert "last one before the deadline" in notes
    assert "came after the deadline" in notes
    content, _, submission = take(deadline=march(2), late_penalty=0.1)
    assert (content, submission.late.seconds, submission.late.penalty) == ("4", 42 * 3600, 0.2)
    content, _, submission = take(deadline=march(2), extensions={"s": timedelta(days=2)})
    assert (content, submission.late) == ("4", None)
    assert take(deadline=march(9), commit="latest")[0] == "6"
    content, _, submission = take(deadline=march(1), hand_in_message=None, late_penalty=0.5)
    assert (content, submission.late.penalty) == ("6", 1)


@pytest.mark.parametrize("state", ["edited", "detached"])
def test_a_clone_that_somebody_prepared_is_graded_by_its_working_tree(make, take, state):
    path = make.repo("class/s", *COMMITS)
    if state == "edited":
        (path / "a.cpp").write_text("1")
    else:
        make.git(path, "switch", "--detach", "HEAD~3")
    content, notes, _ = take()
    assert content == "1"
    assert "working tree" in notes
    assert take(deadline=march(9))[0] == "3"


def test_line_ends_and_build_output_are_no_changes(make, take):
    path = make.repo("class/s", (1, MESSAGE, "1\n"), (2, "more", "2\n"))
    make.folder("class/s", {"a.cpp": "2\r\n", "build-debug/a.cpp": "2", "a.o": ""})
    assert take()[0] == "1\n"
    make.file("class/s/new/a.cpp", "3")
    assert take()[0] == (path / "a.cpp").read_bytes().decode()


def test_own_working_tree_with_remote_branches(make):
    origin = make.repo("origin", *COMMITS)
    make.git(origin, "switch", "-c", "E1")
    make.commit(origin, 6, "extra", "6")
    make.commit(origin, 8, "extra", "8")
    make.git(make.root, "clone", "-b", "main", origin, "class/s")
    path = make.file("class/s/a.cpp", "edited").parent
    with one_submission(path, hand_in_message=MESSAGE).open() as tree:
        assert (tree.paths(), tree.read("a.cpp")) == (("a.cpp",), b"edited")
        assert tree.commit == make.git(path, "rev-parse", "HEAD")
        assert (tree.branch("e1").read("a.cpp"), tree.branch("E2")) == (b"8", None)
    [submission] = find_class(path.parent, ClassOptions(deadline=march(7))).submissions
    with submission.open() as tree:
        assert tree.branch("E1").read("a.cpp") == b"6"
    archive = shutil.make_archive(make.root / "s", "gztar", path.parent)
    with one_submission(make.root / archive).open() as tree:
        assert (tree.read("s/a.cpp"), tree.branch("E1").read("a.cpp")) == (b"edited", b"8")


def test_fetched_but_not_pulled_is_noted(make, take):
    origin = make.repo("origin", (1, "start", "1"))
    make.git(make.root, "clone", origin, "class/s")
    make.commit(origin, 2, "more", "2")
    make.git(make.root / "class/s", "fetch")
    assert "origin/main has a newer commit" in take()[1]


def test_shallow_clones_and_missing_or_huge_blobs(make):
    origin = make.repo("origin", (1, "start", "1"))
    make.folder("origin", {"absent.bin": "x" * 2000, "huge.bin": bytes(MAX_READ + 1)})
    make.commit(origin, 2, "more", "2")
    make.git(origin, "config", "uploadpack.allowFilter", "true")
    for name, flag in [("a", "--filter=blob:limit=1k"), ("b", "--depth=1")]:
        make.git(make.root, "clone", "--bare", flag, origin.as_uri(), f"class/{name}")
    found = find_class(make.root / "class", ClassOptions(hand_in_message=MESSAGE))
    causes = [("absent.bin", "not in this clone"), ("huge.bin", "larger than 50 MB")]
    for submission, (path, cause) in zip(found.submissions, causes, strict=True):
        with submission.open() as tree:
            assert tree.read("a.cpp") == b"2"
            with pytest.raises(Refused, match=cause):
                tree.read(path)


@pytest.mark.parametrize("way", ["alternates", "gitdir", "link", "objects"])
def test_a_neighbours_history_cannot_be_borrowed(make, take, way):
    other = make.repo("other", (1, MESSAGE, "theirs"))
    make.git(make.root, "clone", *(["--shared"] if way == "alternates" else []), other, "class/s")
    git = make.file("class/s/a.cpp", "mine").parent / ".git"
    if way == "objects":
        shutil.rmtree(git / "objects")
        (git / "objects").symlink_to(other / ".git/objects")
    elif way != "alternates":
        shutil.rmtree(git)
        if way == "link":
            git.symlink_to(other / ".git")
        else:
            git.write_text(f"gitdir: {other}/.git\n")
    content, notes, submission = take()
    assert content == "mine"
    assert "outside the hand-in" in notes
    with submission.open() as tree:
        assert (tree.commit, tree.branch("main")) == (None, None)
    with pytest.raises(Refused, match="outside the hand-in"):
        take(deadline=march(9))


def test_a_damaged_or_empty_repository_costs_only_its_owner(make, read):
    origin = make.repo("class/a", (1, "start", "1"))
    make.git(make.root, "clone", "--bare", "--no-local", origin, "class/b")
    [pack] = (make.root / "class/b/objects/pack").glob("*.pack")
    pack.chmod(0o644)
    pack.write_bytes(pack.read_bytes()[:14] + bytes(300))
    make.git(make.root, "init", "--bare", "class/c")
    fine, damaged, empty = find_class(make.root / "class", ClassOptions()).submissions
    assert read(fine) == {"a.cpp": "1"}
    for submission, cause in [(damaged, "damaged"), (empty, "no commits")]:
        with pytest.raises(Refused, match=cause):
            read(submission)


def test_hand_in_messages_match_loosely():
    same = ["tddd86 lab2 redovisning", "Redovisning labb 02", "Lab 2 redovising v2", MESSAGE + "."]
    other = ["TDDD86 Lab 3 redovisning, try 2", "Lab 21 redovisning", "TDDD86 E2 redovisning"]
    other += ["Lab 2", "TDDD86 Lab 2 E1 redovisning", f'Revert "{MESSAGE}"']
    assert [subject for subject in same + other if is_hand_in(subject, MESSAGE)] == same


def with_submodule(make):
    """class/s has its work in the submodule `code`, which has moved on since."""
    inner, outer = make.repo("inner", (1, "start", "1")), make.repo("outer")
    make.git(outer, "-c", "protocol.file.allow=always", "submodule", "add", inner, "code")
    make.git(outer, "commit", "-m", "Done", date="2026-03-02T12:00:00Z")
    make.commit(inner, 5, "more", "5")
    return outer


@pytest.mark.parametrize("deadline", [None, march(3)])
@pytest.mark.parametrize("fetched", [True, False])
def test_a_submodule_is_read_or_named(make, read, deadline, fetched):
    flags = ["--recurse-submodules"] * fetched
    outer = with_submodule(make)
    make.git(make.root, "-c", "protocol.file.allow=always", "clone", *flags, outer, "class/s")
    [submission] = find_class(make.root / "class", ClassOptions(deadline=deadline)).submissions
    assert read(submission).get("code/a.cpp") == ("1" if fetched else None)
    assert ["submodule update" in gap for gap in submission.open.gaps()] == [True] * (not fetched)


def test_a_clone_that_was_committed_within_another(make, read):
    make.repo("class/own/lab", (1, "start", "1"))
    outer = make.repo("class/own")
    make.git(outer, "add", ".")
    make.git(outer, "commit", "-m", "Done")
    make.git(make.root, "clone", outer, "class/cloned")
    make.file("class/cloned/README", "")
    for deadline in None, march(3):
        cloned, own = find_class(make.root / "class", ClassOptions(deadline=deadline)).submissions
        assert (read(own), own.open.gaps()) == ({"lab/a.cpp": "1"}, [])
        assert "The submodule lab is not" in cloned.open.gaps()[0]


@pytest.mark.parametrize("where", ["store", "working tree", "nowhere"])
def test_lfs_content_is_read_or_the_remedy_given(make, take, where):
    oid = hashlib.sha256(b"real").hexdigest()
    make.folder("class/s", {".gitattributes": "*.cpp filter=lfs\n"})
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 4\n"
    make.repo("class/s", (1, MESSAGE, pointer))
    places = {"store": f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}", "working tree": "a.cpp"}
    make.file(f"class/s/{places.get(where, 'other')}", "real")
    for options in {}, {"deadline": march(3)}, {"commit": "latest"}:
        if where == "nowhere":
            with pytest.raises(Refused, match="git lfs fetch"):
                take(**options)
        else:
            content, notes, submission = take(**options)
            assert (content, submission.open.gaps()) == ("real", [])
            assert "changed" not in notes


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("flag", ["--object-format=sha256", "--ref-format=reftable"])
def test_newer_formats(make, take, flag, packed):
    path = make.folder("class/s", {})
    try:
        make.git(path, "init", "-b", "main", flag)
    except subprocess.CalledProcessError:
        pytest.skip(f"this git has no {flag}")
    for commit in COMMITS:
        make.commit(path, *commit)
    make.git(path, "branch", "E1", "HEAD~2")
    if packed:
        make.git(path, "gc")
    content, notes, submission = take(deadline=march(9))
    assert (content, "Uncommitted" in notes) == ("3", False)
    with submission.open() as tree:
        assert tree.branch("E1").read("a.cpp") == b"2"


def test_a_large_file_is_refused_without_being_unpacked(make):
    path = make.repo("class/s", (1, "start", "a\n" * 5000), (2, MESSAGE, "a\n" * 5001))
    for _ in "loose", "packed":
        for day in 1, 2:  # in the pack, one of the two is a delta
            [own] = find_class(path.parent, ClassOptions(deadline=march(day))).submissions
            with own.open() as tree, pytest.raises(Refused, match="larger than"):
                tree.read("a.cpp", 9000)
        make.git(path, "gc")
