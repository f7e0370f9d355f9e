from labgrader.api import Fail, Trial, judge, numbers_in


def total_of(program, term):
    session = program.start()
    replies = [session.send(str(line)) for line in (term, term, 0)]
    return numbers_in(replies[-1].text)


@judge
def doubles(trial: Trial, term: int) -> None:
    wanted = trial.ask_model("total", lambda model: total_of(model, term))
    if wanted[-1] not in total_of(trial.program, term):
        raise Fail(f"{term} and {term} do not give {wanted[-1]:g}.", cause="wrong total")
