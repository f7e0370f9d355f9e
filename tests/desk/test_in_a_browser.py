"""An assistant's afternoon, by keyboard."""

import errno
import os

import pytest
from playwright.sync_api import expect

from labgrader.gradebook import ClassFolder
from labgrader.gradebook.publishing import similar_pairs
from labgrader.gradebook.worklist import key_of
from labgrader.results import Lateness

from ..chromium import PHONE, fits_its_width
from ..gradebook.made_up import NASTY, graded, result, run
from ..gradebook.test_similarity import program
from .made import by_hand, unclear


def press(page, keys):
    """Type, and wait until the desk takes keys again."""
    page.keyboard.type(keys)
    page.wait_for_selector("body:not([aria-busy=true])")


def shows(page, name):
    expect(page.locator("h1")).to_have_text(name)
    page.wait_for_load_state()


def scores(path, names):
    return [ClassFolder(path).result(name).score for name in names]


def test_verdicts_levels_and_undo(page, serve, tmp_path):
    vague = unclear("d", "vague"), unclear("g", "vague")
    graded(tmp_path, *map(unclear, "abc"), *vague, by_hand("e"), by_hand("f"))
    page.goto(serve(tmp_path))
    page.keyboard.press("n")
    shows(page, "a")
    press(page, "f")
    shows(page, "b")
    press(page, "ap")
    shows(page, "d")
    press(page, "as2,5\nNearly\n")
    shows(page, "e")
    press(page, "3")
    press(page, "z")
    shows(page, "e")
    page.keyboard.down("1")
    shows(page, "f")
    page.keyboard.down("1")  # held down
    page.keyboard.up("1")
    expect(page.locator("#progress b")).to_have_text("1")
    press(page, "0")
    expect(page.locator("#work")).to_contain_text("Nothing is left")
    assert scores(tmp_path, "abcdefg") == [6, 10, 10, 8.5, 11, 10, 8.5]
    assert ClassFolder(tmp_path).result("d").checks[1].override.why == "Nearly"


def test_a_comment_stands_at_its_line_and_is_offered_again(page, serve, tmp_path):
    graded(tmp_path, by_hand("a"), by_hand(f"b{NASTY}", code=f"// {NASTY}\n"))
    page.goto(serve(tmp_path) + "next")
    press(page, f"jc{NASTY}\n")
    expect(page.locator("#f0-2 + .comment p")).to_have_text(NASTY)
    press(page, "n")
    shows(page, f"b{NASTY}")
    page.keyboard.type("Conerror")
    page.keyboard.press("ArrowDown")
    press(page, "\n\n")
    expect(page.locator("#comments .comment p")).to_have_text(NASTY)
    assert page.locator("img").count() == 0
    page.click("#comments .comment button")
    expect(page.locator(".comment")).to_have_count(0)
    page.go_back()
    shows(page, "a")
    page.set_viewport_size(PHONE)
    assert fits_its_width(page)
    expect(page.get_by_role("button", name="Repetitive")).to_be_in_viewport()


def test_what_was_typed_outlives_a_full_disk_and_a_reload(page, serve, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    graded(tmp_path, unclear("typed"))
    page.goto(serve(tmp_path) + "next")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        press(page, "wA reason\njjcLong thought\n")
        expect(page.locator("#comment .problem")).to_contain_text("No space left")
    page.reload()
    expect(page.locator("#verdict [name=why]")).to_have_value("A reason")
    page.locator("#f0-3 + #comment textarea").press("Enter")
    expect(page.locator("#f0-3 + .comment")).to_contain_text("Long thought")
    expect(page.locator("#verdict [name=why]")).to_have_value("A reason")


def test_a_colleague_who_comes_first(page, serve, tmp_path):
    graded(tmp_path, unclear("a"), unclear("b"))
    page.clock.install()
    page.goto(serve(tmp_path) + "next")
    run("override", tmp_path, "a", "game/rules", "fail", "--why", "Loops", "--who", "Lee")
    page.clock.fast_forward(3000)
    expect(page.locator("#news")).to_contain_text("Lee has just decided")
    press(page, "p")
    assert scores(tmp_path, "a") == [6]
    page.get_by_role("button", name="Save mine anyway").click()
    shows(page, "b")
    assert scores(tmp_path, "a") == [10]


def test_taking_a_section_hiding_names_and_exporting(page, serve, tmp_path):
    graded(tmp_path, unclear("first", section="A"), unclear("second", section="B"))
    page.goto(serve(tmp_path))
    page.click("[data-part=section][data-name=B]")
    expect(page.locator(".start")).to_contain_text("1 case left in your share")
    with page.expect_navigation():
        page.check("[name=hide_names]")
    page.click("#next")
    expect(page.locator("h1")).to_contain_text(key_of("second")[:4])
    press(page, "p")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert "Student second" in download.value.path().read_text()
    expect(page.locator(".report")).to_contain_text("pending")


@pytest.fixture
def doubling(tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/lab.yaml").write_text(
        "tasks: {t: {language: python, source: t.py, checks: {"
        "talks: {send: 2, expect: {number: 5}}, calls: {call: twice(2), expect: {returns: 5}}}}}"
    )
    (tmp_path / "class/a").mkdir(parents=True)
    (tmp_path / "class/a/t.py").write_text(
        "import os\ndef twice(n): return 2 * n\n"
        "if __name__ == '__main__':\n"
        "    while (line := input('? ')).isdigit(): print(twice(int(line)))\n"
        "    print('<img src=x>', os.path.exists(line))\n"
    )
    run("grade", tmp_path / "lab", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1)
    return tmp_path / "out"


def test_playing_the_program_in_the_sandbox(page, serve, doubling):
    page.goto(f"{serve(doubling)}hand-in-{key_of('a')}")
    screen = page.locator("#play .transcript")
    page.keyboard.type(f"r21\n{doubling}/class.json\n")
    expect(screen).to_contain_text("<img src=x> False", timeout=60_000)
    expect(screen).to_contain_text("42")
    page.keyboard.type("pf")  # typed after its end, and no verdict
    page.keyboard.press("Escape")
    press(page, "l")
    expect(page.locator("#case h2")).to_contain_text("t/calls")
    page.keyboard.type("rtwice(50)\n")
    expect(screen).to_contain_text("100", timeout=60_000)
    assert not ClassFolder(doubling).history("a")


@pytest.mark.long
def test_a_similar_pair_is_read_and_dismissed(page, serve, tmp_path):
    graded(tmp_path, *(result(name, code=program(1)) for name in "ab"), similarity=True)
    address = serve(tmp_path)
    page.goto(address)
    page.click("#similar .pair")
    shows(page, "Similar code in game")
    page.keyboard.press("u")
    shows(page, "Lab 1")
    page.fill("#similar [name=why]", "They are partners")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("dismissed")
    assert similar_pairs(ClassFolder(tmp_path)) == []


def test_an_extension_by_keyboard(page, serve, tmp_path):
    graded(tmp_path, unclear("a", late=Lateness(seconds=90_000, penalty=0.5)))
    page.goto(serve(tmp_path) + "next")
    page.keyboard.type("e2 days")
    page.keyboard.press("Tab")
    press(page, "Ill\n")
    expect(page.locator(".score b")).to_have_text("6 / 10")
    press(page, "z")
    expect(page.locator(".score b")).to_have_text("3 / 10")
