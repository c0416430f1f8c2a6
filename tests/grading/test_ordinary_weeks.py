"""What happens in an ordinary week to one student's mark, and what the instructor is told."""

import json
import shutil

import pytest

from mfcourse.material import ROOT
from mfcourse.publishing.exercises import make_exercise
from tests.grading import lms
from tests.grading.classroom import (
    WRONG,
    add_lines,
    fill_in,
    grade,
    hand_in,
    in_ridge,
    notebook,
    own_flags,
    page_of,
    rows,
    solved_cells,
    zipped,
)
from tests.problem_sets.students import SETS

LAN, MINH, HUNG = STUDENTS = [
    lms.Student(*name.split(), n) for n, name in enumerate(["Lan Trần", "Minh Lê", "Hùng Phạm"])
]
WORK = {LAN: notebook(written="Hers."), MINH: notebook(written="His.")}


def give(out, work, roster=None, week=3, system="moodle"):
    """One more download. Returns each student's row that counts in that week's set."""
    files = {
        p: c for s, own in work.items() for p, c in lms.files_for(system, s, week, own).items()
    }
    n = len(list(out.parent.glob("*.zip")))
    hand_in(out.parent, {f"{n}.zip": zipped(files, n), "roster.csv": roster or ""})
    options = ["--roster", out.parent / "roster.csv"] if roster else []
    return counted(grade(out.parent / f"{n}.zip", out, *options), week)


def counted(book, week=3):
    own = [r for r in book if r["exercise"] == str(week) and r["status"] != "replaced"]
    return {s: row for row in own for s in STUDENTS if s.first in row["name"]}


def uploaded(out):
    return {r["Full name"]: r["Grade"] for r in rows(out / "upload/moodle-set-3-marks.csv")}


def save_on_the_page(out, name, page_before, student, points="", comment=""):
    """As a marker whose copy of the page was made when `page_before` were the marks."""
    (row,) = [row for row in page_before if student.name in row["student"]]
    edits = {f: {"id": name + f, "replaces": row["entries"].split()} for f in ("points", "comment")}
    mark = {"points": points, "comment": comment, "edits": edits}
    folder = json.loads((out / "ledger/ledger.json").read_bytes())["id"]
    saved = {"folder": folder, "marks": {f"Q3.5 {row['answer']} {row['student']}": mark}}
    hand_in(out, {f"{name}-page-marks.json": json.dumps(saved)})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    out = tmp_path_factory.mktemp("week") / "marks"
    give(out, WORK, lms.worksheet(STUDENTS, 3, most="20.00"))
    return out


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded.parent, tmp_path / "term") / "marks"


@pytest.fixture
def marked(out):
    fill_in(out / "instructor-marks.csv", lambda row: {"points": "2"})
    grade(None, out)
    return out


def test_markers_who_disagree_are_put_to_the_instructor(out, capsys):
    blank = rows(out / "instructor-marks.csv")
    save_on_the_page(out, "lan", blank, MINH, "3")
    grade(None, out)
    save_on_the_page(out, "hung", blank, MINH, "0")
    minh = counted(grade(None, out))[MINH]
    both = "3 (lan-page-marks.json) and 0 (hung-page-marks.json)"
    assert (minh["to_mark"], own_flags(minh)) == ("3", [f"Q3.5: the markers disagree: {both}"])
    assert "1 with a mark for you to settle: Minh Lê" in capsys.readouterr().out
    assert not list(out.glob("upload/*"))
    assert both in (out / "written-answers.html").read_text(encoding="utf-8")
    assert "disagree" not in page_of(out, minh)

    fill_in(out / "instructor-marks.csv", lambda row: "Minh" in row["student"] and {"points": "1"})
    for _ in range(2):
        grade(None, out)
        assert uploaded(out) == {MINH.name: "18"}


def test_a_comment_alone_leaves_another_markers_points(out):
    blank = rows(out / "instructor-marks.csv")
    save_on_the_page(out, "lan", blank, MINH, "3")
    save_on_the_page(out, "hung", blank, MINH, comment="Well put: $x^2$.")
    minh = counted(grade(None, out))[MINH]
    assert minh["score"] == "20" and "Well put: <span><math" in page_of(out, minh)


