"""The judge of the build itself."""

from labgrader.api import Fail, Trial, judge


@judge
def builds(trial: Trial) -> None:
    """The source is found, and compiles or loads."""
    if flaw := trial.program.flaw:
        raise Fail(flaw.summary, cause=flaw.cause, evidence=flaw.evidence)
