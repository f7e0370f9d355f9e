from labgrader.api import Question, Search

LAB = {"lab.yaml": "tasks: {t: {language: python, source: main.py, checks: {b: {expect: builds}}}}"}
QUESTIONS = [Question("width", "7", "wide"), Question("height", "3", "high|tall")]


def shows_difference(route, session):
    return "= 4" in session.last.text


def test_questions_are_found_in_any_order_among_the_programs_own(runner_for):
    program = """
        input("Who are you? ")
        while input("1) Help\\n2) Start\\n3) Quit\\n> ") != "2": pass
        h = int(input("How tall? "))
        input("Press Enter to continue")
        print("=", int(input("Och bredden? ")) - h)
    """
    search = Search(runner_for(LAB, program).program.start, QUESTIONS)
    route, _ = search.first(shows_difference)
    assert route.lines({"width": 9}) == ["Robin", "2", "3", "", "9"]
    assert search.tried <= 8


def test_without_words_behaviour_decides(runner_for):
    program = "h = int(input()); print('=', int(input()) - h)"
    route, _ = Search(runner_for(LAB, program).program.start, QUESTIONS).first(shows_difference)
    assert route.questions == ["height", "width"]


def test_a_search_ends_and_says_how_far_it_got(runner_for):
    program = "while input('Password: ') != 'sesame': pass"
    search = Search(runner_for(LAB, program).program.start, QUESTIONS, runs=10)
    assert search.first(shows_difference) is None
    assert "10 ways" in search.review("an answer").summary
