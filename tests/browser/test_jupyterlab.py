"""JupyterLab itself, on a student's copy, served on this machine's loopback address."""

import json
import os
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from mfcourse.cli import main
from mfcourse.material import ROOT
from mfcourse.notebook_files import read

expect.set_options(timeout=60_000)

LESSON = "notebooks/03-als.ipynb"
# Draw every cell, on screen or not, and ask nothing of the internet.
SETTINGS = '{"windowingMode": "none"}'
OPTIONS = [
    *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"),
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=",
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("jupyter")
    main(["init", str(home / "course")])
    settings = home / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text(SETTINGS, encoding="utf-8")
    places = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    start = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with subprocess.Popen(start, cwd=home / "course", env=os.environ | places) as server:
        while not list(home.glob("jpserver-*-open.html")):
            assert server.poll() is None, "JupyterLab did not start"
            time.sleep(0.2)
        info = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
        yield lambda path: f"{info['url']}{path}?token={info['token']}"
        server.terminate()


def command(page, name):
    page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => null)")


def open_and_run(page, address, lesson):
    page.set_default_timeout(120_000)
    page.goto(address(f"lab/tree/{lesson}") + "&reset")
    page.get_by_text("| Idle").wait_for()
    command(page, "notebook:clear-all-cell-outputs")
    command(page, "notebook:run-all-cells")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def save_and_reopen_on_a_new_kernel(page, address, lesson):
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    page.goto(address(f"lab/tree/{lesson}") + "&reset")
    page.get_by_text("| Idle").wait_for()


def test_the_start_page_leads_to_a_lesson_whose_answers_wait_to_be_run(page, address):
    page.goto(address("lab/tree/start.ipynb") + "&reset")
    page.get_by_role("link", name="Lesson 2:").click(timeout=120_000)
    folded = page.locator(".jp-OutputPlaceholder")
    expect(folded.first).to_be_attached(timeout=120_000)
    page.get_by_text("| Idle").wait_for()
    command(page, "notebook:run-all-cells")
    expect(folded).to_have_count(0)


def test_a_students_ratings_survive_a_new_kernel(page, address):
    lesson = "notebooks/09-real-ratings.ipynb"
    open_and_run(page, address, lesson)
    search = page.get_by_placeholder("Type a title")
    search.fill("spirited away")
    search.press("Enter")
    expect(page.locator(".widget-dropdown select").first).to_contain_text("Spirited Away")
    page.get_by_role("button", name="Rate", exact=True).click()
    expect(page.locator(".widget-html-content", has_text="Spirited Away")).to_be_visible()
    save_and_reopen_on_a_new_kernel(page, address, lesson)
    assert "model not found" not in page.content()
    command(page, "notebook:run-all-cells")
    expect(page.locator(".widget-html-content", has_text="Spirited Away")).to_be_visible()


def test_a_slider_redraws_its_figure_which_is_still_there_the_next_day(page, address):
    open_and_run(page, address, LESSON)
    demo = page.locator(".jp-OutputArea-output", has=page.locator(".widget-slider")).first
    figure = demo.locator("img")
    before = figure.screenshot()
    address_before = figure.get_attribute("src")
    demo.locator(".noUi-handle").first.press("ArrowRight")
    expect(figure).not_to_have_attribute("src", address_before, timeout=60_000)
    assert figure.screenshot() != before

    save_and_reopen_on_a_new_kernel(page, address, LESSON)
    saved = page.locator(".jp-OutputArea", has_text="Run the cells above").first
    expect(saved.locator("img")).to_be_visible()
    assert page.locator(".jupyter-widgets").count() == 0


def test_rise_cuts_slides_from_the_same_metadata(page, address):
    page.goto(address(f"rise/{LESSON}"))
    cells = read(ROOT / LESSON)["cells"]
    n_slides = sum(c["metadata"].get("slideshow") == {"slide_type": "slide"} for c in cells)
    expect(page.locator(".reveal .slides > section")).to_have_count(n_slides, timeout=120_000)
