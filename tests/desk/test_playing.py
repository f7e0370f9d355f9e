from labgrader.gradebook.worklist import key_of
from labgrader.sandbox import Isolation

from ..gradebook.made_up import graded, run
from .made import unclear


def play(visitor, **fields):
    return visitor.post(f"play-{key_of('a')}", json=fields).json


def test_further_calls_on_a_compiled_program(tmp_path, visit):
    for folder in "lab", "class/a":
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "lab/lab.yaml").write_text(
        "tasks: {t: {language: c, source: t.c, checks: "
        "{c: {call: twice(2), expect: {returns: 5}}}}}"
    )
    (tmp_path / "class/a/t.c").write_text("int twice(int n) { return 2 * n; }\n")
    run("grade", tmp_path / "lab", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1)
    kim = visit(tmp_path / "out")
    started = play(kim, do="retype", check="t/c")["run"]
    assert "does not compile" in play(kim, do="send", run=started, line="twice(")["error"]
    assert "<samp>84</samp>" in play(kim, do="send", run=started, line="twice(42)")["html"]
    play(kim, do="stop", run=started)
    assert "has ended" in play(kim, do="send", run=started, line="1")["error"]


def test_what_keeps_a_program_from_being_played_is_said(tmp_path, visit, monkeypatch):
    graded(tmp_path, unclear("a"))
    kim, start = visit(tmp_path), {"do": "start", "check": "game/rules"}
    assert "serve --lab" in play(kim, **start)["error"]
    monkeypatch.setattr("labgrader.desk.playing.best_isolation", lambda: Isolation.NONE)
    assert "No sandbox works here" in play(kim, **start)["error"]
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        assert "WSL" in play(kim, **start)["error"]
