import functools
import io
import os
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from labgrader.cli import main

ROOT = Path(__file__).parents[2]
SEED = "730418266591"
# Every word that begins with "secret" is something that students must not get.
COURSE = {
    "base/lab.yaml": """
        # secret-comment
        languages: {perl: {suffixes: .pl, run: [perl, "{source}"]}}
        tasks:
          twice:
            language: perl
            source: twice.pl
            files: {words.txt: replaced.txt}
            checks:
              small: {send: 2, expect: {number: 4}}
              secret-later-hidden: {needs: small, send: 7, expect: {number: 14}, hint: secret-hint}
              even: {needs: secret-later-hidden, send: 3, expect: is_even}
              generated: {expect: {as_model: {send: "{n}", inputs: {n: 1..999}, cases: 8}}}
          dropped:
            language: perl
            source: dropped.pl
            checks: {ends: {expect: exit}}
    """,
    "base/judge.py": """
        from labgrader.api import Fail, judge, numbers_in

        @judge
        def is_even(trial):
            if numbers_in(trial.printed)[-1] % 2:
                raise Fail("It is odd.")
    """,
    "base/replaced.txt": "secret-replaced-data",
    "base/starter/twice.pl": "# TODO\n",
    "base/starter/dropped.pl": "# TODO\n",
    "base/reference/twice.pl": 'print "Twice: ", 2 * <>;  # secret-solution',
    "base/reference/faults.yaml": "faults: {secret-fault: {}}",
    "base/submissions/one/twice.pl": "print 4;  # secret-submission",
    "course/lab.yaml": f"""
        extends: ../base
        secret_seed: {SEED}
        tasks:
          dropped: remove
          twice:
            files: {{words.txt: {{path: ours.txt, words: lower}}}}
            checks:
              secret-later-hidden: {{hidden: yes}}
              listed: {{expect: doubles_listed}}
              why: {{kind: advice, expect: {{answer: why}}}}
              secret-own:
                hidden: yes
                files: {{more.txt: hidden.txt}}
                expect: secret_judge
          secret-task:
            language: perl
            source: twice.pl
            files: {{more.txt: hidden.txt}}
            checks: {{big: {{hidden: yes, send: 5000, expect: {{number: 10000}}}}}}
    """,
    "course/judge.py": """
        from pathlib import Path

        from labgrader.api import Fail, judge, numbers_in

        CASES = []  # secret-cases
        CASES.append(int(Path(__file__).with_name("secret-cases.txt").read_text()))

        def require_double(trial, n):
            if 2 * n not in numbers_in(trial.start().send(str(n)).text):
                raise Fail(f"It does not double {n}.")

        # secret-remark
        @judge
        def secret_judge(trial):
            for n in CASES:
                require_double(trial, n)

        @judge
        def doubles_listed(trial):
            require_double(trial, int((Path(__file__).parent / "listed.txt").read_text()))
    """,
    "course/ours.txt": "Kiwi, FIG",
    "course/listed.txt": "21",
    "course/secret-cases.txt": "4711",
    "course/hidden.txt": "secret-data",
    "course/notes.txt": "secret-notes",
}


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write():
    def files(contents):
        for name, text in contents.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(textwrap.dedent(text), encoding="utf-8")

    return files


@pytest.fixture
def course(write):
    """A course that adapts a teacher's lab, both with a judge.py. Gives its secret seed."""
    write(COURSE)
    return SEED


@pytest.fixture(scope="session")
def bundled_kit(labgrader, tmp_path_factory):
    """The folder of a bundled lab's kit. It is made once, so copy it before you change it."""

    @functools.cache
    def folder(lab):
        out = tmp_path_factory.mktemp(lab) / "kit"
        labgrader("kit", lab, "--out", str(out))
        return out

    return folder


@pytest.fixture(scope="session")
def labgrader():
    def run(*words, status=0):
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def unpacked():
    """Each file in a folder or an archive, and in the archives within, by its path."""

    def contents(path):
        files = [path] if path.is_file() else filter(Path.is_file, path.rglob("*"))
        queue = [(str(file.relative_to(path.parent)), file.read_bytes()) for file in files]
        for name, content in queue:
            if name.endswith((".zip", ".whl")):
                archive = zipfile.ZipFile(io.BytesIO(content))
                queue += [(f"{name}/{each}", archive.read(each)) for each in archive.namelist()]
        return {name: content for name, content in queue if not name.endswith((".zip", ".whl"))}

    return contents


@pytest.fixture(scope="session")
def shell():
    """Runs a command as a user would, with nothing of the test run's make or Python around it."""

    def run(*command, cwd=None, status=0, **variables):
        ours = ("MAKE", "MFLAGS", "PYTHON", "PYTEST", "VIRTUAL_ENV", "LAB", "SUBMISSION")
        env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env={**env, "PIP_COMPILE": "0", **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    return run


@pytest.fixture(scope="session")
def repository(tmp_path_factory, shell):
    """The project as it lies now, committed in a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("grader", "specs", "reference", "submissions"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "Makefile", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        shell(*git, *words, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory, shell):
    folder = tmp_path_factory.mktemp("dist")
    shell(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, repository)
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="session")
def telling_lines():
    """Lines that only the bundled labs' solutions and seeded faults have, if they leak."""
    given = b"".join(path.read_bytes() for path in ROOT.glob("specs/*/starter/*"))
    sources = [path for path in (ROOT / "reference").rglob("*") if path.is_file()]
    lines = {line.strip() for path in sources for line in path.read_bytes().splitlines()}
    lines = {line for line in lines if len(line) >= 50 and line not in given}
    assert len(lines) > 100
    return lines