def test_an_invalid_mark_from_the_page_is_passed_over_with_a_word(out, capsys):
    save_on_the_page(out, "lan", rows(out / "instructor-marks.csv"), MINH, "30")
    assert give(out, {MINH: notebook(written="Anew.")})[MINH]["to_mark"] == "3"
    assert "'30' is not a mark from 0 to 3, so it is passed over" in capsys.readouterr().out


@pytest.mark.parametrize("accident", ["older", "deleted", "emptied"])
def test_no_accident_to_the_marks_file_erases_a_mark(graded, marked, capsys, accident):
    path = marked / "instructor-marks.csv"
    fill_in(path, lambda row: {"points": ""})
    if accident == "older":
        shutil.copy(graded / path.name, path)
    elif accident == "deleted":
        path.unlink()
    grade(None, marked)
    assert uploaded(marked) == {LAN.name: "19", MINH.name: "19"}
    assert [row["points"] for row in rows(path)] == ["2", "2"]
    assert "lacked 2 of your marks, which are back" in capsys.readouterr().out


def test_a_mark_is_removed_on_purpose_and_may_be_given_again(marked):
    for typed, score, to_mark in [("remove", "17", "3"), ("2", "19", "0")] * 2:
        fill_in(marked / "instructor-marks.csv", lambda row, typed=typed: {"points": typed})
        lan = counted(grade(None, marked))[LAN]
        assert (lan["score"], lan["to_mark"]) == (score, to_mark)


def test_a_student_may_go_back_to_an_earlier_file(marked):
    assert give(marked, {LAN: notebook("", "", WRONG, written="New.")})[LAN]["score"] == "14"
    assert give(marked, WORK)[LAN]["score"] == "19"
    assert counted(grade(marked.parent / "1.zip", marked))[LAN]["score"] == "19"


def test_a_penalty_waits_for_its_file_and_settles_its_lateness(marked):
    add_lines(marked / "instructor-marks.csv", f"{HUNG.name},Set 3,-2,Late.")
    grade(None, marked)
    assert HUNG.name not in uploaded(marked)
    late = lms.worksheet(STUDENTS, 3, late=[HUNG], most="20.00")
    hung = give(marked, {HUNG: notebook(written="")}, late)[HUNG]
    assert (uploaded(marked)[HUNG.name], own_flags(hung)) == (
        "15",
        ["late: 2 days 3 hours (settled)"],
    )


def test_a_file_that_is_newer_than_the_worksheet_may_be_late(marked):
    flags = own_flags(give(marked, {LAN: notebook(written="Hers.", after=["1"])})[LAN])
    assert flags[-1].startswith("may be late: it is newer than the worksheet")


def test_a_locked_row_is_known_in_any_language(tmp_path, capsys):
    table = lms.from_csv(lms.worksheet(STUDENTS, 3, header=lms.GERMAN, prefix="Osallistuja"))
    for row, word in zip(table[1:], ["Kyllä", "Ei", "Kyllä"], strict=True):
        row[6] = word
    give(tmp_path / "marks", dict.fromkeys(STUDENTS, notebook(written="")), lms.as_csv(table))
    assert "1 locked in Moodle: Minh Lê" in capsys.readouterr().out
    assert len(rows(tmp_path / "marks/upload/moodle-set-3-marks.csv")) == 2


def test_a_correction_goes_up_but_not_over_a_grade_that_was_changed_there(marked, capsys):
    table = lms.from_csv(lms.worksheet(STUDENTS, 3, most="20.00"))
    table[1][4], table[2][4] = "19.00", "12.00"
    fill_in(marked / "instructor-marks.csv", lambda row: {"points": "3"})
    fresh = hand_in(marked.parent, {"fresh.csv": lms.as_csv(table)}) / "fresh.csv"
    grade(None, marked, "--roster", fresh)
    assert uploaded(marked) == {LAN.name: "20"}
    said = capsys.readouterr().out
    assert "Minh Lê [12 there, 20 here]" in said and "Lan Trần [19 to 20]" in said


