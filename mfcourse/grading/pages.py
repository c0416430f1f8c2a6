"""The gradebook's web pages. All text reaches them through `_tag`, which escapes it."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mfcourse.checking.question import Question
from mfcourse.grading.gradebook import Entry, Mark
from mfcourse.grading.students import Student
from mfcourse.grading.tables import max_score

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }
h3 { margin-bottom: 0.2em } h2 { margin-top: 1.6em }
pre, blockquote { white-space: pre-wrap; overflow-wrap: anywhere; background: #f3f5f7;
  margin: 0.4em 0; padding: 0.6em 1em }
table { border-collapse: collapse }
td, th { border-bottom: 1px solid #ccc; padding: 0.3em 0.8em; text-align: left }
</style>"""


def feedback(student: Student, entries: list[Entry]) -> str:
    parts = []
    for e in entries:
        heading = f"Problem set {e.set_number}" if e.set_number else "A file that was not graded"
        score = "" if e.score is None else f": {e.score:g} of {max_score(e.set_number)}"
        parts += [_tag("h2", heading + score), _tag("p", f"Status: {e.status}. {e.path}")]
        if e.awaited:
            parts.append(_tag("p", f"{e.awaited} of the points await your instructor's marking."))
        for mark in e.marks:
            parts += _one_mark(mark)
        if e.notes:
            parts += [_tag("h3", "Cells that did not finish"), _tag("pre", "\n".join(e.notes))]
    return _page(f"Feedback for {student}", parts)


def _one_mark(mark: Mark) -> Iterator[str]:
    question, verdict = mark.question, mark.verdict
    earned = "not marked yet" if mark.is_awaited else f"{mark.points:g} of {question.points}"
    how = verdict.status if mark.own is None else "marked by your instructor"
    yield _tag("h3", f"{question.id} {question.title} · {earned} ({how})")
    if verdict.message:
        yield _tag("blockquote" if verdict.status == "written" else "pre", verdict.message)
    if mark.comment:
        yield _tag("p", f"Your instructor writes: {mark.comment}")


def written_answers(entries: list[Entry]) -> str:
    parts = [_tag("p", "Put your marks in instructor-marks.csv, then grade again with --regrade.")]
    for question, answers in _by_question(entries).items():
        written = [(entry, mark) for entry, mark in answers if mark.verdict.status == "written"]
        if written:
            parts.append(_tag("h2", f"Q{question.id} {question.title} ({question.points} points)"))
        for entry, mark in written:
            state = "not marked yet" if mark.is_awaited else f"marked {mark.points:g}"
            state += "" if entry.counts else f" ({entry.status})"
            parts += [
                _tag("h3", f"{entry.student}: {state}"),
                _tag("blockquote", mark.verdict.message),
            ]
    return _page("Written answers", parts)


def summary(entries: list[Entry], warnings: list[str]) -> str:
    rates, mistakes = [], Counter[tuple[str, str]]()
    for question, answers in _by_question(e for e in entries if e.counts).items():
        marks = [mark for _, mark in answers]
        statuses = Counter(mark.verdict.status for mark in marks)
        marked = [mark.points for mark in marks if not mark.is_awaited]
        share = sum(marked) / len(marked) / question.points if marked else None
        label = f"{question.id} {question.title}"
        counts = [statuses[status] for status in ("correct", "wrong", "not attempted")]
        unmarked = len(marks) - len(marked)
        row = [label, "" if share is None else f"{share:.0%}", *counts, unmarked]
        rates.append((2 if unmarked else share, row))
        mistakes.update((m.verdict.mistake, label) for m in marks if m.verdict.mistake)
    doubtful = [e for e in entries if e.status != "ok" or e.flags]
    return _page(
        "Class summary",
        [
            *(_tag("p", warning) for warning in warnings),
            _tag("h2", "Questions, hardest first"),
            _table(
                ["question", "mean mark", "correct", "wrong", "not attempted", "to mark"],
                [row for _, row in sorted(rates, key=lambda rate: rate[0] or 0)],
            ),
            _tag("h2", "Named mistakes, commonest first"),
            _table(
                ["mistake", "question", "students"], [[*k, n] for k, n in mistakes.most_common()]
            ),
            _tag("h2", "Worth a look"),
            _table(
                ["student", "set", "status", "flags", "file"],
                [
                    [e.student, e.set_number or "", e.status, ", ".join(e.flags), e.path]
                    for e in doubtful
                ],
            ),
        ],
    )


def _by_question(entries: Iterable[Entry]) -> dict[Question, list[tuple[Entry, Mark]]]:
    answers = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.set_number):
        for mark in entry.marks:
            answers[mark.question].append((entry, mark))
    return answers


def _tag(name: str, text: object) -> str:
    return f"<{name}>{html.escape(str(text))}</{name}>"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [[_tag("th", cell) for cell in header], *([_tag("td", c) for c in row] for row in rows)]
    body = "\n".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    return f"<table>{body}</table>" if rows else _tag("p", "None.")


def _page(title: str, parts: list[str]) -> str:
    return "\n".join([_HEAD, _tag("title", title), _tag("h1", title), *parts, "</html>\n"])
