"""One fault costs only the question that it is in, and a faulty scratch cell costs nothing."""

import psutil
import pytest

from mfcourse.grading import supervisor
from mfcourse.publishing.exercises import make_exercise
from mfcourse.publishing.notebook_files import read, source
from tests.grading.classroom import (
    CHECKED,
    RIDGE_POINTS,
    grade,
    hand_in,
    in_ridge,
    notebook,
    solved_cells,
)
from tests.problem_sets.students import solution_path

FAULTS = {
    "endless loop": "while True:\n    try:\n        sum(range(999))\n    except:\n        pass",
    "endless printing": "while True:\n    print('x' * 999)",
    "sys.exit": "import sys\nsys.exit()",
    "os._exit": "import os\nos._exit(0)",
    "input": "input('Your name?')",
    "syntax error": "x = (",
    "memory hog": "hog = []\nwhile True:\n    hog.append(np.ones(10**6))",
}
STUBS = [
    source(c) for c in make_exercise(read(solution_path(3)))["cells"] if c["cell_type"] == "code"
]
SLEEPER = """import subprocess, sys
subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(98.7)'])"""
BY_MFCORE = "return mfcore.ridge_step(np.sqrt(w)[:, None] * Q_u, np.sqrt(w) * r_u, reg)"

HARMLESS = {f"scratch {name}": notebook(after=[code]) for name, code in FAULTS.items()} | {
    "plain": notebook(),
    "magics": notebook(before=["%pip install pandas\n!exit 1\n%matplotlib inline"]),
    "timed answer": notebook("", "", ("def weighted_ridge", "%%time\ndef weighted_ridge")),
    "fault beside the answer": notebook(
        "", "", ("def weighted_ridge", "1 / 0\ndef weighted_ridge")
    ),
    "cells reversed": notebook(cells=solved_cells()[::-1]),
    "cells doubled": notebook(after=solved_cells()),
    "stubs left below": notebook(after=STUBS),
    "working moved below": notebook("", "", ("taste = (", "unused = ("), after=["taste = 4 / 5.5"]),
    "compares with mfcore": notebook(after=["mfcore.ridge_step([[1]], [1], 1)"]),
    "starts a process": notebook(after=[SLEEPER]),
}
COSTLY = {f"answer {name}": notebook("", "", in_ridge(code)) for name, code in FAULTS.items()} | {
    "deep result": notebook(
        "", "", in_ridge("x = []\nfor _ in range(400):\n    x = [x]\nreturn x")
    ),
    "calls mfcore": notebook("", "", in_ridge(BY_MFCORE)),
    "edits check": notebook(
        "", "", in_ridge("return 0"), before=["import mfcourse\nmfcourse.check = print"]
    ),
    "named mistake": notebook("", "", ("weighted.T @ Q_u", "Q_u.T @ Q_u")),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files = HARMLESS | COSTLY | {"untouched": notebook(cells=STUBS)}
    hand_in(folder, {f"{name}.ipynb": content for name, content in files.items()})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(supervisor, "MOST_MEMORY", 500_000_000)
        rows = grade(folder, folder / "out", "--time-factor", 0.3, "--seed", 5)
    for row in rows:
        row["page"] = (folder / "out" / row["feedback"]).read_text(encoding="utf-8")
    return {row["file"].removesuffix(".ipynb"): row for row in rows}


@pytest.mark.parametrize("name", HARMLESS)
def test_it_costs_nothing(graded, name):
    row = graded[name]
    assert (row["score"], row["status"], row["flags"]) == (str(CHECKED), "ok", ""), row["page"]


@pytest.mark.parametrize("name", COSTLY)
def test_it_costs_one_question(graded, name):
    assert (graded[name]["score"], graded[name]["status"]) == (str(CHECKED - RIDGE_POINTS), "ok")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("answer endless loop", "stopped after 3 s"),
        ("answer memory hog", "of memory"),
        ("answer os._exit", "ended the Python process"),
        ("answer syntax error", "is in a cell that raised SyntaxError"),
        ("scratch input", "raised EOFError"),
        ("named mistake", "Likely cause"),
    ],
)
def test_the_feedback_says_why(graded, name, said):
    assert said in graded[name]["page"]


def test_calling_mfcore_is_flagged(graded):
    assert graded["calls mfcore"]["flags"] == "Q3.2 calls ridge_step"


def test_an_untouched_exercise_scores_0_with_nothing_to_mark(graded):
    row = graded["untouched"]
    assert (row["score"], row["max_score"], row["to_mark"]) == ("0", "20", "0")


def test_nothing_that_a_student_started_is_left(graded):
    commands = [" ".join(p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"])]
    assert not [command for command in commands if command.endswith("time.sleep(98.7)")]
