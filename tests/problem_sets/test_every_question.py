"""What must hold for every question of every set."""

import re
from functools import partial
from importlib import import_module

import numpy as np
import pytest

import mfcore
from mfcourse.checking.calling import Reply, call_answer
from mfcourse.checking.judge import cases_of, judge
from mfcourse.checking.question import FunctionQuestion, HandCalculation, WrittenQuestion
from mfcourse.problem_sets import questions_of, set_numbers
from mfcourse.publishing.exercises import make_exercise
from mfcourse.publishing.notebook_files import read, source
from tests.problem_sets.students import solution_path, verdict_on

QUESTIONS = [question for number in set_numbers() for question in questions_of(number)]
FUNCTIONS = [q for q in QUESTIONS if isinstance(q, FunctionQuestion)]
EXACT = [q for q in QUESTIONS if isinstance(q, (FunctionQuestion, HandCalculation))]


def each(questions):
    return pytest.mark.parametrize("question", questions, ids=lambda q: f"q{q.id}")


each_set = pytest.mark.parametrize("number", set_numbers(), ids=lambda n: f"set{n:02}")


@each(EXACT)
def test_the_worked_solution_passes_on_other_seeds(question):
    for seed in (1, 2):
        verdict = verdict_on(question.id, seed=seed)
        assert verdict.status == "correct", verdict.message


@each(EXACT)
def test_each_mistake_is_told_from_the_others(question):
    for mistake in question.mistakes:
        call = partial(call_answer, question, mistake.wrong, trusted=True)
        assert [judge(question, call, seed).mistake for seed in (0, 1)] == [mistake.name] * 2


@each(FUNCTIONS)
def test_memorising_the_visible_cases_fails(question):
    right = partial(call_answer, question, question.reference, trusted=True)
    visible = iter([right(case) for case in cases_of(question, 0)])
    assert judge(question, lambda case: next(visible, Reply("value")), seed=1).status == "wrong"


@each(FUNCTIONS)
def test_an_answer_that_is_always_nan_fails(question):
    assert judge(question, lambda case: Reply("value", np.nan)).status == "wrong"


@each_set
def test_the_notebook_and_the_checks_agree(number):
    text = "\n".join(map(source, read(solution_path(number))["cells"]))
    questions = questions_of(number)
    assert len(questions) >= 4
    assert [q.id for q in questions] == [f"{number}.{n + 1}" for n in range(len(questions))]
    for q in questions:
        heading = rf"^## {q.id} (★ )?{re.escape(q.title)} \({q.points} points?\)$"
        assert re.search(heading, text, re.MULTILINE), heading
        assert f'check("{q.id}")' in text
    assert "★" in text and 'student_name = ""' in text and 'student_number = ""' in text


@each_set
def test_an_untouched_exercise_says_not_attempted(number, capsys):
    namespace = {"__name__": "__main__"}
    for cell in make_exercise(read(solution_path(number)))["cells"]:
        if cell["cell_type"] == "code":
            exec(source(cell), namespace)
    said = [line for line in capsys.readouterr().out.splitlines() if line[:1] in tuple("○✓✗✎◐")]
    assert {line.split()[1] for line in said} == {q.id for q in questions_of(number)}
    assert all("not attempted" in line for line in said)


@each_set
def test_every_named_mistake_has_a_students_wrong_answer(number):
    tried = import_module(f"tests.problem_sets.answers{number:02}").WRONG_ANSWERS
    questions = [q for q in questions_of(number) if q in EXACT]
    named = {(q.id, mistake.name) for q in questions for mistake in q.mistakes}
    assert named == {(question_id, name) for question_id, name, *_ in tried}


def test_answer_names_cannot_be_confused():
    sets_by_name = {}
    for question in QUESTIONS:
        sets_by_name.setdefault(question.answer, set()).add(question.id.split(".")[0])
    assert all(len(sets) == 1 for sets in sets_by_name.values())
    assert set(sets_by_name) & set(mfcore.__all__) <= {"MatrixFactorizationRecommender"}


@each([q for q in QUESTIONS if isinstance(q, WrittenQuestion)])
def test_a_written_question_has_a_model_answer(question):
    assert verdict_on(question.id).status == "written"
