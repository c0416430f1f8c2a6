"""What a class waits for: lessons, demonstrations, self-checks and the grader."""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient

from mfcourse.demos.demo import Demo
from mfcourse.demos.my_ratings import as_a_new_student
from mfcourse.demos.rate_films import RateFilms
from mfcourse.material import notebooks_in
from mfcourse.notebook_files import Notebook, read, source, with_source, write
from mfcourse.problem_sets import ProblemSet, load_sets
from mfcourse.problem_sets.cells import calls_check, code, is_private

CLASS_SIZE = 100
TYPICAL_SET = 3


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def lessons(seed: int) -> None:
    """Each lesson from a cold kernel to its last cell."""
    for path in notebooks_in("notebooks"):
        client = NotebookClient(nbformat.read(path, as_version=4), kernel_name="python3")
        print(f"{path.stem:30} {_seconds(client.execute):5.1f} s", flush=True)


@as_a_new_student()
def demos(seed: int) -> None:
    """Each demonstration's median and slowest redraw, as each control goes to its two ends."""
    shell = InteractiveShell.instance()
    for path in notebooks_in("notebooks"):
        cells = [source(cell) for cell in read(path)["cells"] if cell["cell_type"] == "code"]
        for cell in cells if any("mfcourse.demos" in cell for cell in cells) else []:
            with contextlib.redirect_stdout(io.StringIO()):
                shown = shell.run_cell(cell).result
            if isinstance(shown, Demo):
                times = [_seconds(move) for move in _moves(shown)]
                typical, slowest = 1000 * median(times), 1000 * max(times)
                print(f"{path.stem:30} {typical:5.0f} ms, at most {slowest:.0f} ms", flush=True)


def _moves(demo: Demo) -> Iterator[Callable[[], object]]:
    if isinstance(demo, RateFilms):
        yield from (demo.rate.click, demo.forget.click, demo.clear.click)
    for control in demo.controls.values():
        if hasattr(control, "options"):
            trait, ends = "index", (0, len(control.options) - 1)
        elif hasattr(control, "min"):
            trait, ends = "value", (control.min, control.max)
        else:
            trait, ends = "value", (True, False)
        for end in ends:
            if getattr(control, trait) != end:
                yield partial(setattr, control, trait, end)


def _solved(problem_set: ProblemSet) -> Notebook:
    """The set as a student would hand it in."""
    notebook = read(problem_set.path)
    return notebook | {"cells": [cell for cell in notebook["cells"] if not is_private(cell)]}


def checks(seed: int) -> None:
    """The slowest `check` of each set, on the worked solution."""
    for problem_set in load_sets().values():
        namespace: dict[str, Any] = {"__name__": "__main__"}
        with contextlib.redirect_stdout(io.StringIO()):
            for cell in _solved(problem_set)["cells"]:
                if not calls_check(cell):
                    exec(code(cell), namespace)
            calls = {
                id_: partial(exec, f"check({id_!r})", namespace) for id_ in problem_set.answers
            }
            seconds, slowest = max((_seconds(call), id_) for id_, call in calls.items())
        print(f"question {slowest:5} {1000 * seconds:6.0f} ms", flush=True)


def grade(seed: int) -> None:
    """100 solved copies of a typical set, against nbgrader on the same notebooks."""
    solved = _solved(load_sets()[TYPICAL_SET])
    for cell in solved["cells"]:
        if source(cell).startswith('check("'):  # nbgrader marks a cell by whether it raises
            marks = {"grade": True, "locked": True, "solution": False, "points": 1}
            cell["metadata"]["nbgrader"] = marks | {"grade_id": cell["id"], "schema_version": 3}
            cell["source"] = source(cell) if "\n" in source(cell) else f"assert {source(cell)}"
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: str) -> None:
            subprocess.run(
                [sys.executable, "-m", *command], cwd=folder, check=True, capture_output=True
            )

        write(solved, Path(folder, "source/set/set.ipynb"))
        run("nbgrader", "generate_assignment", "set", "--ClearSolutions.enforce_metadata=False")
        released = read(Path(folder, "release/set/set.ipynb"))
        for n in range(CLASS_SIZE):
            texts = [
                source(c).replace('number = ""', f'number = "{n + 1}"') for c in solved["cells"]
            ]
            cells = list(map(with_source, released["cells"], texts))
            write(released | {"cells": cells}, Path(folder, f"submitted/s{n}/set/set.ipynb"))
        ours = _seconds(
            partial(run, "mfcourse", "grade", "submitted", "--out", "out", f"--seed={seed}")
        )
        peer = _seconds(partial(run, "nbgrader", "autograde", "set"))
    print(f"ours {ours:.1f} s | nbgrader {peer:.1f} s | {peer / ours:.1f}×")
