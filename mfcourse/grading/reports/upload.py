"""marks/upload/: the instructor's own exports with the marks filled in, and zips of feedback."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from mfcore.data.names import simplify
from mfcourse.grading.assignments import Sets
from mfcourse.grading.gradebook import Entry, Gradebook
from mfcourse.grading.people.person import Person
from mfcourse.grading.people.rosters import Listed, Roster, newest_rows
from mfcourse.grading.records import HandIn
from mfcourse.grading.reports import pages
from mfcourse.grading.spreadsheets import Table, as_number, to_csv

_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")  # a heading in Canvas's export
_AWAITED = "with answers still to mark"


@dataclass
class _Sheet:
    """One file of marks. Sections that have the same headings share it."""

    stem: str
    into: str  # the assignment, in words
    top: list[list[str]]
    rows: list[list[str]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


class Uploads:
    """`files` by their paths in the marks folder, and `notes` on each for the instructor."""

    def __init__(self, book: Gradebook, columns: dict[str, str]) -> None:
        self._book = book
        self.files: dict[str, str | bytes] = {}
        self.notes: list[str] = []
        self._sheets: list[_Sheet] = []
        # For each assignment, the latest file from each student's own account.
        self._sent: dict[tuple[str, Sets], dict[Person, HandIn]] = defaultdict(dict)
        settled = [(e, e.hand_in) for e in book.entries if e.hand_in and e.is_from_own_account]
        for entry, h in sorted(settled, key=lambda pair: (pair[0].counts, pair[1].downloads[-1])):
            if entry.set_number and (sets := book.assignments.sets_of(h)):
                self._sent[h.origin.system, sets][entry.person] = h

        for system, sets in sorted(self._sent):
            if system == "Moodle" and sets not in book.assignments.worksheets:
                self.notes.append(
                    f"For marks to upload to Moodle, pass the grading worksheet of set "
                    f"{_listed(sets)} as --roster."
                )
                self._moodle_feedback(sets, {})
            elif system == "Canvas":
                self._canvas_feedback(sets)
        for sets, worksheets in sorted(book.assignments.worksheets.items()):
            self._fill_worksheets(sets, newest_rows(worksheets))
        for sheet in book.assignments.unmatched:
            if sheet.run == book.register.rosters[-1].run:
                self.notes.append(f"{sheet.name} is the worksheet of no download graded here.")
        exports = [roster for roster in book.register.rosters if roster.system == "Canvas"]
        if exports:
            for export, rows in newest_rows(exports).items():
                self._fill_export(export, rows, columns)
        elif any(system == "Canvas" for system, _ in self._sent):
            self.notes.append("For marks to upload to Canvas, pass its gradebook as --roster.")
        self._write_sheets()

    def _entries(self, person: Person | None, sets: Sets) -> list[Entry]:
        groups = (self._book.files.get((person, number), []) if person else [] for number in sets)
        return [entry for group in groups for entry in group if entry.counts and entry.marks]

    def _obstacle(self, person: Person | None, sets: Sets) -> str:
        """Why the student has no mark to upload, if they have none."""
        entries = self._entries(person, sets)
        if not entries:
            return "with nothing that counts"
        return "" if all(entry.is_finished for entry in entries) else _AWAITED

    def _grade(self, person: Person | None, sets: Sets, maximum: float) -> str:
        score = sum(entry.score or 0 for entry in self._entries(person, sets))
        scaled = score * maximum / sum(self._book.sets[number].points for number in sets)
        return f"{min(round(scaled, 2), maximum):g}"

    def _sheet(self, stem: str, into: str, top: list[list[str]]) -> _Sheet:
        for sheet in self._sheets:
            if (sheet.stem, sheet.into, sheet.top) == (stem, into, top):
                return sheet
        self._sheets.append(_Sheet(stem, into, top))
        return self._sheets[-1]

    def _write_sheets(self) -> None:
        n_named = Counter[str]()
        for sheet in self._sheets:
            note = f"No marks yet for {sheet.into}."
            n_named[sheet.stem] += 1
            if sheet.rows:
                ending = f"-{n}" if (n := n_named[sheet.stem]) > 1 else ""
                name = f"{sheet.stem}-marks{ending}.csv"
                self.files[name] = to_csv(sheet.top + sheet.rows)
                note = f"{name} has {len(sheet.rows)} marks for {sheet.into}."
            left_out = ", ".join(f"{count} {why}" for why, count in sorted(sheet.left_out.items()))
            self.notes.append(f"{note} Left out: {left_out}." if left_out else note)

    def _fill_worksheets(self, sets: Sets, worksheets: dict[Roster, list[Listed]]) -> None:
        book = self._book
        # A row that the rosters cannot place belongs to whoever sent the files with its number.
        people = {
            book.assignments.worksheet_line(h): p for p, h in self._sent["Moodle", sets].items()
        }
        numbers: dict[Person | None, str] = {}
        for worksheet, rows in worksheets.items():
            owned = [(book.register.on_line.get(r.line) or people.get(r.line), r) for r in rows]
            numbers |= {person: row.person.accounts["Moodle"] for person, row in owned}
            self._fill_worksheet(sets, worksheet, owned)
        self._moodle_feedback(sets, numbers)

    def _fill_worksheet(
        self, sets: Sets, worksheet: Roster, rows: list[tuple[Person | None, Listed]]
    ) -> None:
        table = worksheet.table
        if (maximum := _maximum_column(worksheet)) is None:
            self.notes.append(
                f"{worksheet.name} has no maximum grade: a scale cannot be filled in."
            )
            return
        grade = next(iter(table.columns("grade")), maximum - 1)
        width = _width_without_comments(worksheet)
        into = f"set {_listed(sets)}, out of {worksheet.rows[0].line[maximum]}"
        sheet = self._sheet(_stem("moodle", sets), into, [table.header[:width]])
        for person, (_, line) in rows:
            is_locked = line[table.column("gradecanbechanged")] == "No"
            if obstacle := self._obstacle(person, sets) or (
                "locked in Moodle" if is_locked else ""
            ):
                sheet.left_out[obstacle] += 1
            else:
                sheet.rows.append(cells := list(line.cells[:width]))
                cells[grade] = self._grade(person, sets, as_number(line[maximum]) or 0)

    def _moodle_feedback(self, sets: Sets, numbers: dict[Person | None, str]) -> None:
        """`numbers` are the participant numbers in the worksheet, if there is one."""
        senders = {person: h.origin.account for person, h in self._sent["Moodle", sets].items()}
        files = {}
        for person, number in (numbers or senders).items():
            if person and not self._obstacle(person, sets):
                # Moodle reads only the number. The closing underscore suits every version.
                name = " ".join(re.findall(r"[^\W_]+", person.name)) or "Participant"
                page = pages.feedback(self._book, self._entries(person, sets))
                files[f"{name}_{number}_assignsubmission_file_/feedback.html"] = page.encode(
                    errors="replace"
                )
        if files:
            self.files[f"{_stem('moodle', sets)}-feedback.zip"] = _zipped(files)

    def _fill_export(self, export: Roster, rows: list[Listed], titles: dict[str, str]) -> None:
        """One file for each column, so that an old export cannot undo marks in the others."""
        table, columns = export.table, defaultdict(list)
        for number in self._book.sets_in_use:
            found = _canvas_columns(
                table, number, titles.get(str(number)), self._book.sets[number].title
            )
            if len(found) == 1:
                columns[found[0]].append(number)
            else:
                self.notes.append(
                    f"{len(found)} columns of {export.name} fit set {number}. Export the gradebook "
                    f'again if the assignment is new, or name it with --column "{number}=TITLE".'
                )
        leading = table.columns("section")[0] + 1
        possible = [line for line in table.lines if simplify(line[0]) == "pointspossible"][:1]
        for column, numbers in columns.items():
            sets, heading = tuple(numbers), table.header[column]
            maximum = as_number(possible[0][column]) if possible else None
            if not maximum:
                self.notes.append(f"{export.name} gives no Points Possible for {heading}.")
                continue
            top = [[*cells[:leading], cells[column]] for cells in (table.header, possible[0].cells)]
            sheet = self._sheet(_stem("canvas", sets), f"{heading}, out of {maximum:g}", top)
            for _, line in rows:
                person = self._book.register.on_line.get(line)
                is_excused = line[column].upper() in ("EX", "N/A")
                if obstacle := "excused" if is_excused else self._obstacle(person, sets):
                    sheet.left_out[obstacle] += 1
                else:
                    sheet.rows.append([*line.cells[:leading], self._grade(person, sets, maximum)])

    def _canvas_feedback(self, sets: Sets) -> None:
        """Canvas shows a file under the name of the student's own, so it must be of that kind."""
        files = {}
        for person, hand_in in self._sent["Canvas", sets].items():
            if not self._obstacle(person, sets):
                name = hand_in.path.removeprefix(hand_in.origin.folder).partition("/")[0]
                notebook = pages.feedback_notebook(self._book, self._entries(person, sets)).encode()
                is_zip = name.lower().endswith(".zip")
                files[name] = _zipped({"feedback.ipynb": notebook}) if is_zip else notebook
        if files:
            self.files[f"{_stem('canvas', sets)}-feedback.zip"] = _zipped(files)


