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
from mfcourse.publishing.notebook_files import read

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
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with subprocess.Popen(command, cwd=home / "course", env=os.environ | places) as server:
        while not list(home.glob("jpserver-*-open.html")):
            assert server.poll() is None, "JupyterLab did not start"
            time.sleep(0.2)
        info = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
        yield lambda path: f"{info['url']}{path}?token={info['token']}"
        server.terminate()


def test_a_lesson_runs_and_a_slider_redraws_its_figure(page, address):
    page.set_default_timeout(120_000)
    page.goto(address(f"lab/tree/{LESSON}"))
    page.get_by_text("| Idle").wait_for()
    for command in ("clear-all-cell-outputs", "run-all-cells"):
        page.evaluate(f"jupyterapp.commands.execute('notebook:{command}')")
    n_cells = sum(cell["cell_type"] == "code" for cell in read(ROOT / LESSON)["cells"])
    last_prompt = page.locator(".jp-CodeCell .jp-InputPrompt").last
    expect(last_prompt).to_have_text(f"[{n_cells}]:", timeout=120_000)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    demo = page.locator(".jp-OutputArea-output", has=page.locator(".widget-slider")).first
    figure = demo.locator("img")
    before = figure.screenshot()
    address_before = figure.get_attribute("src")
    demo.locator(".noUi-handle").first.press("ArrowRight")
    expect(figure).not_to_have_attribute("src", address_before, timeout=60_000)
    assert figure.screenshot() != before


def test_rise_cuts_slides_from_the_same_metadata(page, address):
    page.goto(address(f"rise/{LESSON}"))
    cells = read(ROOT / LESSON)["cells"]
    n_slides = sum(c["metadata"].get("slideshow") == {"slide_type": "slide"} for c in cells)
    expect(page.locator(".reveal .slides > section")).to_have_count(n_slides, timeout=120_000)
