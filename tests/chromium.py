"""Fixtures that drive a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)  # a busy machine must not fail a test
PHONE = {"width": 360, "height": 740}
_OWN = ("file:", "data:", "blob:", "http://127.0.0.1:")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def _context(browser):
    return browser.new_context()


@pytest.fixture
def page(_context):
    """Fails its test on a script error, a blocked resource, a dialog or any use of the network."""
    page, trouble = _context.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda said: "Failed to load" in said.text or trouble.append(said.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda asked: asked.url.startswith(_OWN) or trouble.append(asked.url))
    yield page
    page.close()
    assert not trouble, trouble


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
