import os
import shutil
import sys
from pathlib import Path

import pytest

from labgrader.kit.tools import SETUP_SCRIPT, install_command

BASICS = (
    "sh",
    "make",
    "awk",
    "cat",
    "cksum",
    "env",
    "grep",
    "mkdir",
    "rm",
    "tail",
    "true",
    "uname",
)
APT = "apt-get update && {sudo}apt-get install -y --no-install-recommends"


def machine(user=1000, **scripts):
    """A PATH with no toolchain. Its package manager, sudo and user id are stand-ins."""
    folder = Path("bin").absolute()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in BASICS:
        (folder / name).symlink_to(shutil.which(name))
    for name, body in {"id": f"echo {user}", **scripts}.items():
        path = folder / name.replace("_", "-")
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
    return str(folder)


@pytest.mark.long
def test_make_check_in_a_fresh_clone(repository, shell):
    clone = Path("my clone's (å) $x").absolute()
    shell("git", "clone", repository, clone)
    work = Path("""-a b'c"d$(e)`f`;#å""").absolute()
    shutil.copytree(clone / "reference/seminar", work, ignore=shutil.ignore_patterns("cheats"))
    check = ("make", "check", "LAB=seminar", f"SUBMISSION={work}")

    first = shell(*check, cwd=clone)
    assert "Installing labgrader" in first
    assert "Score 11 of 11" in first
    assert shell("git", "status", "--porcelain", cwd=clone) == ""
    at_home = shell(*check[:3], f"SUBMISSION=~/{work.name}", cwd=clone, HOME=str(work.parent))
    assert at_home.startswith("seminar")
    assert "nowhere" in shell(*check[:3], "SUBMISSION=nowhere", cwd=clone, status=2)

    # With no tools and no root, it says what to run and grades what it can.
    bare = shell(*check, cwd=clone, PATH=machine(apt_get="exit 100"))
    assert f"    sudo {APT.format(sudo='sudo ')} g++ swi-prolog-nox bubblewrap\n" in bare
    assert "Score 11 of 11" in bare

    refusing = machine(apt_get="exit 100", sudo="echo asked >&2; exit 1")
    assert shell("make", "setup-grading", cwd=clone, PATH=refusing).count("asked") == 1

    installing = 'echo "$*" >>"$PATH/log"; for t in g++ swipl; do :>".venv/bin/$t"; done'
    installing += f"; {shutil.which('chmod')} +x .venv/bin/g++ .venv/bin/swipl"
    said = shell("make", "setup-grading", cwd=clone, PATH=machine(0, apt_get=installing))
    assert said == "Installing g++ with apt-get.\n"
    assert Path("bin/log").read_text() == "update\ninstall -y --no-install-recommends g++\n"


@pytest.mark.long
def test_a_clone_that_was_moved_is_set_up_again(repository, shell):
    shell("git", "clone", repository, "here")
    shell("make", "setup-grading", cwd="here")
    os.rename("here", "there")
    assert "Making .venv" in shell("make", "grade", cwd="there")
    assert len(list(Path("there/out").glob("*/report.html"))) == 3


@pytest.mark.parametrize("manager", ["apt-get", "dnf", "pacman", "zypper", "apk", "brew"])
def test_without_python_it_prints_the_line_that_doctor_would(manager, shell, monkeypatch):
    path = machine(**{manager: "exit 1"})
    script = SETUP_SCRIPT.read_text().replace("/usr/bin/python3", "/nowhere/python3")
    said = shell(
        "sh", "-c", script, "setup.sh", ".", "swipl", PATH=path, PYENV_ROOT="none", status=3
    )
    monkeypatch.setenv("PATH", path)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    line, by_hand = install_command(["python3", "swipl"])
    assert (said.splitlines()[-1], by_hand) == (f"    {line}", [])
    assert line.startswith("brew install" if manager == "brew" else f"sudo {manager}")


def test_somebody_elses_environment_is_not_cleared(shell):
    shell(sys.executable, "-m", "venv", "--without-pip", ".venv")
    Path(".venv/mine").write_text("work")
    assert "Move it away" in shell("sh", SETUP_SCRIPT, ".", status=3)
    assert Path(".venv/mine").read_text() == "work"


def test_tools_alone_are_installed_for_an_image_and_a_failure_stops_it(shell):
    installing = f'echo "$*" >>"$PATH/log"; {shutil.which("cp")} "$PATH/id" "$PATH/ghc"'
    path = machine(0, apt_get=installing)
    shell("sh", SETUP_SCRIPT, "--tools", "make", "ghc", PATH=path)
    assert Path("bin/log").read_text().endswith("--no-install-recommends ghc\n")
    assert not Path(".venv").exists()
    assert "swipl" in shell("sh", SETUP_SCRIPT, "--tools", "swipl", PATH=path, status=3)


@pytest.mark.parametrize(
    ("system", "advice"), [("Darwin", "xcode-select --install"), ("MINGW64_NT", "wsl --install")]
)
def test_a_mac_and_windows_are_told_what_to_run(shell, system, advice):
    path = machine(xcode_select="exit 2", **{"g++": ""})
    Path("bin/uname").unlink()
    Path("bin/uname").write_text(f"#!/bin/sh\necho {system}\n")
    Path("bin/uname").chmod(0o755)
    assert advice in shell("sh", SETUP_SCRIPT, "--tools", "g++", PATH=path, status=3)
