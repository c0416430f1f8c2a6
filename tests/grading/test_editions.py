"""A student reads the language of their notebook, and the instructor reads English."""

import json
import re
import shutil
import unicodedata

import pytest

from mfcourse.grading.intake.editions import language_of
from mfcourse.grading.reports.prose import drawn
from mfcourse.language import LANGUAGES, speaking
from mfcourse.material import ROOT
from tests.grading import lms
from tests.grading.classroom import (
    STORED,
    UNWEIGHTED,
    cells_of,
    fill_in,
    grade,
    hand_in,
    notebook,
    own_flags,
    page_of,
    rows,
    solved_cells,
    zipped,
)
from tests.problem_sets.students import SETS

OLD = cells_of(STORED / "format-2/03-als.ipynb")  # Vietnamese, from before `use_language`
CHOICE = 'from mfcourse import use_language\nuse_language("vi")'
ANA, LAN, MINH = STUDENTS = [
    lms.Student(*name.split(), index)
    for index, name in enumerate(["Ana Diaz", "Lan Võ", "Minh Lê"])
]
SPOILT = (
    "def size_ratios(*given):\n    import not_installed",
    "def cheapest_factors(*given):\n    import os\n    os._exit(0)",
    "by_hand_3_1 = [0,73, 4,09]",
)


def work(cells, **more):
    """With a named mistake, and a fault of each kind."""
    spoilt = {code[:11]: code for code in SPOILT}
    cells = [(kind, spoilt.get(text[:11], text)) for kind, text in cells]
    return notebook("", "", UNWEIGHTED, cells=cells, written="![](a.png) <script>", **more)


def give(out, week, notebooks, attempt=0):
    files = {}
    for student, content in notebooks.items():
        files |= lms.files_for("canvas", student, week, content, attempt=attempt)
    hand_in(out.parent, {"in.zip": zipped(files), "roster": lms.canvas_export(STUDENTS)})
    grade(out.parent / "in.zip", out, "--roster", out.parent / "roster")
    return files


def pages(out):
    """Ana's, Lan's and Minh's."""
    book = rows(out / "gradebook.csv")
    return [page_of(out, next(r for r in book if s.first in r["name"])) for s in STUDENTS]


def languages(page):
    """Of the page, and then of each set, the highest first."""
    return re.findall(r'<(?:html|article) lang="(\w+)"', page)


@pytest.fixture(scope="module")
def first_week(tmp_path_factory):
    out, english = tmp_path_factory.mktemp("term") / "marks", solved_cells()
    files = give(out, 3, {ANA: work(english), LAN: work(OLD), MINH: work(english, after=[CHOICE])})
    fill_in(out / "instructor-marks.csv", lambda row: {"points": "2", "comment": "<b>{x} 5%"})
    grade(None, out)
    return out, files


def test_the_instructor_sees_no_difference(first_week):
    out = first_week[0]
    (ana, *others) = [(row["score"], own_flags(row)) for row in rows(out / "gradebook.csv")]
    assert others == [ana, ana] and ana[0] == "6"
    assert [flag.split(": ")[1] for flag in ana[1]] == [
        "SyntaxError",
        "ModuleNotFoundError",
        "ended the Python process",
    ]
    assert "3.2: the weights ignored (3)" in (out / "summary.html").read_text(encoding="utf-8")
    marking = (out / "written-answers.html").read_text(encoding="utf-8")
    assert marking.count("A picture that is not") == 3


def test_each_student_reads_their_own_language(first_week):
    out, files = first_week
    upload = lms.canvas_takes_feedback(
        (out / "upload/canvas-set-3-feedback.zip").read_bytes(), files
    )
    sentences = {
        "Feedback for": "Nhận xét bài làm của",
        "You have 6 of 20 points": "Bạn được 6 trên 20 điểm",
        "Likely cause": "Nguyên nhân có thể là",
        "in size_ratios, at": "trong size_ratios, tại dòng",
        "is in a cell that raised SyntaxError": "ô đó gây ra lỗi SyntaxError",
        "Use a point": "bằng dấu chấm",
        "ended the Python process": "làm tiến trình Python kết thúc",
        "Code cell": "Ô mã thứ",
    }
    for student, page in zip(STUDENTS, pages(out), strict=True):
        for text in (page, upload[student.canvas_id]):
            assert {english in text for english in [*sentences, SETS[3].title]} == {student == ANA}
            assert {translated in text for translated in sentences.values()} == {student != ANA}
            assert "<b>" not in text and "{x} 5%" in text


def test_a_page_follows_the_student_from_week_to_week(first_week, tmp_path):
    out = shutil.copytree(first_week[0], tmp_path / "marks")
    give(out, 1, {ANA: notebook(cells=solved_cells(1), after=[CHOICE])})
    give(out, 3, {MINH: work(solved_cells())}, attempt=1)
    ana, lan, minh = pages(out)
    assert languages(ana) == ["vi", "en", "vi"] and "Likely cause" in ana and "Hiện bạn" in ana
    assert languages(lan) == ["vi"] * 3 and "Chưa nhận được notebook nào" in lan
    assert languages(minh) == ["en"] * 3 and "No notebook of yours" in minh
    assert "You have 6 of 20 points" in minh  # the written answer has kept its mark


@pytest.mark.parametrize(
    ("cells", "lang"),
    [
        ([(kind, unicodedata.normalize("NFD", text)) for kind, text in OLD], "vi"),
        ([*OLD, ("code", "use_language('en')")], "en"),
        ([*OLD, ("code", "use_language('xx')")], "vi"),
        ([*solved_cells(), ("code", "# use_language('vi')"), ("markdown", CHOICE)], "en"),
        ([("code", "x = 1")], "en"),
    ],
)
def test_the_edition_is_told_from_the_cells(cells, lang):
    assert language_of(cells) == lang


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_an_untouched_exercise_is_of_its_edition_and_has_no_written_answer(lang):
    for problem_set in SETS.values():
        path = ROOT / "exercises" / lang / problem_set.path.name
        assert language_of([cell for cell in cells_of(path) if cell[0] != "code"]) == lang
        assert problem_set.written_answers(json.loads(path.read_bytes())["cells"]) == {}, path


def test_the_same_answer_is_drawn_for_each_reader():
    with speaking("vi"):
        assert "Một hình" in drawn("![](b.png)")
    assert "A picture" in drawn("![](b.png)")
