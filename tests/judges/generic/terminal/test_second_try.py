import pytest

SUM = "send: [3, 4]\nexpect: {number: 7, exit: 0}"
ADD = "a = int(input('A: ')); b = int(input('B: ')); print('Sum', a %s b)\n"
ASIDES = {
    "a name": "print('Hi', input('Vad heter du? '))\n" + ADD,
    "a pause": ADD.replace("print", "input('Press Enter to continue'); print"),
    "another round": "while True:\n " + ADD + " if input('Play again? [Y/N] ') == 'N': break",
}


@pytest.mark.parametrize("program", ASIDES.values(), ids=ASIDES)
def test_fixed_lines_get_past_a_prompt_that_is_no_part_of_the_task(expect, program):
    assert "was answered for it" in expect("pass", SUM, program % "+").notes[0]
    expect("fail", SUM, program % "*", "should be 7, but it printed", "12")


def test_a_task_that_asks_for_a_name_keeps_its_own(expect):
    check = "send: Ada\nexpect: {words: adA}"
    found = expect("fail", check, "input('Your name: '); print('Hello, you')", "should say 'adA'")
    assert not found.notes


def test_a_judge_that_answers_the_offer_itself_is_left_alone(expect, tmp_path):
    (tmp_path / "judge.py").write_text(
        "from labgrader.api import Review, judge\n"
        "@judge\n"
        "def offers(trial):\n"
        "    if 'again' in trial.start().send('3').text and trial.program.session.status.waiting:\n"
        "        raise Review('It offers more.', cause='offers')\n"
    )
    expect("review", "expect: offers", "input(); input('Play again? (y/n) ')")
