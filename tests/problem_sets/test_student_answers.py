"""Each set's lists of wrong and right answers, written as students write them."""

from importlib import import_module

import pytest

from mfcourse.problem_sets import set_numbers
from tests.problem_sets.students import verdict_on

MODULES = [import_module(f"tests.problem_sets.answers{number:02}") for number in set_numbers()]
WRONG = [row for module in MODULES for row in module.WRONG_ANSWERS]
RIGHT = [row for module in MODULES for row in module.OTHER_RIGHT_ANSWERS]


@pytest.mark.parametrize("row", WRONG, ids=lambda row: f"q{row[0]} {row[1]}")
def test_a_wrong_answer_is_told_its_mistake(row):
    question_id, name, *edits = row
    verdict = verdict_on(question_id, *edits)
    assert (verdict.status, verdict.mistake) == ("wrong", name), verdict.message
    assert f"Likely cause: {name}." in verdict.message


@pytest.mark.parametrize("row", RIGHT, ids=lambda row: f"q{row[0]}")
def test_another_right_answer_passes(row):
    question_id, code = row
    for seed in (0, 3):
        verdict = verdict_on(question_id, code=code, seed=seed)
        assert verdict.status == "correct", verdict.message
