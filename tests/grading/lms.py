"""Stand-ins for the systems: what each hands down, and the rules by which it takes a file back."""

import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass

import nbformat


@dataclass(frozen=True)
class Student:
    first: str
    last: str
    index: int

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def number(self):
        return f"{27001 + self.index:07}"

    @property
    def login(self):
        return f"u{self.index}x"

    @property
    def email(self):
        return f"{self.login}@example.edu"

    @property
    def canvas_id(self):
        return str(4101 + self.index)

    def participant(self, week):
        return str(500 * week + 97 - self.index)


def as_csv(table, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(table)
    return text.getvalue()


def from_csv(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), strict=True))


def files_for(system, student, week, content, late=False, attempt=0):
    """The entries of the download for one hand-in."""
    name = f"set-{week}.ipynb"
    if system == "moodle":
        return {f"{student.name}_{student.participant(week)}_assignsubmission_file/{name}": content}
    if system == "canvas":
        letters = re.sub(r"\W", "", student.last + student.first).lower()
        attachment = 88000 + 1000 * week + 100 * attempt + student.index
        return {f"{letters}_{'LATE_' * late}{student.canvas_id}_{attachment}_{name}": content}
    if system == "blackboard":
        stem = f"Set {week}_{student.login}_attempt_2027-0{week}-1{attempt}-09-15-00"
        receipt = f"Name: {student.name} ({student.login})\nAssignment: Set {week}\n"
        return {f"{stem}.txt": receipt.encode(), f"{stem}_{name}": content}
    return {f"set-{week} ({100 * attempt + (37 * student.index + week) % 97}).ipynb": content}


WORKSHEET = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
]
GERMAN = [
    "ID",
    "Vollständiger Name",
    "E-Mail-Adresse",
    "Status",
    "Bewertung",
    "Bestwertung",
    *"abcd",
]


def worksheet(students, week, late=(), header=WORKSHEET, prefix="Participant ", most="100.00"):
    def row(s):
        status = "Submitted for grading" + " - 2 days 3 hours late" * (s in late)
        who = [prefix + s.participant(week), s.name, s.email]
        return [*who, status, "", most, "Yes", "Monday, 4 January 2027, 9:15 AM", "-", "<p>Hi</p>"]

    return as_csv([header, *map(row, students)]).encode("utf-8-sig")


def participants(students):
    header = ["First name", "Last name", "ID number", "Email address", "Groups"]
    return as_csv([header, *([s.first, s.last, s.number, s.email, ""] for s in students)]).encode()


def canvas_export(
    students, titles=("Quiz 1", "Set 1", "Set 2", "Problem set 3"), excused=(), **how
):
    leading = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    table = [
        [*leading, *(f"{title} ({900 + n})" for n, title in enumerate(titles)), "Current Score"],
        [*[""] * 5, *["Manual Posting"] * len(titles), ""],
        ["    Points Possible", *[""] * 4, *["10.00"] * len(titles), "(read only)"],
    ]
    for s in students:
        marks = ["EX" if s in excused else ""] * len(titles)
        table.append([f"{s.last}, {s.first}", s.canvas_id, s.number, s.login, "ML 1", *marks, ""])
    table.append(["Student, Test", "4999", "", "0f3c9a1b", "ML 1", *[""] * len(titles), ""])
    return as_csv(table, **how).encode()


def blackboard_list(students):
    header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    table = [header, *([s.last, s.first, s.login, s.number, "", "Yes"] for s in students)]
    return as_csv(table, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16")


def classroom_list(students):
    top = [["Last Name", "First Name", "Email Address", "Set 1"]]
    top += [["Date", "", "", "4 Jan 2027"], ["Points", "", "", "20"]]
    return as_csv([*top, *([s.last, s.first, s.email, ""] for s in students)]).encode()


def roster_for(system, students, week, late=()):
    """(file name, content) of the list that the system gives."""
    if system == "moodle":
        return f"Grades-set-{week}.csv", worksheet(students, week, late)
    if system == "canvas":
        return "Grades.csv", canvas_export(students)
    if system == "blackboard":
        return "gc.xls", blackboard_list(students)
    if system == "classroom":
        return "grades.csv", classroom_list(students)
    return "participants.csv", participants(students)


def moodle_takes_marks(upload, downloaded):
    """The grades by participant number. Anything that Moodle would refuse or skip fails."""
    (header, *table), (own_header, *own) = from_csv(upload), from_csv(downloaded)
    assert header == own_header[:-1] and all(len(row) == len(header) for row in table)
    own, grades = {row[0]: row for row in own}, {}
    for row in table:
        before = own[row[0]]
        assert row[:4] + row[5:] == before[:4] + before[5:-1]  # the dates too, but never a comment
        assert re.fullmatch(r"\d+(\.\d\d?)?", row[4])
        assert float(row[4]) <= float(before[5].replace(",", "."))
        grades[re.search(r"\d+$", row[0])[0]] = float(row[4])
    assert len(grades) == len(table)
    return grades


def moodle_takes_feedback(upload, numbers):
    """Each page by participant number."""
    pages = {}
    with zipfile.ZipFile(io.BytesIO(upload)) as archive:
        for path in archive.namelist():
            folder, name = path.split("/")
            _, number, *plugin, rest = folder.split("_", 4)  # older versions need all five
            assert (plugin, rest) == (["assignsubmission", "file"], "") and number in numbers
            assert not path.startswith((".", "~")) and not name.startswith((".", "~"))
            assert number not in pages
            pages[number] = archive.read(path).decode()
    return pages


def canvas_takes_marks(upload, exported):
    """The assignment's heading, and the marks by user id."""
    assert not upload.startswith(b"\xef\xbb\xbf")
    (header, possible, *table), own = from_csv(upload), from_csv(exported)
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    (heading,) = header[5:]  # any other heading would be offered as a new assignment
    column = own[0].index(heading)
    assert possible == [*own[2][:5], own[2][column]]
    students = {row[1]: row for row in own[3:-1]}
    for row in table:
        assert row[:5] == students[row[1]][:5] and students[row[1]][column] != "EX"
        assert len(row) == 6 and re.fullmatch(r"\d+(\.\d\d?)?", row[5])  # a blank would clear it
    return heading, {row[1]: float(row[5]) for row in table}


def canvas_takes_feedback(upload, downloaded):
    """The Markdown of each notebook, by user id."""
    texts = {}
    with zipfile.ZipFile(io.BytesIO(upload)) as archive:
        for name in archive.namelist():
            assert name in downloaded
            user = next(piece for piece in name.split("_") if piece.isdecimal())
            notebook = json.loads(archive.read(name))
            nbformat.validate(notebook)
            assert {cell["cell_type"] for cell in notebook["cells"]} == {"markdown"}
            assert user not in texts
            texts[user] = "\n".join(cell["source"] for cell in notebook["cells"])
    return texts
