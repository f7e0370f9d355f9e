from pathlib import Path

import pytest
from click.testing import CliRunner

from labgrader.cli import main

EXAMPLES = sorted(path.parent for path in Path(__file__).parents[1].glob("examples/*/lab.yaml"))


@pytest.mark.long
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_passes_verify(example):
    result = CliRunner().invoke(main, ["verify", str(example)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
