"""The one place where wording is compared, as advice."""

from __future__ import annotations

from labgrader.api import Fail, Spec, Trial, judge

from ..source import leads_to
from ..wordlists import Words, padded
from .asking import SMALL_SECONDS, ask, habits_of
from .shortest import typed_pair


class SampleWording(Spec):
    among: Words
    phrases: dict[str, str]
    """What must be printed, by what to call it. Spacing is free."""


@judge
@leads_to()
def sample_wording(trial: Trial, sample: SampleWording) -> None:
    """The phrases of the handout's sample run are printed."""
    answer = ask(trial, habits_of(trial), typed_pair(trial), padded(sample.among), SMALL_SECONDS)
    printed = "".join((answer.session.opening.text + answer.text).split())
    absent = {
        name: phrase
        for name, phrase in sample.phrases.items()
        if "".join(phrase.split()) not in printed
    }
    if absent:
        sample_text = "\n".join(f"The sample's {name}: {text}" for name, text in absent.items())
        names = " and ".join(", ".join(absent).rsplit(", ", 1))
        raise Fail(
            f"It differs from the handout's sample in its {names}.",
            cause=f"another {', '.join(absent)}",
            evidence=answer.session.evidence().model_copy(update={"detail": sample_text}),
        )
