"""A real Chromium, and the slides and site in both editions."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from mfcourse.cli import main
from mfcourse.language import _, speaking
from mfcourse.publishing.editions import folder_of

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def said_in(lang, english):
    with speaking(lang):
        return _(english)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(20_000)
        yield context.new_page()


@pytest.fixture
def offline_page(page):
    """Fails the test if a page asks the network for anything, lacks a file or throws."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(("file:", "data:")), refuse)
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error.message))
    yield page
    assert faults == []


@pytest.fixture(scope="session", params=["en", "vi"])
def lang(request):
    return request.param


def published(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp(command) / "Bài tập lớn"
    main([command, "--out", str(folder)])
    return folder


@pytest.fixture(scope="session")
def all_slides(tmp_path_factory):
    return published("slides", tmp_path_factory)


@pytest.fixture(scope="session")
def whole_site(tmp_path_factory):
    return published("site", tmp_path_factory)


@pytest.fixture
def slides(all_slides, lang):
    return folder_of(lang, all_slides)


@pytest.fixture
def site(whole_site, lang):
    return folder_of(lang, whole_site)