def _maximum_column(worksheet: Roster) -> int | None:
    """By its heading; in another language, the last with one number such as 20.00 all the way."""

    def is_constant(column: int) -> bool:
        cells = {row.line[column] for row in worksheet.rows}
        return len(cells) == 1 and bool(as_number(cells.pop()))

    table = worksheet.table
    candidates = range(3, len(table.header))
    known = table.columns("maximumgrade") if table.columns("grade") else candidates
    return next(filter(is_constant, reversed(known)), None)


def _width_without_comments(worksheet: Roster) -> int:
    """Moodle would put even an unchanged comment in the place of a newer one, or strip its links.

    In any language, the comments come last, after the date of the grade, which is "-" if unset.
    """
    width = len(worksheet.table.header)
    last = [row.line[width - 1] for row in worksheet.rows]
    are_dates = all(re.fullmatch(r"-|[^<]*\d{4}[^<]*\d:\d\d[^<]*", cell) for cell in last)
    return width if are_dates and not worksheet.table.columns("feedbackcomments") else width - 1


def _canvas_columns(table: Table, number: int, given: str | None, title: str) -> list[int]:
    """Only a title that says which set it is: "Quiz 3" or "Week 3" may be something else."""
    found = []
    for column, heading in enumerate(table.header):
        if match := _ASSIGNMENT.fullmatch(heading.strip()):
            if given:
                fits = simplify(given) in map(simplify, (heading, *match.groups()))
            else:
                words = " ".join(map(simplify, re.split(r"[\W_]+", match[1])))
                says_set = re.search(rf"\b(p?set|problemset|ps|bai tap) ?0*{number}\b", words)
                fits = bool(says_set) or simplify(match[1]) == simplify(title)
            found += [column] if fits else []
    return found


def _listed(sets: Sets) -> str:
    return " and ".join(map(str, sets))


def _stem(system: str, sets: Sets) -> str:
    return f"upload/{system}-set-{'-'.join(map(str, sets))}"


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # With no date, the same feedback always makes the same zip.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
