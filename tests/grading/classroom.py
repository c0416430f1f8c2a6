"""Making submissions to problem set 3, and reading what the grader wrote."""

import csv
import json

from mfcourse.cli import main
from mfcourse.publishing.notebook_files import read, source
from tests.problem_sets.students import solution_path

CHECKED = 17  # of set 3's 20 points, the rest being written
RIDGE_POINTS = 3  # question 3.2
RIDGE_LINE = "weighted = w[:, None] * Q_u"


def solved_cells(number=3):
    return [source(c) for c in read(solution_path(number))["cells"] if c["cell_type"] == "code"]


def notebook(name="", number="", *edits, cells=None, before=(), after=()):
    """The worked solution as Colab might save it: no ids and no metadata."""
    texts = list(cells or solved_cells())
    texts[0] = texts[0].replace('name = ""', f"name = {name!r}")
    texts[0] = texts[0].replace('number = ""', f"number = {number!r}")
    for old, new in edits:
        assert any(old in text for text in texts), old
        texts = [text.replace(old, new) for text in texts]
    texts = [*before, *texts, *after]
    return json.dumps({"cells": [{"cell_type": "code", "source": t} for t in texts]}).encode()


def in_ridge(code):
    """An edit that puts `code` at the top of the answer to 3.2."""
    return RIDGE_LINE, f"{code}\n{RIDGE_LINE}".replace("\n", "\n    ")


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def grade(submissions, out, *options):
    main(["grade", str(submissions), "--out", str(out), *map(str, options)])
    return rows(out / "gradebook.csv")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
