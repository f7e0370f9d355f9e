import pytest

JUDGED = ["shortest", "order", "speed"]


@pytest.mark.parametrize(
    ("quirks", "expected"),
    [
        ("steps upper loops", "pass pass pass"),
        ("arrows same-line two-lines", "pass pass pass"),
        ("pairs debugs asks-file", "pass pass pass"),
        ("forward arrows", "pass fail pass"),
        ("drops-goal", "fail pass pass"),  # the heading ends in the missing word
        ("drops-goal same-line", "fail pass pass"),
        ("no-neighbours", "fail pass pass"),  # the heading looks like a chain of two
        ("skips-first", "fail skipped pass"),
        pytest.param("spins", "fail skipped skipped", marks=pytest.mark.long),
    ],
)
def test_the_chain_is_found_in_any_layout(with_quirks, quirks, expected):
    checks = with_quirks("wordchain", quirks, only=JUDGED)
    assert " ".join(checks[name].verdict.value for name in JUDGED) == expected


def test_copying_the_dictionary_fails_speed(with_quirks):
    speed = with_quirks("wordchain", "copies", only=["speed"])["speed"]
    assert (speed.verdict.value, speed.cause) == (
        "fail",
        "scans or copies the dictionary at each step",
    )
    assert speed.evidence.location.text.startswith("vector<string> search(")
    assert speed.evidence.compared.turns


@pytest.mark.parametrize(("quirks", "verdict"), [("", "pass"), ("copies", "fail")])
def test_a_search_that_works_only_unoptimised_is_timed_so(with_quirks, quirks, verdict):
    speed = with_quirks("wordchain", f"needs-O0 {quirks}", only=["speed"])["speed"]
    assert speed.verdict.value == verdict


@pytest.mark.long
def test_slowness_for_another_reason_is_only_noted(with_quirks):
    checks = with_quirks("wordchain", "revisits", only=["shortest", "speed"])
    assert [check.verdict.value for check in checks.values()] == ["pass", "pass"]
    assert checks["shortest"].notes
