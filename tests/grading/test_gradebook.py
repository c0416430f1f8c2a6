"""A class's download, from the zip to the instructor's own marks."""

import io
import unicodedata
import zipfile

import pytest

from mfcourse.grading import collecting
from mfcourse.grading.students import Student, identify, read_roster
from mfcourse.grading.submission import Submission
from tests.grading.classroom import CHECKED, grade, hand_in, in_ridge, notebook, rows, solved_cells

FORMULA, MARKUP = '=HYPERLINK("x")', "<script>alert(1)</script>"
WRONG = in_ridge("return 0")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    download = {
        "Lan_11_assignsubmission_file_/bài 3.ipynb": notebook("Lan", "007"),
        "Lan_11_assignsubmission_file_/again.ipynb": notebook("lan", "007", WRONG),
        "Lan_11_assignsubmission_file_/work.zip": zipped(
            {"x": notebook("Lan", "007", cells=solved_cells(1))}
        ),
        "Lan_11_assignsubmission_file_/.ipynb_checkpoints/x-checkpoint.ipynb": notebook(),
        "__MACOSX/._x.ipynb": b"\0",
        "Lan_12_assignsubmission_file_/x.ipynb": notebook("Lan", "008", WRONG),
        unicodedata.normalize("NFD", "Hùng_13_assignsubmission_file_/x.pdf"): b"%PDF-1.7",
        "cut short.ipynb": notebook()[:200],
        "scratch.ipynb": notebook(cells=["print(1)"]),
        "../../escape.ipynb": notebook(FORMULA + MARKUP, "", ("The product", MARKUP)),
    }
    roster = "STT;MSSV;Họ;Tên\n1;7;;Lan\n2;8;;Lan\n3;9;;Hùng\n4;10;;Minh\n"
    hand_in(folder, {"class.zip": zipped(download), "roster.csv": roster.encode("utf-8-sig")})
    grade(folder / "class.zip", folder / "out", "--roster", folder / "roster.csv")
    return folder / "out"


def test_every_file_and_every_absence_has_a_row(out):
    table = {
        (r["student"], r["exercise"], r["score"], r["status"]) for r in rows(out / "gradebook.csv")
    }
    assert table >= {
        ("Lan (7)", "3", "17", "duplicate: counted"),
        ("Lan (7)", "3", "14", "duplicate: not counted"),
        ("Lan (8)", "3", "14", "ok"),
        ("Lan (8)", "1", "", "nothing handed in"),
        ("Hùng (9)", "", "", "not a notebook"),
        ("Hùng (9)", "3", "", "no gradable file"),
        ("Minh (10)", "3", "", "nothing handed in"),
        ("cut short.ipynb", "", "", "corrupt notebook"),
        ("scratch.ipynb", "", "", "no problem set recognised"),
    }
    assert sum(bool(row["file"]) for row in rows(out / "gradebook.csv")) == 8
    assert not list(out.parents[2].glob("**/escape.ipynb"))


def test_totals_have_one_row_a_student_across_sets(out):
    (lan,) = [row for row in rows(out / "totals.csv") if row["student"] == "Lan (7)"]
    assert float(lan["total"]) == float(lan["set_1"]) + CHECKED > CHECKED


def test_names_and_answers_stay_text(out):
    for path in out.glob("*.csv"):
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        assert not [c for row in rows(path) for c in row.values() if c.startswith(tuple("=+-@"))]
    assert not [path for path in out.rglob("*.html") if b"<script" in path.read_bytes()]
    assert (out / "written-answers.html").read_bytes().count(b"&lt;script&gt;") == 2


def test_own_marks_survive_regrading_in_the_form_that_excel_saves(tmp_path, capsys):
    folder, out = hand_in(tmp_path / "in", {"a": notebook("Hùng", "1", WRONG)}), tmp_path / "out"
    assert grade(folder, out)[0]["to_mark"] == "3"
    seed, marks = (out / "seed.txt").read_bytes(), out / "instructor-marks.csv"
    assert [(row["student"], row["question"]) for row in rows(marks)] == [("Hùng (1)", "Q3.5")]
    typed = (
        "student;question;points;comment\r\nHùng (1);Q3.5;2,5;Tốt\r\n1;Q3.2;1;\r\nNobody;Q3.1;1;"
    )
    marks.write_bytes(typed.encode("utf-8-sig"))

    with pytest.raises(SystemExit, match="already has a gradebook"):
        grade(folder, out)
    hand_in(folder, {"late": notebook("Minh", "2")})
    hung, _ = grade(folder, out, "--regrade")
    assert (hung["score"], hung["to_mark"]) == ("17.5", "0")
    assert "Tốt" in (out / hung["feedback"]).read_text(encoding="utf-8")
    assert "line 4: 'Nobody' fits 0 students" in capsys.readouterr().out
    assert marks.read_bytes().decode("utf-8-sig") == typed + "\r\nMinh (2);Q3.5;;\r\n"
    assert (out / "seed.txt").read_bytes() == seed

    marks.write_bytes(typed.replace("2,5", "30").encode())
    with pytest.raises(SystemExit, match="line 2: '30' is not a mark from 0 to 3"):
        grade(folder, out, "--regrade")


def test_the_output_folder_may_hold_the_submissions(tmp_path):
    assert grade(hand_in(tmp_path / "in", {"a.ipynb": notebook()}), tmp_path)[0]["status"] == "ok"


def test_an_archive_past_the_limit_is_refused_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr(collecting, "LARGEST_ARCHIVE", 10_000)
    hand_in(tmp_path, {"big.zip": zipped({"a.ipynb": bytes(20_000)}), "bad.zip": b"PK"})
    for name, message in (("big.zip", "unpacks to more than"), ("bad.zip", "cannot be read")):
        with pytest.raises(SystemExit, match=message):
            grade(tmp_path / name, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([("a", "Hùng", "1"), ("b", "HUNG", "01"), ("c", "", "1")], ["Hùng (1)"] * 3),
        ([("a", "Lan", "1"), ("b", "Minh", "1")], ["Lan (1)", "Minh (1)"]),
        ([("a/x", "Lan", ""), ("b/x", "Lan", "")], ["Lan [a/x]", "Lan [b/x]"]),
        ([("lan_5_61_x", "Lan", ""), ("lan_5_62_y", "", ""), ("z", "", "")], ["Lan", "Lan", "z"]),
    ],
)
def test_who_is_who(files, expected):
    assert list(map(str, identify([Submission(*file, 3) for file in files], []))) == expected


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ("name\nLê Minh\n", Student("Lê Minh")),
        (
            "Class list\n\nFirst name,Last name,ID number,Email\nMinh,Lê,05,x\n",
            Student("Minh Lê", "05"),
        ),
        ('Student,ID,SIS User ID\n"Lê, Minh",99,05\n', Student("Lê, Minh", "05")),
    ],
)
def test_rosters(tmp_path, text, student):
    assert read_roster(hand_in(tmp_path, {"r.csv": text.encode()}) / "r.csv") == [student]
