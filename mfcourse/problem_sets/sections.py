"""Cutting a solution notebook into its questions, without running any of it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from mfcourse.checking.question import Kind
from mfcourse.checking.written import ANSWER_LINE, HEADING, prose
from mfcourse.errors import CourseError
from mfcourse.notebook_files import Cell
from mfcourse.problem_sets.cells import (
    SOLUTION,
    answer_name,
    calls_check,
    code,
    is_private,
    model_answer,
)

_TITLE = re.compile(r"## +(\d+\.\d+) +(?:★ )?(.+) \((\d+(?:\.\d+)?) \w+\) *$", re.MULTILINE)


class Text(NamedTuple):
    """All Markdown, except that `worked` is Python unless the question is a written one."""

    statement: str
    worked: str
    rubric: str


@dataclass
class Section:
    """A question's cells, from its heading to the next."""

    id: str
    title: str
    points: float
    cells: list[Cell] = field(default_factory=list)
    answer: str = ""
    kind: Kind = "written"
    worked: str = ""

    @property
    def text(self) -> Text:
        rubric = [prose(cell) for cell in self.cells if is_private(cell) and prose(cell)]
        return Text(prose(self.cells[0]), self.worked, "\n\n".join(rubric))


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Whatever goes wrong in an author's notebook is reported with its place, in one line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = error if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        raise CourseError(f"{place}: {cause}") from None


def read_sections(cells: list[Cell]) -> dict[str, Section]:
    """Each question by id. One with no answer cell shares the last before the first question."""
    sections: dict[str, Section] = {}
    shared: list[Cell] = []
    current = shared
    for cell in cells:
        if section := _opened_by(cell):
            if section.id in sections:
                raise CourseError(f"two questions have the id {section.id}")
            sections[section.id], current = section, section.cells
        current.append(cell)
    if not sections:
        raise CourseError('there is no heading such as "## 101.1 A title (2 points)"')
    for section in sections.values():
        with blaming(f"question {section.id}"):
            _find_answer(section, shared)
            first = next(other for other in sections.values() if other.answer == section.answer)
            if first is not section and section.worked not in map(code, shared):
                raise CourseError(f"question {first.id} already uses the name {section.answer}")
    return sections


def _opened_by(cell: Cell) -> Section | None:
    text = prose(cell)
    headings, titles = HEADING.findall(text), _TITLE.findall(text)
    if len(headings) > 1 or (headings and (is_private(cell) or ANSWER_LINE.search(text))):
        raise CourseError(
            f"question {headings[-1]}: its statement needs a cell of its own, with no other "
            "question, answer or rubric in it"
        )
    if len(headings) != len(titles) or (not titles and re.search(r"^#.*\d points?\)", text, re.M)):
        line = next(line for line in text.splitlines() if line.startswith("#"))
        raise CourseError(f'write the heading "{line}" like "## 101.1 A title (2 points)"')
    for id_, title, points in titles:
        return Section(id_, title, float(points) if "." in points else int(points))
    return None


def _find_answer(section: Section, shared: list[Cell]) -> None:
    written = [cell for cell in section.cells if model_answer(cell) is not None]
    coded = [cell for cell in section.cells if SOLUTION.search(code(cell))]
    if len(written) + len(coded) > 1:
        raise CourseError("it has more than one answer cell: make it two questions")
    if any(map(calls_check, coded)):
        raise CourseError("call check in a cell of its own, below the answer")
    if written:
        line = ANSWER_LINE.match(prose(written[0]).strip())
        if not line or line[1] != section.id:
            raise CourseError(f'its answer\'s cell must open with "**Answer {section.id}**"')
        after = section.cells[section.cells.index(written[0]) + 1 :]
        if any(prose(c).strip()[:1] not in ("", "#") and not is_private(c) for c in after):
            raise CourseError(
                "a Markdown cell below its answer would be handed out. To keep it back, open it "
                'with "**Rubric.**"; to hand it out, open it with a heading'
            )
        section.answer = "written_" + section.id.replace(".", "_")
        section.worked = model_answer(written[0]) or ""
    elif coded := coded or [cell for cell in shared if SOLUTION.search(code(cell))]:
        section.answer, is_code = answer_name(coded[-1])
        section.kind, section.worked = "function" if is_code else "by hand", code(coded[-1])
    else:
        raise CourseError(
            'it has no answer. Put code between "# BEGIN SOLUTION" and "# END SOLUTION", or '
            f'open a Markdown cell with "**Answer {section.id}**"'
        )
