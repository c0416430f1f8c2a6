"""Right answers that are not the worked ones, which must pass under every seed."""

import ast
import re
from pathlib import Path

import numpy as np

from mfcourse.notebook_files import read
from mfcourse.problem_sets.cells import calls_check, code

_OTHER_STYLES = Path(__file__).with_name("other_styles.txt").read_text(encoding="utf-8")
_STORED = Path(__file__).parents[1] / "grading" / "stored" / "format-1"


def right_answers(problem_set):
    """(question id, style, answer) for all but the written questions and the project."""
    stored = {"__name__": "__main__"}
    for cell in read(_STORED / problem_set.path.name)["cells"] if _is_stored(problem_set) else []:
        if not calls_check(cell):
            exec(code(cell), stored)
    styles = re.findall(
        rf"^# set {problem_set.number}\n(.*?)(?=^# set|\Z)", _OTHER_STYLES, re.S | re.M
    )
    for id_, worked in problem_set.worked.items():
        name, kind = worked.question.answer, worked.question.kind
        if kind in ("written", "project"):
            continue
        answer = worked.answer_from(worked.code)
        yield id_, "worked", answer
        if name in stored:
            yield id_, "stored", stored[name]
        for style in (style for style in styles if name in _defined(style)):
            yield id_, "other", worked.answer_from(style)
        if kind == "by hand":
            yield id_, "two decimals", np.round(answer, 2)
        elif not isinstance(answer, type):
            yield id_, "float32", _in_float32(answer)


def _is_stored(problem_set):
    return (_STORED / problem_set.path.name).exists()


def _defined(style):
    last = ast.parse(style).body[-1]
    return [last.targets[0].id if isinstance(last, ast.Assign) else last.name]


def _in_float32(answer):
    def single(value):
        is_double = isinstance(value, (np.ndarray, np.floating)) and value.dtype == np.float64
        return value.astype(np.float32) if is_double else value

    return lambda *arguments: single(answer(*map(single, arguments)))
