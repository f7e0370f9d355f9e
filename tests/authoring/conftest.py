import textwrap

import pytest
from click.testing import CliRunner

from labgrader.cli import main
from labgrader.grading.lab import load_lab
from tests.checking import check_one


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def labgrader():
    def run(*words, typed=None, status=0):
        result = CliRunner().invoke(main, words, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def write(tmp_path):
    def files(contents):
        for name, text in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")

    return files


@pytest.fixture
def checked(tmp_path):
    """The checks of a submission, by their own names."""

    def checks(lab, submission, **options):
        result = check_one(load_lab(tmp_path / lab), tmp_path / submission, **options).result
        return {check.id.partition("/")[2]: check for check in result.checks}

    return checks
