"""What nbval cannot see: that a saved notebook is whole, in order and fit to read on the web."""

import os
import re

import pytest

from mfcourse.material import ROOT, notebooks_in
from mfcourse.publishing.notebook_files import read, source

LESSONS = notebooks_in("notebooks")
SOURCES = LESSONS + notebooks_in("solutions")

# Jupyter adds widget state and run counts to a student's copy, which is no fault of theirs.
only_in_ci = pytest.mark.skipif(not os.environ.get("CI"), reason="for authors: set CI=true")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(ROOT).as_posix())


@each(SOURCES)
def test_it_was_run_from_top_to_bottom(path):
    cells = [cell for cell in read(path)["cells"] if cell["cell_type"] == "code" and source(cell)]
    counts = [cell["execution_count"] for cell in cells]
    assert counts == list(range(1, len(cells) + 1)), f"run: mfcourse refresh {path}"


@each(SOURCES)
def test_it_is_light_and_shows_no_path_or_warning(path):
    text = path.read_text(encoding="utf-8")
    assert len(text) < 550_000
    assert not re.search(
        r'"stderr"|/(tmp|home|Users)/\w+/|site-packages|sys\.path|nbval-skip', text
    )


@only_in_ci
@each(SOURCES)
def test_it_holds_no_widget_state(path):
    assert "vnd.jupyter.widget" not in path.read_text(encoding="utf-8"), (
        f"run: mfcourse refresh {path}"
    )


@each(LESSONS)
def test_a_lesson_has_figures_with_alt_text(path):
    outputs = [output for cell in read(path)["cells"] for output in cell.get("outputs", [])]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert figures
    assert all(len(figure["metadata"]["image/png"]["alt"]) > 20 for figure in figures)


@each([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *SOURCES, *notebooks_in("notebooks", "vi")])
def test_every_link_leads_somewhere(path):
    text = path.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+|[\w./-]+/)(?:#[\w-]*)?\)", text):
        assert (path.parent / target).exists(), target
