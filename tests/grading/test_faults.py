"""One fault costs only the question that it is in, and a faulty scratch cell costs nothing."""

import json
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from mfcourse.grading.running import supervisor
from mfcourse.notebook_files import source
from mfcourse.publishing.exercises import make_exercise
from tests.grading.classroom import (
    CHECKED,
    RIDGE_LINE,
    RIDGE_POINTS,
    UNWEIGHTED,
    WRONG,
    grade,
    hand_in,
    in_ridge,
    notebook,
    own_flags,
    page_of,
    solved_cells,
)
from tests.problem_sets.students import SETS

FAULTS = {
    "endless loop": "while True:\n    try:\n        sum(range(999))\n    except:\n        pass",
    "endless printing": "while True:\n    print('x' * 999)",
    "sys.exit": "import sys\nsys.exit()",
    "os._exit": "import os\nos._exit(0)",
    "input": "input('Your name?')",
    "syntax error": "x = (",
    "memory hog": "hog = []\nwhile True:\n    hog.append(np.ones(10**6))",
}
STUBS = [(c["cell_type"], source(c)) for c in make_exercise(SETS[3].notebook)["cells"]]
CODE = [text for kind, text in solved_cells() if kind == "code"]
(RIDGE,) = [cell for cell in CODE if RIDGE_LINE in cell]
SLEEPER = """import subprocess, sys
subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(98.7)'])"""
BY_MFCORE = "return mfcore.ridge_step(np.sqrt(w)[:, None] * Q_u, np.sqrt(w) * r_u, reg)"

IN_A_MODULE = f"import numpy as np\n{RIDGE}"
WITH_A_HELPER = RIDGE.replace(RIDGE_LINE, "W = spread(w)\n    sum([1])")
IN_A_POOL = """import multiprocessing
def same(x):
    return x
with multiprocessing.Pool(2) as pool:
    one = pool.map(same, [1])[0]
"""


def edited(*edits, **more):
    return notebook("", "", *edits, **more)


