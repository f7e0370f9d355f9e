import pytest

from labgrader.batch import packing
from labgrader.errors import InputError
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import load_lab
from labgrader.sandbox import Isolation
from labgrader.spec.reading import bundled_labs

LAB = """\
tasks:
  t:
    language: cpp
    source: t.cpp
    files: {words.txt: ../words.txt}
    checks: {builds: {expect: builds}}
"""


@pytest.fixture
def lab(tmp_path):
    files = "words.txt", "lab/reference/t.cpp", "lab/data/table.txt", "lab/submissions/a/t.cpp"
    files += "lab/class/a/t.cpp", "lab/old/class.json", "lab/.git/config", "lab/env/pyvenv.cfg"
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "lab" / "lab.yaml").write_text(LAB)
    (tmp_path / "lab" / "data" / "circle").symlink_to(tmp_path / "lab")
    return load_lab(tmp_path / "lab")


def keys(lab):
    return {name: check_keys(lab, name, 0, Isolation.NONE) for name in lab.tasks}


def test_the_lab_travels_without_hand_ins_or_results(lab, tmp_path):
    packed = packing.pack(lab, [tmp_path / "lab" / "class"])
    assert {name.removeprefix(f"{tmp_path}/") for name in packed.files} == {
        "words.txt",
        "lab/lab.yaml",
        "lab/reference/t.cpp",
        "lab/data/table.txt",
    }
    there = packed.unpack(tmp_path / "there")
    assert there.tasks["t"].files["words.txt"].path.is_relative_to(tmp_path / "there")
    assert there.companion("reference").is_relative_to(tmp_path / "there")
    assert keys(there) == keys(lab)


@pytest.mark.parametrize("name", bundled_labs())
def test_a_bundled_lab_has_the_same_cache_keys_on_a_worker(name, tmp_path):
    lab = load_lab(name)
    there = packing.pack(lab, []).unpack(tmp_path)
    assert there.is_bundled
    assert keys(there) == keys(lab)


def test_a_huge_lab_is_refused(lab):
    with open(lab.folder / "lecture.mp4", "wb") as sparse:
        sparse.truncate(300 << 20)
    with pytest.raises(InputError, match=r"too large to send.*lecture\.mp4"):
        packing.pack(lab, [])
