"""The parts of a solution notebook's cells that students must not see."""

import ast
import re

from mfcourse.checking.written import ANSWER_LINE, prose
from mfcourse.errors import CourseError
from mfcourse.notebook_files import Cell, source, tags

SOLUTION = re.compile(
    r"^( *)# BEGIN SOLUTION *\n(.*?)^ *# END SOLUTION *$", flags=re.MULTILINE | re.DOTALL
)
_MARKING = re.compile(r"\bmfcourse\.problem_sets\b|\b(Marking|Mistake)\(")
_RUBRIC = re.compile(r"^\W*Rubric\b", flags=re.MULTILINE | re.IGNORECASE)


def code(cell: Cell) -> str:
    """A code cell's Python, without IPython's magics; nothing for any other cell."""
    text = source(cell) if cell["cell_type"] == "code" else ""
    return re.sub(r"^[%!].*", "", text, flags=re.MULTILINE)


def is_marking(cell: Cell) -> bool:
    return _MARKING.search(code(cell)) is not None


def is_private(cell: Cell) -> bool:
    """Its text is enough to keep a marking cell or a rubric back: a tag is easily forgotten."""
    return "solution" in tags(cell) or is_marking(cell) or _RUBRIC.search(prose(cell)) is not None


def calls_check(cell: Cell) -> bool:
    return re.search(r"^[^#\n]*(?<![\w.])check\(", code(cell), flags=re.MULTILINE) is not None


def model_answer(cell: Cell) -> str | None:
    """The text of a Markdown cell with a line such as "**Answer 3.5**", less that line."""
    line = ANSWER_LINE.search(prose(cell))
    return prose(cell)[line.end() :].strip() if line else None


def answer_name(cell: Cell) -> tuple[str, bool]:
    """What the cell's last solution block defines, and whether that is a function or class."""
    text = code(cell)
    end = text.count("\n", 0, list(SOLUTION.finditer(text))[-1].end()) + 1
    statements = [node for node in ast.parse(text).body if node.lineno <= end]
    last = statements[-1] if statements else None
    if isinstance(last, (ast.FunctionDef, ast.ClassDef)) and SOLUTION.findall(text)[-1][0]:
        return last.name, True
    if isinstance(last, ast.Assign) and isinstance(last.targets[0], ast.Name):
        return last.targets[0].id, False
    raise CourseError(
        "a solution block belongs inside a function, below its def line, or else it must end "
        "by assigning the answer to one name"
    )
