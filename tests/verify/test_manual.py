import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from labgrader.cli import main

MANUAL = (Path(__file__).parents[2] / "docs/verify.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^```yaml\n# (\S+)\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL))
COMMANDS = re.search(r"^```sh\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)[1].splitlines()


def run(command, status=0):
    result = CliRunner().invoke(main, shlex.split(command)[1:], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.long
def test_the_manuals_commands_and_files_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(COMMANDS[0])
    survivors = "adding/reference/survivors.yaml"
    Path(survivors).write_text(FILES[survivors])
    shown = "".join(map(run, COMMANDS[1:]))
    assert "Rewordings: 5 of 5" in shown and "Cheats: 4 of 4" in shown and "equivalent: 2" in shown
    for name, text in FILES.items():
        Path(name).write_text(text)
    shown = run(COMMANDS[1], status=1)  # the one fault that is shown leaves checks without any
    assert "ok      Samples: 2 of 2" in shown and "ok      Seeded faults: 1 of 1" in shown
