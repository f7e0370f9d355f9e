import contextlib
import gzip
import os
import struct
import subprocess
import sys
import tarfile
import tempfile
import tracemalloc
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labgrader.errors import GraderError, InputError
from labgrader.intake import Refused, one_submission
from labgrader.intake.limits import MAX_NESTING, MAX_READ

CLUTTER = [".venv/x.py", "a/node_modules/x.js", "__MACOSX/a/._a.cpp", "a/._a.cpp", ".labgrader/r"]
CLUTTER += ["env/pyvenv.cfg", "env/lib/x.py", "a/__pycache__/x.pyc"]
WORK = {"a/word chain.v2.cpp": "1", "it's a+b&<c>/-o.cpp": "2", "övning.py": "3"}


@pytest.mark.parametrize("form", ["folder", "zip", "bzip2", "lzma", "w", "w:gz", "w:bz2", "w:xz"])
def test_every_form_gives_the_same_files_without_clutter(make, read, form):
    files = WORK | dict.fromkeys(CLUTTER, "x")
    methods = {"zip": zipfile.ZIP_DEFLATED, "bzip2": zipfile.ZIP_BZIP2, "lzma": zipfile.ZIP_LZMA}
    if form == "folder":
        path = make.folder("s", files)
    elif form in methods:
        path = make.file("s.zip", make.zip(files, methods[form]))
    else:
        path = make.file("s.tar.gz", make.tar(files, mode=form))
    submission = one_submission(path)
    assert (read(submission), submission.single_file) == (WORK, None)


def test_a_single_file_comes_without_its_neighbours(make, read):
    submission = one_submission(make.folder("s", {"a.py": "1", "b.py": "2"}) / "a.py")
    assert (submission.single_file, read(submission)) == ("a.py", {"a.py": "1"})