@pytest.mark.parametrize(("content", "words"), [(b"{", "is damaged"), (b"%PDF", "not a notebook")])
def test_a_student_is_told_of_a_file_that_could_not_be_graded(marked, content, words):
    book = give(marked, {LAN: content, HUNG: content})
    assert book[LAN]["score"] == "19" and "was not graded" in book[LAN]["flags"]
    feedback = (marked / "upload/moodle-set-3-feedback.zip").read_bytes()
    pages = lms.moodle_takes_feedback(feedback, {s.participant(3) for s in STUDENTS})
    assert [words in pages[s.participant(3)] for s in STUDENTS] == [True, False, True]


def test_the_wrong_set_changes_nobodys_maximum(marked):
    give(marked, {HUNG: notebook(cells=solved_cells(1))})
    assert {row["max_total"] for row in rows(marked / "totals.csv")} == {"20"}


def test_functions_pasted_into_the_next_set_are_no_hand_in_of_this_one(marked):
    pasted = [text for kind, text in solved_cells(3) if text.startswith("def ")]
    assert len(pasted) >= 3
    give(marked, {LAN: notebook(cells=solved_cells(1), before=pasted)}, week=1, system="plain")
    assert [r["score"] for r in rows(marked / "gradebook.csv") if r["exercise"] == "3"] == [
        "",
        "19",
        "19",
    ]


def test_a_leavers_number_does_not_pass_on_their_marks(tmp_path):
    hand_in(tmp_path, {"in/a.ipynb": notebook("Lan", "1"), "a": "name,number\nLan,1\nMinh,2"})
    hand_in(tmp_path, {"b": "name,number\nHùng,1\nMinh,2"})
    grade(tmp_path / "in", tmp_path / "out", "--roster", tmp_path / "a")
    book = grade(None, tmp_path / "out", "--roster", tmp_path / "b")
    assert {(row["status"], row["score"]) for row in book if row["name"] == "Hùng"} == {
        ("nothing handed in", "")
    }
    assert [row["status"] for row in book if row["file"]] == ["held back"]


def test_a_run_fails_if_a_final_mark_is_in_no_upload(marked, monkeypatch):
    monkeypatch.setattr("mfcourse.grading.reports.upload.to_csv", lambda table: "")
    with pytest.raises(SystemExit, match="do not balance: Lan Trần"):
        grade(None, marked)


OWN_WORDS = "Either side can be scaled freely."
BLANK = [(c["cell_type"], "".join(c["source"])) for c in make_exercise(SETS[3].notebook)["cells"]]
PLACE = next(n for n, (_, text) in enumerate(BLANK) if text.startswith("**Answer 3.5"))


@pytest.mark.parametrize(
    ("place", "cells"),
    [
        (PLACE, [("markdown", f"### My answer\n{OWN_WORDS}")]),
        (PLACE, [("markdown", BLANK[PLACE][1][:-3] + f" {OWN_WORDS}" + BLANK[PLACE][1][-3:])]),
        (PLACE, [BLANK[PLACE], ("code", f"# {OWN_WORDS}")]),
        (PLACE, [("code", OWN_WORDS)]),
        (PLACE - 1, [("markdown", f"{BLANK[PLACE - 1][1]}\n\n{OWN_WORDS}")]),
    ],
)
def test_a_written_answer_in_the_wrong_place_is_shown_for_marking(out, place, cells):
    hung = give(out, {HUNG: notebook(cells=[*BLANK[:place], *cells, *BLANK[place + 1 :]])})[HUNG]
    assert hung["to_mark"] == "3"
    assert OWN_WORDS in (out / "written-answers.html").read_text(encoding="utf-8")


def test_everybody_has_a_box_and_a_blank_exercise_has_no_answer(out):
    assert (out / "written-answers.html").read_text(encoding="utf-8").count("<input") == 3
    assert give(out, {HUNG: notebook(cells=BLANK)})[HUNG]["to_mark"] == "0"


def test_bare_bars_in_a_tables_formula_lose_nothing(out):
    table = "| a | b |\n|---|---|\n| $|P|/|Q|$ | tends to one |"
    page = page_of(out, give(out, {HUNG: notebook(written=table)})[HUNG])
    assert "<td>tends to one</td>" in page


