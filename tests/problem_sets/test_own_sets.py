"""An instructor's own set or exam, from an empty folder to a gradebook."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from mfcourse.checking.record import from_bytes
from mfcourse.cli import main
from mfcourse.material import ROOT
from mfcourse.notebook_files import read, source, with_source, write
from mfcourse.problem_sets import load_sets
from mfcourse.problem_sets.cells import code
from tests.grading.classroom import rows
from tests.problem_sets.students import SETS

STORED = Path(__file__).with_name("stored")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")


def mfcourse(command):
    main(shlex.split(command.removeprefix("mfcourse ")))


def edit(path, *edits, save_as=None):
    notebook = read(Path(path))
    for old, new in edits:
        assert any(old in source(cell) for cell in notebook["cells"]), old
        notebook["cells"] = [with_source(c, source(c).replace(old, new)) for c in notebook["cells"]]
    write(notebook, Path(save_as or path))


def text_of(path):
    return "\n".join(map(source, read(Path(path))["cells"]))


def test_the_exam_of_the_docs_goes_from_an_empty_folder_to_a_gradebook():
    page = (ROOT / "docs" / "questions.md").read_text(encoding="utf-8").split("\n## The cells")[0]
    blocks = re.findall(r"^```(\w+)\n(.*?)\n```", page, re.DOTALL | re.MULTILINE)
    new, assign, grade = (text for kind, text in blocks if kind == "sh")
    mfcourse(new)
    path = Path("../exams/midterm.ipynb")
    template, kinds = read(path), {"markdown": "markdown", "python": "code"}
    typed = [{"cell_type": kinds[k], "metadata": {}, "source": t} for k, t in blocks if k != "sh"]
    write(template | {"cells": template["cells"][:4] + typed + template["cells"][-1:]}, path)
    mfcourse(assign)

    (copy,) = Path("../for-students").iterdir()
    assert not re.search(r"\(5 \+|>= 4|hated|Rubric|Marking|check\(", text_of(copy))
    for name, number, by_hand, compare in ("Lan", 1, 0.67, ">="), ("Minh", 2, 0.5, ">"):
        edit(
            copy,
            ('name = ""', f'name = "{name}"'),
            ('number = ""', f'number = "{number}"'),
            ("= ...", f"= [3.67, {by_hand}]"),
            ("raise NotImplementedError", f"return (stars {compare} 4).sum() / len(stars)"),
            ("line)*", f"line)*\n\n{name} thinks that a blank is *no news*."),
            save_as=f"../handed-in/{name}.ipynb",
        )
    mfcourse(grade)
    gradebook = rows(Path("../marks/gradebook.csv"))
    marks = [[float(row[key]) for key in ("score", "to_mark", "max_score")] for row in gradebook]
    assert marks == [[5, 2, 7], [1, 2, 7]]
    assert "4 stars left out" in Path("../marks/summary.html").read_text(encoding="utf-8")
    to_mark = Path("../marks/written-answers.html").read_text(encoding="utf-8")
    assert "Minh thinks" in to_mark and "the harm that a 0 does" in to_mark


def test_homework_comes_with_checks_that_work_beside_it(monkeypatch, capsys):
    mfcourse("new mine")
    mfcourse("assign mine --out copy")
    edit("copy/set-101.ipynb", ("raise NotImplementedError", "return (R > 0).sum(axis=1).max()"))
    with pytest.raises(SystemExit, match="Somebody has worked in"):
        mfcourse("assign mine --out copy")
    for folder, said in (("../mine", "Total: 5 of 5 points"), ("../copy", "0 taken for a blank")):
        monkeypatch.chdir(folder if Path(folder).exists() else folder[3:])
        names = {"__name__": "__main__"}
        for cell in read(Path("set-101.ipynb"))["cells"]:
            exec(code(cell), names)
        assert said in capsys.readouterr().out


def test_an_exam_takes_no_checks_and_no_other_set_with_it():
    mfcourse("new mine")
    mfcourse("new mine --name final")
    with pytest.raises(SystemExit, match=r"Name the one notebook.*final\.ipynb or"):
        mfcourse("assign mine --out copy")
    mfcourse("assign mine/final.ipynb --out copy")
    mfcourse("assign mine/final.ipynb --out copy --no-checks")
    assert [path.name for path in Path("copy").iterdir()] == ["final.ipynb"]
    assert "## 102.1" in text_of("copy/final.ipynb")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("rated.sum", "rate.sum", "question 101.2: the worked answer raised NameError"),
        ("return rated", "rated", "question 101.2: the worked answer returns nothing"),
        ("    rated =", "    R[0, 0] = 9\n    rated =", "101.2: the worked answer changes its arg"),
        ("rated = ~", "rated = = ~", "question 101.2: SyntaxError"),
        ("cases=cases,", "", "question 101.2: a function needs a cell with"),
        ("rng.integers", "rng.integer", "question 101.2: AttributeError"),
        ('{"R": np.where(', '{"f": len, "R": np.where(', "101.2: the worked answer raised TypeE"),
        ("for shape in ((4, 9), (12, 30))", "for shape in ()", "101.2: its cases never change"),
        ('"axis=1": "axis=0"', '"axis=2": "axis=0"', 'users": the worked answer has no'),
        ('"R > 0"', '"R >= 0"', 'the mistake "0 taken for a blank": it passes every case'),
        ("marking = Marking(\n    cases", "Marking(\n    cases", "101.2: write marking = Marking"),
        ("    # BEGIN SOLUTION\n", "", "question 101.2: it has no answer"),
        ("[3.4 - 0.5 + 0.35, 3.4 - 0.5 - 0.75]", "'3 - 0.5'", "question 101.1: "),
        ("**Answer 101.3**", "Answer:", "question 101.3: it has no answer"),
        ("**Answer 101.3**", "**Answer 101.4**", 'must open with "**Answer 101.3**"'),
        ("**Rubric.**", "Marks:", "101.3: a Markdown cell below its answer would be handed out"),
        ("by_hand_101_1", "most_ratings", "101.2: question 101.1 already uses the name"),
        ("0.75]\n# END SOLUTION", "0.75]\n# END SOLUTION\ncheck('101.1')", "a cell of its own"),
        ("user (3 points)", "user [3]", 'write the heading "## 101.2 The busiest user [3]" like'),
        ("## 101.2", "### 101.2", 'write the heading "### 101.2'),
        ("## 101.2", "## 101.1", "two questions have the id 101.1"),
        ("101.", "1.", "numbers below 100 are the course's"),
    ],
)
def test_a_faulty_question_is_named_and_nothing_is_handed_out(old, new, said):
    mfcourse("new mine")
    edit("mine/set-101.ipynb", (old, new))
    with pytest.raises(SystemExit) as stop:
        mfcourse("assign mine --out copy")
    assert said in str(stop.value) and "set-101.ipynb" in str(stop.value)
    assert not Path("copy").exists()


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("assign mine --out mine", "holds the answers"),
        ("assign mine --out .", "holds the answers"),
        ("assign nowhere --out copy", "There is no nowhere"),
        ("new mine --number 101", "Choose a number"),
        ("new mine --name set-101", "already there"),
        (f"new {shlex.quote(str(ROOT / 'docs' / 'exam'))}", "inside the course"),
    ],
)
def test_the_answers_are_neither_overwritten_nor_put_where_they_would_be_shared(command, said):
    mfcourse("new mine")
    before = Path("mine/set-101.ipynb").read_bytes()
    with pytest.raises(SystemExit, match=said):
        mfcourse(command)
    assert Path("mine/set-101.ipynb").read_bytes() == before


def test_a_copy_of_a_course_set_takes_its_place_for_that_instructor_alone():
    Path("mine").mkdir()
    edit(shutil.copy(SETS[7].path, "mine"), ("down (2 points)", "down (2.5 points)"))
    assert load_sets(Path("mine"))[7].questions["7.1"].points == 2.5
    assert load_sets()[7].questions["7.1"].points == 2


def test_a_stored_set_and_its_record_still_open():
    """stored/ holds the template and its record as first released. Never edit them."""
    record = from_bytes((STORED / "set-101.checks").read_bytes())
    assert load_sets(STORED)[101].record().questions == record.questions
    assert [key.right[0].value for key in record.keys.values() if key.right][1] == 3
