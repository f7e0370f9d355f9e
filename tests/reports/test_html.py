"""The report, in a real browser."""

import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from labgrader.reports import html
from labgrader.reports.feedback import feedback_page
from labgrader.reports.overview import Overview, Row
from labgrader.results import Evidence, Figure, Location, Part, Student, Turn

from ..chromium import PHONE, fits_its_width
from ..gradebook.made_up import NASTY, check, failing, graded, grades, result, run

EVIDENCE = Evidence(
    files={"words.txt": NASTY},
    turns=[Turn(printed="Word? "), Turn(sent=" cat\u00a0", printed=NASTY + "x" * 100_000)],
    location=Location(path="game.cpp", line=3, text=NASTY),
    figure=Figure(rows=["ab", "<d"], marks=[(1, 0)], caption=NASTY),
    detail=NASTY,
)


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


def test_the_commands_on_a_copied_page_act_on_the_copy(page, folder):
    original, folder = folder, shutil.copytree(folder, folder.with_name("å copy's"))
    page.goto((folder / "report.html").as_uri())
    page.click("#matrix tbody th a")
    page.wait_for_selector("#checks")
    replay, passing = page.locator(".check.fail .command code").all_text_contents()
    assert Path(shlex.split(replay)[2]).relative_to(folder).parts[0] == "results"
    assert Path(shlex.split(replay)[2]).is_file()
    run(*[word or "Fine" for word in shlex.split(passing)[1:]])
    assert [grades(each)["'-" + NASTY] for each in (original, folder)] == ["6", "10"]
    page.reload()
    expect(page.locator(".callout.decided")).to_contain_text("Fine")


@pytest.mark.long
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
    page.reload()
    assert len(names(page)) == 400
    page.fill("#search", "s1999")
    assert names(page) == ["s1999"]


@pytest.fixture(scope="module")
def sixty(tmp_path_factory):
    """A class in which game/rules fails most, though no one cause of it is the commonest."""
    path, results = tmp_path_factory.mktemp("sixty"), []
    for n in range(60):
        checks = [check(f"game/c{column}") for column in range(36)]
        if n < 30:
            checks.append(check("game/rules", "fail", cause=f"sorens slip {n % 10}"))
        if 40 <= n < 50:
            checks.append(check("game/build", "fail", cause="does not compile"))
        said = {"too low": ["Lower!" if n == 7 else "Higher!"], "too high": ["Lower!"][n == 7 :]}
        checks.append(check("game/hints", wordings=said))
        student = Student(name="Søren Åberg" if n == 55 else f"Student {n}", section="AB"[n % 2])
        results.append(result(f"s{n}", *checks, students=[student]))
    rows = tuple(map(Row.of, results))
    text = html.class_page(Overview("Lab", rows), {row.name: row.name for row in rows}, None)
    (path / "report.html").write_text(text, encoding="utf-8")
    (path / "report").mkdir()
    for each in results[41:46]:
        text = html.submission_page(each, "Lab", each.submission)
        (path / f"report/{each.submission}.html").write_text(text, encoding="utf-8")
    return (path / "report.html").as_uri()


def test_checks_are_ranked_and_lead_to_those_who_fail_them(page, sixty):
    page.goto(sixty)
    assert page.locator("#faults .tally").all_text_contents() == ["30", "10"]
    page.click("#faults a[data-check='game/build']")
    assert names(page) == [f"s{n}" for n in range(40, 50)]
    page.select_option("#section", "B")
    page.click("#matrix tbody th a")
    expect(page.locator("summary:focus")).to_contain_text("game/build")
    page.keyboard.press("n")
    expect(page.locator("h1")).to_have_text("s43")
    expect(page.locator("summary:focus")).to_contain_text("game/build")
    page.click("#previous")
    expect(page.locator("h1")).to_have_text("s41")


def test_back_and_refresh_return_to_the_same_row(page, sixty):
    page.goto(sixty)
    row = page.locator("#matrix th a[href='report/s45.html']")
    row.click()
    expect(page.locator("h1")).to_have_text("s45")
    page.go_back()
    expect(row).to_be_in_viewport()
    page.reload()
    expect(row).to_be_in_viewport()


def test_names_are_searched_apart_from_faults_and_found_in_sight(page, sixty):
    page.goto(sixty)
    for spelling in "soren", "soeren aaberg", "SØREN":
        page.fill("#search", spelling)
        assert names(page) == ["s55"]
    expect(page.locator("#matrix tbody tr")).to_be_in_viewport()
    page.fill("#search", "")
    page.fill("#fault", "slip 3")
    assert names(page) == ["s3", "s13", "s23"]


def test_a_swapped_wording_stands_out(page, sixty):
    page.goto(sixty)
    first = page.locator(".kinds .card", has=page.locator("h3", has_text="too low")).locator(
        ".cause"
    )
    expect(first.first).to_contain_text("Lower! others mean “too high”")
    assert first.first.locator("a").all_text_contents() == ["s7"]


def test_print_has_every_column_and_dark_ink(page, sixty):
    page.goto(sixty)
    page.keyboard.press("t")
    page.set_viewport_size({"width": 960, "height": 700})  # a sheet on its side, less the margins
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(26, 34, 48)")
    last = page.locator("#matrix .upright").last.bounding_box()
    assert last["x"] + last["width"] <= 960
    page.keyboard.press("t")


def test_feedback_fits_a_phone_and_keeps_the_marked_turn_unfolded(page, tmp_path):
    turns = [Turn(sent=f"in{n}", printed=f"out{n}\n" * 3 + "Next? ") for n in range(40)]
    other = Evidence(turns=turns[:2], caption="A first game")
    seen = EVIDENCE.model_copy(update={"turns": (*turns,), "marked": 20, "compared": other})
    parts = [
        Part(name="a" * 200, verdict="fail", evidence=EVIDENCE),
        Part(name="b", verdict="pass"),
    ]
    made = result("a", check("game/rules", "fail", summary=NASTY, evidence=seen, parts=parts))
    (tmp_path / "f.html").write_text(feedback_page(made, NASTY, "Lab"), encoding="utf-8")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "f.html").as_uri())
    assert fits_its_width(page) and page.locator("img").count() == 0
    expect(page.get_by_text("Fix this first")).to_be_in_viewport()
    marked = page.locator(".turn.marked:visible")
    expect(marked).to_contain_text("Next? in20")
    expect(page.get_by_text("A first game")).to_be_visible()
    assert page.locator(".turn:visible").count() < 10