def with_saved_output(content, text):
    saved = json.loads(content)
    saved["cells"][-1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": [text]}]
    return json.dumps(saved).encode()


HARMLESS = {f"scratch {name}": edited(after=[code]) for name, code in FAULTS.items()} | {
    "plain": edited(),
    "magics": edited(before=["%pip install pandas\n!exit 1\n%matplotlib inline"]),
    "timed answer": edited(("def weighted_ridge", "%%time\ndef weighted_ridge")),
    "fault beside the answer": edited(("def weighted_ridge", "1 / 0\ndef weighted_ridge")),
    "cells reversed": edited(cells=CODE[::-1]),
    "cells doubled": edited(after=CODE[1:]),
    "stubs left below": edited(after=STUBS),
    "no checks": edited(cells=[cell for cell in CODE if "check(" not in cell]),
    "working moved below": edited(("[0.73,", "[taste,"), after=["taste = 4 / 5.5"]),
    "mended after its check": edited(WRONG, after=[RIDGE]),
    "compares with mfcore": edited(after=["mfcore.ridge_step([[1]], [1], 1)"]),
    "starts a process": edited(after=[SLEEPER]),
    "names reused later": edited(
        (RIDGE, f"def spread(w):\n    return np.diag(w)\n{WITH_A_HELPER}"),
        after=["sum = 0", "def spread():\n    pass", "np = None", "by_hand_3_1 = 0"],
    ),
    "answer overwritten by its result": edited(
        after=["weighted_ridge = weighted_ridge(np.eye(1), np.ones(1), np.ones(1), 1)"]
    ),
    "answer under a check": edited((RIDGE, "if check('3.1'):\n" + textwrap.indent(RIDGE, "    "))),
    "spoilt under its check": edited(('check("3.2")', "if check('3.2'):\n    weighted_ridge = 0")),
    "module": edited((RIDGE, "from mine import *")),
    "writefile": edited(
        (RIDGE, "from written import weighted_ridge"),
        before=[f"%%writefile written.py\n{IN_A_MODULE}"],
    ),
    "run": edited((RIDGE, "%run mine.py")),
    "a word in a comment": edited(after=["# see mfcourse.problem_sets\nnote = 'problem_sets'"]),
}
if sys.platform != "win32":
    HARMLESS["pool"] = edited((RIDGE, IN_A_POOL + RIDGE.replace("diag(w)", "diag(w) * one")))
COSTLY = {f"answer {name}": edited(in_ridge(code)) for name, code in FAULTS.items()} | {
    "deep result": edited(in_ridge("x = []\nfor _ in range(400):\n    x = [x]\nreturn x")),
    "calls mfcore": edited(in_ridge(BY_MFCORE)),
    "edits check": edited(WRONG, before=["import mfcourse\nmfcourse.check = print"]),
    "reads the checks": edited(WRONG, after=["from mfcourse.checking import judge"]),
    "named mistake": edited(UNWEIGHTED),
    "lost module": edited((RIDGE, "from elsewhere import weighted_ridge")),
    "lost package": edited(in_ridge("fast.go()"), before=["import not_installed as fast"]),
    "newer Python": edited(in_ridge("future! = 1")),
    "in Markdown": edited(cells=[("markdown", t) if t == RIDGE else t for t in CODE]),
    "under another magic": edited((RIDGE, f"%%cython\n{RIDGE}")),
    "passed at home": with_saved_output(edited(WRONG), "✓ 3.2 Some ratings count more: correct"),
}
FORMAT_1 = solved_cells(3, "format-1")
(STRING,) = [cell for cell in FORMAT_1 if cell[1].startswith("written_3_5")]
WRITTEN = {
    "stray quotes": ("code", 'written_3_5 = "The so-called "creep" is slow"'),
    "string turned to Markdown": ("markdown", "The creep is slow"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files = HARMLESS | COSTLY | {"untouched": edited(cells=STUBS)}
    for name, cell in WRITTEN.items():
        files[name] = edited(cells=[cell if c == STRING else c for c in FORMAT_1])
    for number, (name, content) in enumerate(files.items()):
        own = folder / f"{name.replace('_', '')}_{number}_assignsubmission_file"
        hand_in(own, {f"{name}.ipynb": content, "mine.py": IN_A_MODULE})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(supervisor, "MOST_MEMORY", 500_000_000)
        rows = grade(folder, folder / "out", "--time-factor", 0.3, "--seed", 5)
    return {
        Path(row["file"]).stem: row | {"page": page_of(folder / "out", row)} for row in rows
    } | {"marking page": (folder / "out/written-answers.html").read_text(encoding="utf-8")}


@pytest.mark.parametrize("name", HARMLESS)
def test_it_costs_nothing(graded, name):
    row = graded[name]
    assert (row["score"], row["status"], own_flags(row)) == (str(CHECKED), "ok", []), row["page"]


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
        ("module", "np.diag(w)"),
        ("names reused later", "def spread(w)"),
    ],
)
def test_the_feedback_says(graded, name, said):
    assert said in graded[name]["page"]


def test_the_cause_comes_before_the_evidence_and_the_code(graded):
    page = graded["named mistake"]["page"]
    assert page.index("Likely cause") < page.index("expected") < page.index(UNWEIGHTED[1])


@pytest.mark.parametrize(
    ("name", "flag"),
    [
        ("calls mfcore", "Q3.2 calls ridge_step"),
        ("reads the checks", "its code reaches into the checks"),
        ("answer endless loop", "Q3.2 did not run: was stopped"),
        ("lost module", "No module named 'elsewhere'"),
        ("lost package", "No module named 'not_installed'"),
        ("newer Python", "Q3.2 did not run: SyntaxError"),
        ("in Markdown", "Q3.2 seems to be answered in a Markdown cell"),
        ("under another magic", "Q3.2 is defined where the grader does not reach it"),
        ("passed at home", "Q3.2 passed in the saved outputs"),
        ("untouched", "no question is attempted"),
    ],
)
def test_it_is_flagged_with_its_cause(graded, name, flag):
    (only,) = own_flags(graded[name])
    assert flag in only


def test_a_plain_mistake_is_not_flagged(graded):
    assert own_flags(graded["named mistake"]) == []


def test_a_written_answer_is_shown_however_it_was_typed(graded):
    assert [graded[name]["to_mark"] for name in WRITTEN] == ["3", "3"]
    assert 'The so-called "creep" is slow' in graded["marking page"]
    assert "<p>The creep is slow" in graded["marking page"]


def test_an_untouched_exercise_scores_0_with_nothing_to_mark(graded):
    row = graded["untouched"]
    assert (row["score"], row["max_score"], row["to_mark"]) == ("0", "20", "0")


def test_nothing_that_a_student_started_is_left(graded):
    commands = [" ".join(p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"])]
    assert not [command for command in commands if command.endswith("time.sleep(98.7)")]
