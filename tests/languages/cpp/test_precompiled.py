import shutil
import tempfile
from pathlib import Path

import pytest

from labgrader.languages.base import BUILD_LIMITS, BuildContext, Bundle
from labgrader.languages.cpp import LANGUAGE, precompiled, toolchain
from labgrader.sandbox import Launch, Sandbox, best_isolation, run
from labgrader.spec.models import Task

TASK = Task.model_construct(files={})
STREAMS = "#include <fstream>\n#include <iostream>\n"
USES_STACK = "int main() { std::stack<int> s; std::cout << s.size(); }\n"
WHOLE = STREAMS + "#include <queue>\n#include <stack>\n" + USES_STACK


def bundle_of(main, **headers):
    files = {"main.cpp": main, **{f"{name}.h": text for name, text in headers.items()}}
    return Bundle("main.cpp", {path: text.encode() for path, text in files.items()})


def options_for(bundle, units=("main.cpp",)):
    return precompiled.options_for(bundle, units, toolchain.OPTIMISED, best_isolation())


@pytest.fixture(scope="module")
def cache():
    """An empty cache, inside the real one so that the sandbox can read it."""
    parent = Path(tempfile.mkdtemp(dir=toolchain.cache_folder()))
    (folder := parent / "cpp-test").mkdir()
    for each in (parent, folder):
        each.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(toolchain, "cache_folder", lambda name="g++": folder)
        for _ in range(precompiled.MADE_AT_USE):
            assert not list(folder.glob("*/*.gch"))
            options_for(bundle_of(WHOLE))
        yield folder
    shutil.rmtree(parent)


@pytest.fixture
def sandbox(cache):
    with Sandbox(best_isolation(), toolchain.tools()) as sandbox:
        yield sandbox


def test_the_compiler_takes_the_precompiled_header(sandbox):
    sandbox.put({"main.cpp": WHOLE.encode()})
    options = [toolchain.STANDARD, *toolchain.OPTIMISED, *options_for(bundle_of(WHOLE))]
    command = [str(toolchain.compiler()), *options, "-H", "-fsyntax-only", "main.cpp"]
    first = run(sandbox, Launch(command, BUILD_LIMITS, cwd="app")).text.splitlines()[0]
    assert first.startswith("! ") and first.endswith(".gch")


def test_a_source_that_lacks_a_header_still_fails_to_build(sandbox):
    lacking = bundle_of(WHOLE.replace("#include <stack>\n", ""))
    flaw = LANGUAGE.build(BuildContext(lacking, TASK, sandbox, {})).flaw
    assert "lacks #include <stack>" in flaw.summary
    assert str(toolchain.cache_folder()) not in flaw.evidence.detail


def test_a_damaged_precompiled_header_fails_nobody(sandbox, cache):
    (made,) = cache.glob("*/*.gch")
    sound = made.read_bytes()
    made.write_bytes(sound[: len(sound) // 2])
    try:
        assert LANGUAGE.build(BuildContext(bundle_of(WHOLE), TASK, sandbox, {})).flaw is None
    finally:
        made.write_bytes(sound)


@pytest.mark.parametrize(
    "rest",
    [
        "// #include <stack>\n",
        "/* a\n#include <stack>\n*/\n",
        "// a comment that goes on \\ \n#include <stack>\n",
        "#if 0\n#include <stack>\n#endif\n",
        "#define stack pile\n#include <stack>\n",
        "std::stack<int> early;\n#include <stack>\n",
        '#include "own.h"\n#include <stack>\n',
    ],
)
def test_only_what_is_surely_included_first_counts(rest):
    bundle = bundle_of(STREAMS + rest, own="std::stack<int> early;\n")
    assert precompiled.leading_includes(bundle, "main.cpp") == {"fstream", "iostream"}


@pytest.mark.parametrize("guard", ["", "#pragma once\n", "#ifndef OWN_H\n#define OWN_H\n"])
def test_the_first_own_header_is_looked_into(guard):
    bundle = bundle_of('/* mine */\n#include <map>\n#include "own.h"\n', own=guard + STREAMS)
    assert precompiled.leading_includes(bundle, "main.cpp") == {"fstream", "iostream", "map"}


def test_every_unit_must_include_the_headers():
    bundle = Bundle("main.cpp", {"main.cpp": WHOLE.encode(), "other.cpp": b"int other;\n"})
    assert options_for(bundle, ["main.cpp", "other.cpp"]) == []


def test_what_many_sources_share_is_made_and_the_oldest_make_room(cache, monkeypatch):
    smallest = min(path.stat().st_size for path in cache.glob("*/*.gch"))
    monkeypatch.setattr(precompiled, "MOST_BYTES", smallest + 1)
    for own in ("map", "set", "list", "deque"):
        options = options_for(bundle_of(f"#include <string>\n#include <{own}>\n#include <cmath>\n"))
    assert Path(options[1]).read_text() == "#include <cmath>\n#include <string>\n"
    assert list(cache.glob("*/*.gch")) == [Path(f"{options[1]}.gch")]
