"""The report, in a real browser."""

import shlex
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from labgrader.reports import html
from labgrader.reports.overview import Overview, Row
from labgrader.results import Evidence, Figure, Location, Student, Turn

from ..gradebook.made_up import NASTY, check, failing, graded, grades, result, run

EVIDENCE = Evidence(
    files={"words.txt": NASTY},
    turns=[Turn(printed="Word? "), Turn(sent=" cat\u00a0", printed=NASTY + "x" * 100_000)],
    location=Location(path="game.cpp", line=3, text=NASTY),
    figure=Figure(rows=["ab", "<d"], marks=[(1, 0)], caption=NASTY),
    detail=NASTY,
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a blocked resource, a dialog or any use of the network."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda asked: asked.url.startswith("file:") or trouble.append(asked.url))
    yield page
    page.close()
    assert not trouble


@pytest.fixture
def folder(tmp_path, page):
    wrong = check(
        "game/rules", "fail", summary=NASTY, cause=NASTY, notes=[NASTY], evidence=EVIDENCE
    )
    graded(
        tmp_path / "it's out",
        result("-" + NASTY, wrong, code=f"\n/* two\nlines */ return 1; // {NASTY}\n"),
        result("group-10", students=[Student(name="Student Å")]),
        failing("group-9", "unclear", verdict="review"),
        missing=[Student(name=NASTY)],
    )
    page.goto((tmp_path / "it's out/report.html").as_uri())
    return tmp_path / "it's out"


def names(page):
    return page.locator("#matrix tbody th a").all_text_contents()


def test_the_queue_comes_first_and_leads_to_its_check(page, folder):
    expect(page.locator("h2").first).to_have_text("Needs a person 1")
    page.click("#queue summary")
    page.click("#queue .names a")
    expect(page.locator("summary:focus")).to_contain_text("game/rules")


def test_sorting_searching_and_filtering(page, folder):
    assert names(page) == ["-" + NASTY, "group-9", "group-10"]
    page.get_by_role("button", name="Grade").dblclick()
    assert names(page)[0] == "group-10"
    page.get_by_role("button", name="game/rules").click()
    assert names(page) == ["-" + NASTY, "group-9", "group-10"]
    page.fill("#search", "student a")
    assert names(page) == ["group-10"]
    page.fill("#search", "")
    page.select_option("#show", "open")
    assert names(page) == ["group-9"]
    assert page.locator(".histogram b").all_text_contents()[6:] == ["2", "", "", "", "1"]


def test_by_keyboard_alone(page, folder):
    page.keyboard.type("/group\nj")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("group-10")
    expect(page.locator("summary:focus")).to_contain_text("game/build")
    page.keyboard.press("j")
    expect(page.locator("summary:focus")).to_contain_text("game/rules")
    page.keyboard.press("u")
    expect(page.locator("#search")).to_have_value("group")


def test_dark_mode_follows_the_system_and_the_key(page, folder):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 19, 24)")
    page.keyboard.press("t")
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 249)")


def test_students_text_stays_text_and_the_evidence_is_drawn(page, folder):
    assert page.locator("img").count() == 0
    page.click("#matrix tbody th a")
    expect(page.locator("h1")).to_have_text("-" + NASTY)
    expect(page.locator(".code .marked")).to_have_text(f"lines */ return 1; // {NASTY}")
    assert page.locator("img").count() == 0
    assert page.locator(".code .k").all_text_contents() == ["return"]
    typed = page.locator(".transcript kbd")
    assert typed.text_content() == " cat\u00a0"
    assert typed.locator(".space").count() == 1
    assert "no-break space" in typed.locator(".odd").get_attribute("data-name")
    assert "characters cut" in page.text_content(".transcript")
    assert page.locator(".grid text").all_text_contents() == list("ab<d")
    assert [page.get_attribute(".grid .wrong", axis) for axis in "xy"] == ["0", "1"]


def test_the_commands_on_a_page_work(page, folder):
    page.click("#matrix tbody th a")
    page.wait_for_selector("#checks")
    replay, passing = page.locator(".check.fail .command code").all_text_contents()
    assert (folder / shlex.split(replay)[2]).is_file()
    run(*[word or "Fine" for word in shlex.split(passing)[1:]])
    assert grades(folder)["'-" + NASTY] == "10"
    page.reload()
    expect(page.locator(".callout.decided")).to_contain_text("Fine")


def test_two_thousand_submissions(page, tmp_path):
    checks = [check(f"game/c{n}", "fail" if n % 5 else "pass") for n in range(23)]
    rows = tuple(Row.of(result(f"s{n}", *checks)) for n in range(2000))
    text = html.class_page(Overview("Lab", rows), {row.name: row.name for row in rows}, None)
    assert len(text) < 1_000_000
    (tmp_path / "report.html").write_text(text, encoding="utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    assert len(names(page)) == 200
    page.click("#rest")
    assert len(names(page)) == 400
    page.fill("#search", "s1999")
    assert names(page) == ["s1999"]
