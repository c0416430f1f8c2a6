"""Generated notebooks: up to date, free of answers, and never written over someone's work."""

import ast
import os
import shutil

import pytest

from mfcourse.cli import main
from mfcourse.errors import CourseError
from mfcourse.material import ROOT, notebooks_in
from mfcourse.publishing.build import build, for_students, generated
from mfcourse.publishing.exercises import SOLUTION, make_exercise
from mfcourse.publishing.notebook_files import read, source, tags, with_source, write


def as_shipped(path):
    """Skips a notebook that a student has run; CI skips none."""
    notebook = read(path)
    was_run = any(cell.get("execution_count") for cell in notebook["cells"])
    was_saved = "version" in notebook["metadata"]["language_info"]
    if was_run and was_saved and not os.environ.get("CI"):
        pytest.skip("somebody is working in it")
    return notebook


def contents(notebook):
    return [(c["id"], source(c), c["metadata"], c.get("outputs")) for c in notebook["cells"]]


@pytest.mark.parametrize(
    ("path", "expected"),
    [pytest.param(p, n, id=str(p.relative_to(ROOT))) for p, n in generated(ROOT)],
)
def test_nothing_has_drifted(path, expected):
    english_lesson = ROOT / "notebooks" / path.name
    if path.parent.parent == english_lesson.parent:
        as_shipped(english_lesson)
    assert contents(as_shipped(path)) == contents(expected), "run: mfcourse build"


@pytest.mark.parametrize("path", notebooks_in("solutions"), ids=lambda path: path.stem)
def test_no_answer_leaks(path):
    cells = read(path)["cells"]
    exercise = as_shipped(ROOT / "exercises" / path.name)
    code = "\n".join(source(cell) for cell in exercise["cells"] if cell["cell_type"] == "code")
    everything = "\n".join(map(source, exercise["cells"]))
    blocks = [block for cell in cells for _, block in SOLUTION.findall(source(cell))]
    assert blocks and not any(cell.get("outputs") for cell in exercise["cells"])
    for secret in blocks + [source(cell) for cell in cells if "solution" in tags(cell)]:
        assert secret.strip() not in (code if secret in blocks else everything)
    for function in (n for n in ast.parse(code).body if isinstance(n, ast.FunctionDef)):
        if "raise NotImplementedError" in ast.unparse(function):
            assert isinstance(function.body[-1], ast.Raise), function.name


@pytest.mark.parametrize(
    "text", ["# BEGIN SOLUTION\nx = 1", "#BEGIN SOLUTION\nx = 1\n#END SOLUTION"]
)
def test_a_mistyped_marker_stops_the_build(text):
    with pytest.raises(CourseError, match="stray solution marker"):
        make_exercise({"cells": [{"id": "a", "cell_type": "code", "metadata": {}, "source": text}]})


def test_build_keeps_a_students_work_unless_forced_and_never_hands_it_out(tmp_path):
    for folder in ("notebooks", "solutions"):
        (tmp_path / folder).mkdir()
        shutil.copy(notebooks_in(folder)[0], tmp_path / folder)
    exercise, *_ = build(tmp_path)
    assert build(tmp_path) == []
    fresh, worked = read(exercise), read(exercise)
    worked["cells"][2] = with_source(worked["cells"][2], 'student_name = "Lan"')
    write(worked, exercise)
    with pytest.raises(CourseError, match="has been edited"):
        build(tmp_path)
    assert read(exercise) == worked
    assert dict(for_students("en", tmp_path))[exercise.relative_to(tmp_path)] == fresh
    build(tmp_path, force=True)
    assert read(exercise) == fresh


@pytest.mark.parametrize(("lang", "folder"), [("en", "exercises"), ("vi", "exercises/vi")])
def test_init_writes_a_copy_without_solutions_and_overwrites_nothing(tmp_path, lang, folder):
    main(["init", str(tmp_path), "--lang", lang])
    exercises = sorted((tmp_path / folder).glob("*.ipynb"))
    assert [path.name for path in exercises] == [path.name for path in notebooks_in("solutions")]
    assert (tmp_path / "library/mfcourse/data/NOTICE.md").exists()
    assert "matplotlib" in (tmp_path / "requirements.txt").read_text(encoding="utf-8")
    assert not [p for p in tmp_path.rglob("*.*") if b"BEGIN SOLUTION" in p.read_bytes()]
    exercises[0].write_bytes(b"my work")
    exercises[1].unlink()
    main(["init", str(tmp_path), "--lang", lang])
    assert exercises[0].read_bytes() == b"my work" and exercises[1].exists()
