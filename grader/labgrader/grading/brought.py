"""Judging a scenario that has a `suite` or `cases`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

from labgrader.grading.lab import Lab
from labgrader.trials.trial import Trial


def judge_brought(
    trial: Trial, lab: Lab, partial: bool, model_key: Callable[[], str | None]
) -> None:
    """Report each test or case, then run the scenario's other judges.

    Beside `cases`, a judge of the lab's own is run for each case, in place of the comparison.
    `model_key` gives None if the task has no model solution.
    """
    # Most labs have neither, and need not wait for the frameworks' modules.
    from labgrader.suites.cases import try_cases
    from labgrader.suites.judging import try_suites

    def run(judges: Mapping[str, Any]) -> None:
        for name, settings in judges.items():
            lab.judges[name](trial, settings)

    expect = trial.scenario.expect
    own = {name: each for name, each in expect.items() if not lab.registry.is_generic(name)}
    if trial.scenario.cases:
        own_judges = functools.partial(run, own) if own else None
        try_cases(trial, own_judges, lambda: model_key() is not None, partial)
        expect = {name: each for name, each in expect.items() if name not in own}
    else:
        try_suites(trial, model_key)
    run(expect)
