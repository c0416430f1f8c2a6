"""The gradebook's three CSV files."""

from collections import defaultdict
from collections.abc import Iterator

from mfcourse.grading.gradebook import Entry
from mfcourse.grading.spreadsheets import Row
from mfcourse.grading.students import Student
from mfcourse.problem_sets import questions_of


def max_score(set_number: int) -> int:
    return sum(question.points for question in questions_of(set_number))


def gradebook(entries: list[Entry], pages: dict[Student, str]) -> Iterator[Row]:
    headline = ["student", "exercise", "score", "max_score", "status", "to_mark", "flags"]
    yield [*headline, "name", "number", "file", "feedback"]
    for e in entries:
        number, most = (e.set_number, max_score(e.set_number)) if e.set_number else (None, None)
        marks = [str(e.student), number, e.score, most, e.status, e.awaited, " | ".join(e.flags)]
        yield [*marks, e.student.name, e.student.number, e.path, pages.get(e.student)]


def by_question(entries: list[Entry]) -> Iterator[Row]:
    yield ["student", "question", "points", "out_of", "result", "mistake", "marked_by", "file"]
    for entry in entries:
        for mark in entry.marks:
            yield [
                str(entry.student),
                f"Q{mark.question.id}",
                None if mark.is_awaited else mark.points,
                mark.question.points,
                mark.verdict.status,
                mark.verdict.mistake,
                "instructor" if mark.own is not None or mark.is_awaited else "check",
                entry.path,
            ]


def totals(entries: list[Entry]) -> Iterator[Row]:
    sets = sorted({entry.set_number for entry in entries} - {0})
    yield [
        "student",
        "name",
        "number",
        *(f"set_{n}" for n in sets),
        "total",
        "max_total",
        "to_mark",
    ]
    counted: dict[Student, dict[int, Entry]] = defaultdict(dict)
    for entry in (entry for entry in entries if entry.counts):
        counted[entry.student][entry.set_number] = entry
    for student, own in counted.items():
        scores = [own[n].score if n in own else None for n in sets]
        known = [score for score in scores if score is not None]
        total = round(sum(known), 2) if known else None
        awaited = sum(entry.awaited for entry in own.values())
        yield [str(student), *student[:2], *scores, total, sum(map(max_score, sets)), awaited]
