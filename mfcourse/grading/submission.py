"""What a handed-in file is, whose it is and which set it answers, without running it."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from mfcourse.grading.collecting import File
from mfcourse.problem_sets import questions_of, set_numbers


class Submission(NamedTuple):
    """One file's answers to one set. With a `fault` there is nothing to grade."""

    path: str
    name: str = ""
    number: str = ""
    set_number: int = 0
    cells: tuple[str, ...] = ()
    fault: str = ""


def read_submissions(file: File) -> Iterator[Submission]:
    """Usually one submission; more if the student has pasted several sets into one notebook."""
    if file.fault:
        yield Submission(file.path, fault=file.fault)
        return
    try:
        notebook = json.loads(file.content)
        cells = tuple("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code")
    except (ValueError, KeyError, TypeError, RecursionError):
        suffix = PurePosixPath(file.path).suffix.lower()
        is_corrupt = suffix == ".ipynb" and not file.content.startswith(b"%PDF")
        yield Submission(file.path, fault="corrupt notebook" if is_corrupt else "not a notebook")
        return
    code = "\n".join(cells)
    typed = Submission(file.path, _typed(code, "student_name"), _typed(code, "student_number"))
    found = {number: _share_found(code, number) for number in set_numbers()}
    enough = min(0.5, max(found.values()))
    if not enough:
        yield typed._replace(fault="no problem set recognised")
    for number, share in found.items():
        if share >= enough > 0:
            yield typed._replace(set_number=number, cells=cells)


def defines(code: str, name: str) -> bool:
    """Whether the code seems to define `name`, even if it does not parse."""
    pattern = rf"^[ \t]*(?:(?:def|class) +{name}\b|{name} *[:=])"
    return re.search(pattern, code, re.MULTILINE) is not None


def _share_found(code: str, number: int) -> float:
    questions = questions_of(number)
    checked = re.findall(r"check\([\"']([\d.]+)", code)
    return sum(q.id in checked or defines(code, q.answer) for q in questions) / len(questions)


def _typed(code: str, variable: str) -> str:
    """The last thing typed after `variable =`, forgiving lost or curly quotation marks."""
    answer = ""
    for typed in re.findall(rf"^[ \t]*{variable}[ \t]*=(.{{0,300}})", code, re.MULTILINE):
        text = typed.split("#")[0].strip(" \t\r\"'“”‘’")
        with suppress(ValueError, SyntaxError, TypeError):
            if isinstance(value := ast.literal_eval(typed.strip()), str):
                text = value
        answer = " ".join(text.split()) or answer
    return unicodedata.normalize("NFC", "".join(filter(str.isprintable, answer)))
