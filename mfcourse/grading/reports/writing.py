"""From the ledger and the instructor's two files to everything else in the marks folder."""

from collections import Counter
from pathlib import Path

from mfcourse.grading.assignments import Assignments
from mfcourse.grading.files import write_whole
from mfcourse.grading.gradebook import Gradebook
from mfcourse.grading.ledger import Ledger
from mfcourse.grading.likeness import find_leads
from mfcourse.grading.overlay import lay_over
from mfcourse.grading.own_marks import OwnMarks
from mfcourse.grading.page_marks import take_page_marks
from mfcourse.grading.people.identity import identify
from mfcourse.grading.people.register import Register
from mfcourse.grading.people.rosters import Roster
from mfcourse.grading.people.who_is_who import WhoIsWho
from mfcourse.grading.reports import pages, tables
from mfcourse.grading.reports.upload import Uploads
from mfcourse.grading.spreadsheets import for_excel

_UNFINISHED = "gradebook-unfinished.csv"
# What an earlier run wrote and this one does not is out of date.
_OURS = (
    f"feedback/*-{'[0-9a-f]' * 8}.html",
    "work/x*.html",
    "upload/moodle-set-*",
    "upload/canvas-set-*",
    _UNFINISHED,
)


def write_reports(ledger: Ledger, page_marks: list[Path]) -> str:
    """Returns a few lines for the instructor."""
    out = ledger.out
    who, own_marks = WhoIsWho(out), OwnMarks(out, ledger.sets)
    taken = take_page_marks(page_marks, ledger, own_marks)
    book = make_gradebook(ledger, who)
    for entry in book.entries:
        entry.texts = ledger.texts(entry.hand_in) if entry.hand_in else []
    lay_over(book, own_marks, taken)
    leads = find_leads(book.rows)
    uploads = Uploads(book, ledger.columns)
    warnings = who.warnings + own_marks.warnings

    # The instructor's files first: they tie each mark to what was last shown, which now changes.
    own_marks.save()
    if who.lines or who.path.exists():
        who.save()
    book.note_what_is_shown()
    ledger.save()

    files: dict[str, str | bytes] = {
        **pages.student_pages(book),
        "written-answers.html": pages.marking_page(book, ledger),
        "summary.html": pages.summary(book, leads, warnings, uploads.notes, len(who.open)),
        **uploads.files,
        "questions.csv": for_excel(tables.by_question(book)),
        "totals.csv": for_excel(tables.totals(book)),
        "gradebook.csv": for_excel(tables.gradebook(book)),
    }
    for name, content in files.items():
        write_whole(out / name, content)
    for path in {path for ours in _OURS for path in out.glob(ours)} - {out / n for n in files}:
        path.unlink()

    statuses = Counter(entry.status for entry in book.rows)
    lines = [
        f"Wrote {out / 'gradebook.csv'}. Start with summary.html beside it.",
        *(f"{count:5} {status}" for status, count in statuses.most_common()),
        f"{sum(bool(entry.flags) for entry in book.entries if entry.is_open):5} flagged",
        f"{book.n_awaited:5} written answers await your marks in written-answers.html",
    ]
    if taken or page_marks:
        lines.append(f"{len(taken):5} new marks were taken from the marking page")
    if who.open:
        lines.append(
            f"{len(who.open):5} files need your word on whose they are, in {who.path.name}"
        )
    if statuses["no problem set recognised"] and not ledger.questions_folder:
        lines.append("For a set or an exam of your own, add --questions FOLDER.")
    return "\n".join([*lines, *uploads.notes, *warnings])


def write_unfinished(ledger: Ledger) -> None:
    book = make_gradebook(ledger, WhoIsWho(ledger.out))
    lay_over(book, OwnMarks(ledger.out, ledger.sets), [])
    book.entries = [entry for entry in book.entries if entry.hand_in]  # the rest may be waiting
    write_whole(ledger.out / _UNFINISHED, for_excel(tables.gradebook(book)))


def make_gradebook(ledger: Ledger, who: WhoIsWho) -> Gradebook:
    hand_ins = [hand_in for hand_in in ledger.hand_ins if hand_in.result or hand_in.fault]
    rosters = list(map(Roster, ledger.rosters))
    register, assignments = Register(rosters, hand_ins), Assignments(hand_ins, rosters)
    claims = identify(hand_ins, register, assignments, who.answers(hand_ins, register.people))
    who.ask(claims)
    return Gradebook(claims, register, assignments, ledger.sets)
