import pytest


def unusual(checks):
    return {name: c.verdict.value for name, c in checks.items() if c.verdict.value != "pass"}


@pytest.mark.parametrize(
    "quirks",
    [
        "no-prompts guesses-first words",
        "no-prompts count-first digits",
        "bare-prompts terse-end anything-is-no counts-and-lists",
        "one-char spaced upper hides confirms",
        "menu name gallows clears",
        "pauses odd-letters brackets",
        "asks-each-turn stars",
        "rules hidden-tokens words anything-is-no limit",
        "glued prompt-numbers turn-numbers e1 in-pairs",
        "taunts warns random-ties dramatic",
        "asks-quit starts-over status-one lists-families",
        "same-settings guesses-first spaced",
        "difficulty int-answers ready",
        "turn-menu spaced",
        "lists-few lingers signs tallies",
    ],
)
def test_a_right_program_passes_however_it_talks(with_quirks, quirks):
    assert unusual(with_quirks("hangman", quirks)) == {}


@pytest.mark.parametrize(
    ("quirks", "expected"),
    [
        ("hits-cost no-reveal no-letters", {"deduct": "fail", "loss": "fail", "status": "fail"}),
        ("no-prompts one-too-many no-count", {"deduct": "fail", "count": "fail"}),
        ("double-cost always-counts", {"deduct": "fail", "count": "fail"}),
        ("early-win count-off only-after-win", {"win": "fail", "count": "fail", "replay": "fail"}),
        (
            "no-counter refusals-cost",
            {"status": "fail", "repeat": "fail", "one-letter": "fail", "alphabet": "fail"},
        ),
        ("one-place", {"family": "fail", "win": "skipped"}),
        ("misses-free", {"deduct": "fail", "loss": "skipped"}),
        ("no-pattern", {"status": "fail", "family": "review"}),
        ("two-crash", {"family": "fail"}),
        (
            "never-reveals no-reveal",
            {
                "status": "fail",
                "family": "review",
                "loss": "fail",
                "win": "fail",
            },
        ),
        ("smallest forgets keeps-letters", {"family": "fail", "status": "fail", "replay": "fail"}),
    ],
)
def test_faults_that_come_together_are_judged_apart(with_quirks, quirks, expected):
    assert unusual(with_quirks("hangman", quirks)) == expected


@pytest.mark.parametrize(
    ("quirks", "check", "verdict", "said"),
    [
        ("range", "length", "fail", "Given 4"),
        ("at-least-3", "length", "fail", "after the length 2"),
        ("at-most-25", "length", "fail", "after the length 28"),
        ("digits-from-0", "family", "fail", "no word fits"),
        ("digits-from-1", "family", "fail", "no word fits"),
        ("any-family", "family", "review", "E2"),
        ("most-letters", "family", "review", "E2"),
        ("also-loses", "win", "fail", '"You lost!", as it does at a loss'),
        ("also-sorry", "win", "review", "meant for both"),
        ("accepts-zero", "guesses", "fail", "Given 0"),
        ("misses-free accepts-zero", "guesses", "fail", "Given 0"),
        ("refuses-one", "guesses", "fail", "after 1 guess"),
        ("drops-first", "count", "fail", "first word"),
        ("debug-list no-count", "count", "fail", "lists the remaining words"),
        ("swapped", "count", "review", "other way round"),
        ("leaks-size", "count", "review", "gives away"),
        ("count-stays", "replay", "fail", "still shown"),
        ("counter-off", "status", "fail", "showed 17 guesses left, not 16"),
        ("capitals", "status", "review", "could not be followed"),
        ("hearts", "status", "review", "no form that could be read"),
        ("counts-up", "status", "review", "guesses used"),
        ("last-family", "family", "fail", "you kept"),
        ("first-place", "family", "fail", "you kept"),
        ("capped", "family", "fail", "has 1,400"),
        ("prefers-miss", "family", "review", "E2"),
        ("any-word", "loss", "fail", "but only"),
        ("silent-win", "win", "fail", "no message of its own"),
        ("last-win-lost", "win", "fail", "one guess left"),
        ("forced", "replay", "fail", "without asking"),
        ("never-quits", "replay", "fail", "No answer ended"),
        ("keeps-words", "replay", "fail", "where a first game shows ----"),
        ("no-prompts keeps-letters", "replay", "fail", "left over"),
        ("sleepy", "responsive", "fail", "more than 3 s"),
    ],
)
def test_a_fault_is_named_and_shown(with_quirks, quirks, check, verdict, said):
    result = with_quirks("hangman", quirks, only=[check])[check]
    assert (result.verdict.value, said in result.summary) == (verdict, True), result.summary
    assert result.evidence.turns[result.evidence.marked]
    if check == "family":
        assert result.evidence.location.text.startswith("void choose(")


@pytest.mark.parametrize(
    ("quirks", "failing"),
    [("guess-crashes", "count"), ("never-reveals misses-free no-counter", "status")],
)
def test_the_questions_are_judged_where_no_game_can_be_played(with_quirks, quirks, failing):
    verdicts = unusual(with_quirks("hangman", f"{quirks} accepts-zero"))
    failed = {name for name in verdicts if verdicts[name] != "skipped"}
    assert failed == {"guesses", "text-for-number", failing}
    assert "review" not in verdicts.values()
    assert "length" not in verdicts


@pytest.mark.parametrize(
    ("quirks", "verdict"), [("e1", "pass"), ("stingy", "review"), ("", "fail")]
)
def test_e1_must_take_a_miss_but_is_free_when_there_is_none(with_quirks, quirks, verdict):
    assert with_quirks("hangman-e1", quirks)["last-guess"].verdict.value == verdict


def test_a_crash_at_the_start_fails_one_check_and_gives_its_line(with_quirks):
    checks = with_quirks("hangman", "crashes", make_sure=True)
    failed = [check for check in checks.values() if check.verdict.value == "fail"]
    assert [check.id for check in failed] == ["hangman/length"]
    assert "abort()" in failed[0].evidence.location.text
    assert "hangman/length" in checks["family"].summary


def test_a_path_that_exists_only_at_home_is_noted(with_quirks):
    notes = with_quirks("hangman", "", only=["build", "loss"])["build"].notes
    assert any("C:\\labs\\Dictionary.TXT" in note and "would not run" in note for note in notes)
