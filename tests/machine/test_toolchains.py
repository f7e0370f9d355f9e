"""Toolchains as people have them: behind caches, version managers and modules."""

import shutil
import subprocess

import pytest

from labgrader.languages.tools import find_tool, tool_fingerprint

SH = "read a; read b; echo $((a + b))"
RUN = {"toy": {"suffixes": ".toy", "run": ["toy", "{source}"]}}


def test_the_compiler_behind_ccache_is_used(machine):
    real = find_tool("g++")
    (machine.root / "links").mkdir()
    (machine.root / "links/g++").symlink_to(machine.script("ccache/bin/ccache", "exit 1"))
    machine.first_on_path("links")
    assert find_tool("g++") == real


def test_a_version_manager_is_asked_which_program_is_meant(machine):
    machine.lab("toy", "a.toy", RUN)
    machine.script("pyenv/versions/2/bin/toy", 'exec sh "$@"')
    which = f'[ "$1" = which ] && echo {machine.root}/pyenv/versions/$((1 + 1))/bin/$2'
    manager = machine.script("pyenv/libexec/pyenv", which)
    machine.script("pyenv/shims/toy", f'exec "{manager}" exec "${{0##*/}}" "$@"')
    machine.first_on_path("pyenv/shims")
    assert machine.check(SH).verdict == "pass"


def test_a_wrapper_brings_what_it_wraps_and_what_that_links_to(machine):
    machine.lab("toy", "a.toy", RUN)
    machine.write("state/packages/base", "")
    real = machine.script("real toy/bin/toy", 'cat "${0%/*}/../lib/packages/base" && exec sh "$@"')
    (real.parents[1] / "lib").mkdir()
    (real.parents[1] / "lib/packages").symlink_to(machine.root / "state/packages")
    wrapper = machine.script("wrapper/bin/toy", f'exec "{real}" "$@"')
    machine.first_on_path("wrapper/bin")
    assert machine.check(SH).verdict == "pass"
    before = tool_fingerprint(wrapper)
    real.write_text("#!/bin/sh\n")
    assert tool_fingerprint(wrapper) != before


def test_a_modules_library_path_is_passed_on(machine, monkeypatch):
    machine.lab("c", "a.c")
    library = machine.root / "runtime/lib/libnewer.so"
    library.parent.mkdir(parents=True)
    make = ["gcc", "-x", "c", "-shared", "-Wl,-soname,libnewer.so", "-o", library, "-"]
    subprocess.run(make, input=b"int newer;", check=True)
    shutil.copytree(library.parent, machine.root / "gcc/lib")
    link = f"-L{machine.root}/gcc/lib -Wl,--no-as-needed,-lnewer"
    machine.script("gcc/bin/gcc", f'exec {shutil.which("gcc")} "$@" {link}')
    machine.first_on_path("gcc/bin")
    source = '#include <stdio.h>\nint main() { int a; scanf("%d %d", &a, &a); puts("42"); }'
    lacking = machine.check(source)
    assert lacking.verdict == "error" and "LD_LIBRARY_PATH" in lacking.summary
    monkeypatch.setenv("LD_LIBRARY_PATH", str(library.parent))
    assert machine.check(source).verdict == "pass"


@pytest.mark.long
def test_the_systems_ghc(machine):
    build = ["ghc", "-o", "made", "{source}"]
    machine.lab(
        "hs",
        "A.hs",
        {"hs": {"suffixes": ".hs", "build": build, "run": "{app}/made", "sparse": True}},
    )
    assert machine.check("main = (+) <$> readLn <*> readLn >>= print").verdict == "pass"
