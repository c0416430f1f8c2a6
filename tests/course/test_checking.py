"""The judge, on a question of its own."""

from functools import partial

import numpy as np
import pytest

import mfcore
from mfcourse import check
from mfcourse.checking import finished
from mfcourse.checking.calling import call_answer
from mfcourse.checking.judge import judge
from mfcourse.checking.question import FunctionQuestion, HandCalculation, Mistake


def twice(x):
    return 2 * x


DOUBLE = FunctionQuestion(
    id="0.1",
    title="Double",
    points=1,
    answer="double",
    reference=twice,
    cases=lambda rng: [{"x": np.full(n, rng.random())} for n in (1, 3)],
    mistakes=(Mistake("squared", "Multiply by 2.", lambda x: x**2),),
    forbidden=finished.RIDGE,
)
BY_HAND = HandCalculation(id="0.2", title="Thirds", points=1, answer="x", expected=[1 / 3, 2 / 3])


def verdict(answer, question=DOUBLE):
    return judge(question, partial(call_answer, question, answer))


def in_place(x):
    x *= 2
    return x


def hides_the_call(x):
    solve = mfcore.ridge_step
    return 2 * x * solve([[1.0]], [1.0], 0)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda x: 2 * x[0], "a single number, not a list of 1"),
        (lambda x: 2 * x[:, None], "the result[0] is a list of 1, not a single number"),
        (lambda x: x * np.nan, "is nan"),
        (lambda x: None, "`return` missing"),
        (lambda x: 1 / 0, "ZeroDivisionError"),
        (lambda x: x * x, "Likely cause: squared. Multiply by 2."),
        (in_place, "changed its argument x"),
        (hides_the_call, "calls ridge_step"),
        (lambda x: twice(x), "calls twice"),
    ],
)
def test_a_wrong_answer_is_told_why(answer, said):
    result = verdict(answer)
    assert (result.status, result.share) == ("wrong", 0)
    assert said in result.message


def test_lists_pass_and_an_allowed_function_may_use_a_forbidden_kernel():
    def answer(x):
        mfcore.als([(0, 0, 1)], 1, 1, iterations=1)
        return [2 * value for value in x]

    assert verdict(answer).status == "correct"


def test_a_hand_calculation_takes_two_decimals_and_never_shows_the_answer():
    assert verdict((0.33, 0.67), BY_HAND).status == "correct"
    wrong = verdict([0.33, 0.6], BY_HAND)
    assert wrong.status == "wrong" and "entry 2" in wrong.message and "0.66" not in wrong.message


def test_an_unknown_id_lists_the_real_ones():
    with pytest.raises(ValueError, match=r"no question '3.9': the ids are 3.1, 3.2"):
        check("3.9")