@pytest.mark.parametrize(
    ("before", "line", "score", "flag"),
    [
        ("%pylab inline", "W = diag(w)", "17", ""),
        ("twice = %time 1 + 1", "W = np.diag(w) * twice / 2", "17", ""),
        (
            "1 + 1",
            "W = np.diag(w) * _ / 2",
            "14",
            "Q3.2 uses IPython's `_`, which the grader does not have",
        ),
    ],
)
def test_what_only_ipython_has_gives_the_same_mark_or_a_flag(out, before, line, score, flag):
    work = notebook("", "", ("W = np.diag(w)", line), before=[before], written="")
    hung = give(out, {HUNG: work})[HUNG]
    assert (hung["score"], hung["flags"]) == (score, flag)


def test_feedback_on_an_error_starts_with_its_cause_and_shows_the_code_once(out):
    page = page_of(out, give(out, {HUNG: notebook("", "", in_ridge("W = = 1"))})[HUNG])
    card = page[page.index('id="q3.2"') : page.index('id="q3.3"')]
    assert card.index("SyntaxError") < card.index("numbered") and card.count("W = np.diag") == 1


def canvas_export(*edits, titles=("Set 3",)):
    export = lms.canvas_export(STUDENTS, titles).decode()
    for old, new in edits:
        assert old in export
        export = export.replace(old, new, 1)
    return export


@pytest.mark.parametrize(
    ("export", "words"),
    [
        (canvas_export(("u0x,ML 1,", "u0x,ML 1,N/A")), "1 not assigned this in Canvas: Trần, Lan"),
        (canvas_export(titles=["Set 3 Final Score"]), "Canvas would drop (rename the assignment)"),
        (canvas_export(("10.00", '"1,500.00"')), "1 in upload/canvas-set-3-marks.csv"),
    ],
)
def test_odd_cells_in_canvas_get_their_true_cause(tmp_path, capsys, export, words):
    give(tmp_path / "marks", {LAN: notebook(written="")}, export, system="canvas")
    assert words in capsys.readouterr().out


def test_a_canvas_name_with_combining_marks_gets_its_feedback(tmp_path):
    name = f"สุขใจน้ำ_{LAN.canvas_id}_88001_a.ipynb"
    hand_in(tmp_path, {f"in/{name}": notebook(written=""), "export": canvas_export()})
    grade(tmp_path / "in", tmp_path / "out", "--roster", tmp_path / "export")
    feedback = (tmp_path / "out/upload/canvas-set-3-feedback.zip").read_bytes()
    assert list(lms.canvas_takes_feedback(feedback, [name])) == [LAN.canvas_id]


def test_a_penalty_stays_with_its_student_when_a_namesake_joins(marked, capsys):
    add_lines(marked / "instructor-marks.csv", f"{HUNG.name},Set 3,-2,Late.")
    grade(None, marked)
    namesake = lms.Student(HUNG.first, HUNG.last, 7)
    roster = lms.worksheet([*STUDENTS, namesake], 3, most="20.00")
    give(marked, dict.fromkeys([HUNG, namesake], notebook(written="")), roster)
    table = rows(marked / "upload/moodle-set-3-marks.csv")
    grades = {row["Email address"]: row["Grade"] for row in table}
    assert (grades[HUNG.email], grades[namesake.email]) == ("15", "17")

    add_lines(marked / "instructor-marks.csv", f"{HUNG.name},Set 3,-5,")
    grade(None, marked)
    assert "does not fit exactly one student" in capsys.readouterr().out


def test_a_changed_name_or_a_grade_in_words_does_not_let_an_upload_replace_it(marked, capsys):
    table = lms.from_csv(lms.worksheet(STUDENTS, 3, most="20.00"))
    table[1][1], table[1][4], table[2][4] = "Lan Võ", "12.00", "Pass"
    fresh = hand_in(marked.parent, {"fresh.csv": lms.as_csv(table)}) / "fresh.csv"
    grade(None, marked, "--roster", fresh)
    assert not list(marked.glob("upload/*.csv"))
    assert "Minh Lê [Pass there, 19 here]" in capsys.readouterr().out


@pytest.mark.parametrize("lesson", ["03-als.ipynb", "vi/14-implicit-feedback.ipynb"])
def test_a_lesson_that_is_handed_in_is_called_the_lesson(out, lesson):
    hung = give(out, {HUNG: (ROOT / "notebooks" / lesson).read_bytes()})[HUNG]
    assert "the lesson, not its problem set" in (out / "summary.html").read_text(encoding="utf-8")
    assert "This is the lesson" in page_of(out, hung)
