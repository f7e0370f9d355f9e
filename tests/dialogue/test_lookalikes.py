"""Right programs pass every check whatever their habits, and a fault fails its own check alone."""

from pathlib import Path

import pytest

from labgrader.dialogue import chance
from tests.dialogue import manual_labs, other_labs
from tests.dialogue.lookalikes import LABS, program

EXAMPLES = Path(__file__).parents[2] / "examples"
QUICK = [
    ("nim", "status:marks opening:menu pause:enter tells:in-words closing:again-unknown", None),
    ("nim", "status:plural echo:between opening:two-questions closing:restarts", None),
    ("nim", "status:status-line prompt:range tells:one-line", "takes-too-many"),
    ("nim", "status:colour refusal:echoes", "lets-pass"),
    ("nim", "status:swedish", "starts-with-ten"),
    ("nim", "closing:again", "swaps-winners"),
    ("nim", "", "same-seed"),
    ("bank", "menu:unknown-words money:kronor after_refusal:second-prompt quit:confirms", None),
    ("bank", "menu:letters after_refusal:asks-again after:more", "keeps-one"),
    ("bank", "menu:words status:line receipt:echoes", "takes-zero"),
    ("guessing", "prompt:again hints:about-the-guess closing:again-menu", None),
    ("guessing", "hints:unlisted", "compares-text"),
    ("vending", "menu:codes", "wants-more"),
    ("blackjack", "shows:hand dealt:each", "tie-wins"),
    ("laps", "menu:signs mean:comma", "undoes-the-first"),
    ("laps", "menu:in-prose prompt:bare", "refuses-the-longest"),
    ("lockers", "listing:two-lists entry:early-refusal", "clears-the-last"),
    ("piles", "shows:drawn", "counts-refusals"),
    ("duel", "status:gauges tells:minus menu:enter", "heals-past-the-top"),
    ("cellar", "menu:on-demand", "counts-from-one"),
    ("drill", "asks:numbered", "score-restarts"),
]
EACH = [
    pytest.param(lab, habits, fault, marks=pytest.mark.long)
    for lab, (_, _, known, faults) in LABS.items()
    for habits, fault in (
        *((f"{place}:{habit}", None) for place in known for habit in known[place]),
        *(("", fault) for fault in faults),
    )
]


@pytest.mark.parametrize(("lab", "habits", "fault"), [*QUICK, *EACH])
def test_verdicts(runner_for, monkeypatch, lab, habits, fault):
    monkeypatch.setattr(chance, "_A_NEW_SECOND", 0)
    source, check = program(lab, habits, fault)
    files = (manual_labs.FILES | other_labs.FILES).get(lab, EXAMPLES / lab)
    runner = runner_for(files, source)
    needless = {"random"} if (lab, check) == ("guessing", "hints") else set()
    found = {name: runner.run(name) for name in runner.checks if name not in needless}
    excused = ("pass", "skipped") if check else ("pass",)
    if fault == "subtracts-one":  # with the heap miscounted, nobody can tell what is legal
        excused += ("review",)
    verdicts = {name: o.verdict.value for name, o in found.items() if o.verdict not in excused}
    assert verdicts == ({check: "fail"} if check else {}), [o.summary for o in found.values()]
