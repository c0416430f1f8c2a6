"""Notebooks that students have saved must grade in every later release.

stored/format-1 holds each problem set in the format of version 1.0.0, solved by a model that
had seen only the statements. Never edit those files: add a folder for a new format.
"""

from pathlib import Path

from tests.grading.classroom import grade, rows


def test_stored_notebooks_keep_their_marks(tmp_path):
    stored = Path(__file__).with_name("stored")
    gradebook = grade(stored / "format-1", tmp_path, "--seed", 1)
    assert [(row["exercise"], row["status"], row["flags"]) for row in gradebook] == [
        (str(number), "ok", "") for number in range(1, 13)
    ]
    marks = {row["question"]: row for row in rows(tmp_path / "questions.csv")}
    project = marks.pop("Q12.4")
    assert float(project["points"]) > 5
    earned = [row for row in marks.values() if row["result"] in ("correct", "written")]
    assert len(earned) == 70