def test_a_wrong_path_is_an_input_error(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in [("absent", "No such file"), ("pipe", "not a folder or a regular file")]:
        with pytest.raises(InputError, match=f"{name}: {cause}"):
            one_submission(tmp_path / name)


def test_links_stay_inside_and_fifos_stay_shut(make, read):
    secret = make.file("other/secret.cpp", "secret")
    path = make.folder("s", {"lib/a.h": "1"})
    links = {"b.h": "lib/a.h", "copy": path / "lib", "out.cpp": secret, "up": "..", "loop": "loop"}
    for name, target in links.items():
        (path / name).symlink_to(target)
    os.mkfifo(path / "pipe.cpp")
    assert read(one_submission(path)) == {"b.h": "1", "copy/a.h": "1", "lib/a.h": "1"}
    with one_submission(path).open() as tree:
        left_out = {note.split()[2].rstrip(":") for note in tree.notes}
    assert left_out == {"out.cpp", "up", "loop", "pipe.cpp"}


def test_names_from_other_systems(make, read):
    unmarked = make.zip({"oXXvning.py": "1", "src\\a.cpp": "2"}).replace(b"oXX", "o\u0308".encode())
    assert read(one_submission(make.file("s.zip", unmarked))) == {
        "övning.py": "1",
        "src/a.cpp": "2",
    }
    latin = make.folder("s", {os.fsdecode(b"\xf6.py"): "1"})
    assert read(one_submission(latin)) == {"ö.py": "1"}


@pytest.mark.parametrize("name", ["../x", "/etc/x", "a/../../x", "..\\x", "C:\\x", ".venv/../../x"])
def test_paths_that_lead_outside_are_refused(make, read, name):
    for archive in (make.zip({"a.cpp": "", name: ""}), make.tar({"a.cpp": "", name: ""})):
        with pytest.raises(Refused, match="leads outside"):
            read(one_submission(make.file("s.zip", archive)))


@pytest.mark.parametrize("target", ["/etc/passwd", "../../x"])
def test_archived_links_that_lead_outside_are_refused(make, read, target):
    link = zipfile.ZipInfo("a/b.cpp")
    link.external_attr = 0o120777 << 16
    for archive in (make.zip({link: target}), make.tar({}, {"a/b.cpp": target})):
        with pytest.raises(Refused, match=r"link a/b\.cpp leads outside"):
            read(one_submission(make.file("s.zip", archive)))


def test_the_links_of_a_packed_environment_do_no_harm(make, read):
    archive = make.tar({"a.py": "1"}, {".venv/bin/python": "/usr/bin/python3", "b.py": "a.py"})
    assert read(one_submission(make.file("s.tgz", archive))) == {"a.py": "1", "b.py": "1"}


def claiming(archive, size):
    """The zip, with another unpacked size in its index."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def tar_header(size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo("a.cpp")
    info.size, info.type = size, kind
    return gzip.compress(info.tobuf())


def test_bombs_are_refused_in_little_memory(make, read):
    nested = make.zip({"a.cpp": "1"})
    for _ in range(MAX_NESTING):
        nested = make.zip({"inner.zip": nested})
    bombs = [
        (claiming(make.zip({"a.cpp": "1"}), 2**31), "more than 1,024 MB"),
        (claiming(make.zip({"a.cpp": bytes(20_000_000)}), 10), "Bad CRC"),
        (claiming(make.zip({"a.cpp": bytes(20_000)}, zipfile.ZIP_BZIP2), 10), "Bad CRC"),
        (tar_header(2**32), "more than 1,024 MB"),
        (tar_header(2**30, tarfile.XHDTYPE), "too long"),
        (make.zip({"a/" * 100 + "a.cpp": ""}), "nested more than 64"),
        (nested, "nested more than 4"),
    ]
    for archive, cause in bombs:
        path = make.file("s.zip", archive)
        tracemalloc.start()
        with pytest.raises(Refused, match=cause):
            read(one_submission(path))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 10_000_000


def test_too_many_files_are_refused(make, read):
    archive = make.zip({f"{n}/{'a/' * 50}x": "" for n in range(1000)})
    with pytest.raises(Refused, match="more than 50,000 files"):
        read(one_submission(make.file("s.zip", archive)))


def test_names_that_no_disk_takes_are_left_out(make):
    archive = make.tar({"a.cpp": "", "x" * 300: "", "å\0.cpp": ""})
    with one_submission(make.file("s.tgz", archive)).open() as tree:
        assert (tree.paths(), len(tree.notes)) == (("a.cpp",), 2)


def test_a_huge_file_matters_only_if_it_is_read(make):
    path = make.folder("s", {"a.cpp": "1", "big.bin": ""})
    os.truncate(path / "big.bin", MAX_READ + 1)
    with one_submission(path).open() as tree:
        assert tree.read("a.cpp") == b"1"
        with pytest.raises(Refused, match=r"big\.bin: it is larger than 50 MB"):
            tree.read("big.bin")


def test_unreadable_archives_name_the_cause(make, read):
    stored = make.zip({"a.cpp": "content"}, zipfile.ZIP_STORED)
    flags = stored.rindex(b"PK\x01\x02") + 8
    two = make.tar({"a.cpp": "1", "b.cpp": "2"}, mode="w")
    for archive, cause in [
        (b"", "empty"),
        (b"Rar!\x1a\x07", "RAR archives cannot be read"),
        (b"<html>Please log in</html>", "not a zip or tar"),
        (stored[:40], "cut short"),
        (make.tar({"a.cpp": "1"})[:-6], "cut short"),
        (two.replace(b"b.cpp", b"c.cpp"), "bad header"),
        (stored.replace(b"content", b"Content"), "Bad CRC"),
        (stored[:flags] + b"\x01" + stored[flags + 1 :], "password"),
    ]:
        with pytest.raises(Refused, match=cause):
            read(one_submission(make.file("s.zip", archive)))


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(form=st.sampled_from(["zip", "tar"]), at=st.integers(0, 600), byte=st.integers(0, 255))
def test_a_damaged_archive_is_refused_or_intact(make, read, form, at, byte):
    files = {"a.cpp": "int main() {}"}
    archive = bytearray(make.zip(files) if form == "zip" else make.tar(files))
    archive[at % len(archive)] = byte
    with contextlib.suppress(Refused):
        found = read(one_submission(make.file("s.zip", bytes(archive))))
        assert set(found.values()) <= set(files.values())


@pytest.mark.parametrize("expected", [(), ("a.cpp", "b.cpp")])
@pytest.mark.parametrize("place", ["", "old/"])
def test_an_unrelated_archive_costs_nothing(make, read, expected, place):
    others = {"broken.zip": "PK?", "starter.zip": make.zip({"src/a.cpp": "TODO"})}
    others["bad.zip"] = make.zip({"../x": ""})
    path = make.folder("s", {"a.cpp": "mine"} | {place + n: c for n, c in others.items()})
    files = read(one_submission(path, expected=expected))
    assert [content for name, content in files.items() if name.endswith(".cpp")] == ["mine"]


def test_archives_that_hold_the_work_are_unpacked(make, read):
    second = make.tar({"deep.zip": make.zip({"b.cpp": "2", "a.cpp": "old"})})
    path = make.folder("s", {"a.cpp": "1", "part2.tar-1.gz": second})
    files = read(one_submission(path, expected=["a.cpp", "b.cpp"]))
    assert files == {"a.cpp": "1", "part2/deep/b.cpp": "2"}


def test_only_broken_archives_is_a_refusal_and_not_a_missing_file(make, read):
    with pytest.raises(Refused, match=r"a\.zip: the archive is damaged"):
        read(one_submission(make.folder("s", {"a.zip": "PK?", "b.zip": "PK?", "report.pdf": ""})))


def test_scratch_space_is_given_back_and_its_lack_is_our_fault(make, read, monkeypatch):
    submission = one_submission(make.file("s.tgz", make.tar({"a.cpp": "1"})))
    scratch = make.folder("scratch", {})
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert read(submission) == {"a.cpp": "1"}
    scratch.rmdir()
    with pytest.raises(GraderError, match="cannot unpack into"):
        read(submission)


def test_slow_libraries_are_imported_only_when_needed():
    code = "import sys, labgrader.intake; print({'dulwich', 'tarfile', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
