"""The marks of a whole class: the judge's, with the instructor's laid over them."""

from collections import defaultdict
from dataclasses import dataclass, field
from posixpath import dirname
from typing import NamedTuple

from mfcourse.checking.question import Question
from mfcourse.checking.verdict import Verdict
from mfcourse.grading.marking import Result
from mfcourse.grading.own_marks import OwnMarks
from mfcourse.grading.students import Student, identify
from mfcourse.grading.submission import Submission
from mfcourse.problem_sets import questions_of


class Mark(NamedTuple):
    """`own` is the instructor's mark, which replaces the judge's."""

    question: Question
    verdict: Verdict
    own: float | None = None
    comment: str = ""

    @property
    def points(self) -> float:
        return round(self.verdict.share * self.question.points, 2) if self.own is None else self.own

    @property
    def is_awaited(self) -> bool:
        return self.verdict.status == "written" and self.own is None


@dataclass
class Entry:
    """One row of the gradebook. With no marks it has no score: that is not a 0."""

    student: Student
    set_number: int
    status: str
    path: str = ""
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    counts: bool = True

    @property
    def score(self) -> float | None:
        return round(sum(mark.points for mark in self.marks), 2) if self.marks else None

    @property
    def awaited(self) -> int:
        return sum(mark.question.points for mark in self.marks if mark.is_awaited)


def make_entries(
    graded: list[tuple[Submission, Result | None]], roster: list[Student], own_marks: OwnMarks
) -> tuple[list[Entry], list[str]]:
    """The gradebook's rows, and warnings for the instructor."""
    students = identify([submission for submission, _ in graded], roster)
    entries = [_entry(student, *pair) for student, pair in zip(students, graded, strict=True)]
    own, warnings = own_marks.match({*students, *roster})

    # A row for each set that a listed student missed, or that the instructor marked by hand.
    handed_in = {(entry.student, entry.set_number) for entry in entries}
    sets = {entry.set_number for entry in entries} - {0}
    expected = {(student, number) for student in roster for number in sets}
    expected |= {(student, int(question_id.split(".")[0])) for student, question_id in own}
    with_bad_file = {entry.student for entry in entries if not entry.set_number}
    for student, number in expected - handed_in:
        status = "no gradable file" if student in with_bad_file else "nothing handed in"
        entries.append(Entry(student, number, status))

    for entry in (entry for entry in entries if entry.set_number):
        questions = questions_of(entry.set_number)
        rows = [own.get((entry.student, question.id)) for question in questions]
        if any(rows):
            marks = entry.marks or [Mark(q, Verdict("not attempted")) for q in questions]
            entry.marks = [
                mark._replace(own=row.points, comment=row.comment) if row else mark
                for mark, row in zip(marks, rows, strict=True)
            ]
    _settle_duplicates(entries)
    _flag_doubtful_students(entries, roster)
    return sorted(
        entries, key=lambda e: (str(e.student).casefold(), e.set_number, e.path)
    ), warnings


def _entry(student: Student, submission: Submission, result: Result | None) -> Entry:
    entry = Entry(student, submission.set_number, submission.fault or "ok", submission.path)
    if result:
        entry.marks = [Mark(q, result.verdicts[q.id]) for q in questions_of(entry.set_number)]
        entry.notes = result.notes
        entry.flags = [f"Q{m.question.id} {m.verdict.flag}" for m in entry.marks if m.verdict.flag]
        if any("problem_sets" in cell or "mfcourse.checking" in cell for cell in submission.cells):
            entry.flags.append("its code reaches into the checks")
    return entry


def _settle_duplicates(entries: list[Entry]) -> None:
    """Of one student's files for one set, the best counts."""
    groups = defaultdict(list)
    for entry in entries:
        if entry.marks:
            groups[entry.student, entry.set_number].append(entry)
    for group in (group for group in groups.values() if len(group) > 1):
        best = max(group, key=lambda entry: (entry.score or 0, entry.awaited))
        for entry in group:
            entry.counts = entry is best
            entry.status = "duplicate: counted" if entry.counts else "duplicate: not counted"


def _flag_doubtful_students(entries: list[Entry], roster: list[Student]) -> None:
    students = {entry.student for entry in entries}
    for entry in (entry for entry in entries if entry.path):
        me = entry.student
        if roster and me not in roster:
            entry.flags.append("not on the roster")
        if me.number and any(s.number == me.number and s != me for s in students):
            entry.flags.append("another name has this number")
        if me.name and me.place:
            entry.flags.append("another file has this name and no number")
            folders = {dirname(s.place) for s in students if s.name == me.name and s != me}
            if me.place == entry.path and dirname(me.place) in folders:
                entry.status = "duplicate or namesake"
