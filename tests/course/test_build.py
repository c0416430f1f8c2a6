"""Generated notebooks: up to date, and never written over someone's work."""

import os
import shutil

import pytest

from mfcourse.errors import CourseError
from mfcourse.material import ROOT, notebooks_in
from mfcourse.notebook_files import read, source, with_source, write
from mfcourse.publishing.build import build, for_students, generated
from mfcourse.publishing.exercises import make_exercise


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


@pytest.mark.parametrize(
    "text", ["# BEGIN SOLUTION\nx = 1", "#BEGIN SOLUTION\nx = 1\n#END SOLUTION"]
)
def test_a_mistyped_marker_stops_the_build(text):
    with pytest.raises(CourseError, match="stray solution marker"):
        make_exercise({"cells": [{"id": "a", "cell_type": "code", "metadata": {}, "source": text}]})


def copy_first_set(root):
    for folder in ("notebooks", "solutions"):
        (root / folder).mkdir()
        shutil.copy(notebooks_in(folder)[0], root / folder)


def test_build_keeps_a_students_work_unless_forced_and_never_hands_it_out(tmp_path):
    copy_first_set(tmp_path)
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


@pytest.mark.parametrize("lang", ["en", "vi"])
def test_only_the_courses_own_notebooks_are_published(tmp_path, lang):
    copy_first_set(tmp_path)
    build(tmp_path)
    before, solution = list(for_students(lang, tmp_path)), notebooks_in("solutions")[0]
    for folder in ("notebooks", "exercises", "exercises/vi", "solutions"):
        shutil.copy(solution, tmp_path / folder / f"{solution.stem}-mine.ipynb")
    shutil.copy(solution, tmp_path / "solutions" / "13-exam.ipynb")
    assert list(for_students(lang, tmp_path)) == before
    shutil.copy(solution, tmp_path / "notebooks" / "14-exam.ipynb")
    with pytest.raises(CourseError, match=r"14-exam\.ipynb holds solutions"):
        for_students(lang, tmp_path)


def test_a_faulty_question_stops_the_build_by_name_before_anything_is_written(tmp_path):
    copy_first_set(tmp_path)
    (path,) = notebooks_in("solutions", root=tmp_path)
    path.write_bytes(path.read_bytes().replace(b"return means\\n", b"return mean\\n"))
    with pytest.raises(CourseError, match=r"question 1\.2: the worked answer raised NameError"):
        build(tmp_path)
    assert not (tmp_path / "exercises").exists()
