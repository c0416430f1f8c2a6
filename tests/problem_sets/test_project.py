"""The open project of set 12: what earns marks, what is refused and what is flagged."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from mfcore import ALSRecommender, BaselineRecommender
from mfcore.worlds import star_ratings
from mfcourse.checking.calling import Reply, call_answer
from mfcourse.checking.judge import judge
from mfcourse.checking.project import _contest
from mfcourse.problem_sets import find_question
from tests.problem_sets.students import verdict_on

SEED = 5
SURVEY, _ = star_ratings()
PRIVATE = replace(find_question("12.4"), ratings=SURVEY)


def verdict_of(answer):
    return judge(PRIVATE, partial(call_answer, PRIVATE, answer), SEED)


def fitting(model):
    return lambda triples, n_users, n_items: model().fit(triples, n_users, n_items).predict


def test_the_worked_solution_earns_full_marks_on_another_seed():
    verdict = verdict_on("12.4", seed=SEED)
    assert (verdict.status, verdict.share, verdict.flag) == ("correct", 1, ""), verdict.message


def test_the_first_hint_earns_most_of_the_points():
    code = """
def fit_project_model(triples, n_users, n_items):
    biases = BaselineRecommender().fit(triples, n_users, n_items).factors.scores
    u, i = triples[:, :2].astype(int).T
    left = np.column_stack([u, i, triples[:, 2] - biases(u, i)])
    reg = 0.35 * noise_strength(as_ratings(triples, n_users, n_items))
    P, Q = als(left, n_users, n_items, n_factors=10, reg=reg, iterations=10)
    return lambda u, i: biases(u, i) + np.sum(P[u] * Q[i], axis=1)
"""
    verdict = verdict_on("12.4", code=code, seed=SEED)
    assert verdict.share > 0.5 and not verdict.flag, verdict.message


def test_the_baseline_is_allowed_and_earns_nothing():
    verdict = verdict_of(fitting(BaselineRecommender))
    assert (verdict.status, verdict.flag) == ("scored", "")
    assert verdict.share == pytest.approx(0)


def test_a_finished_model_earns_nothing_and_is_flagged():
    verdict = verdict_of(fitting(ALSRecommender))
    assert (verdict.status, verdict.share, verdict.flag) == ("wrong", 0, "calls ALSRecommender")


def test_returning_the_test_ratings_is_flagged_as_implausible():
    _, test, _ = _contest(PRIVATE, SEED)
    verdict = judge(PRIVATE, lambda case: Reply("value", test.values.tolist()), SEED)
    assert verdict.flag == "implausibly good: RMSE 0.0000"


def test_a_large_honest_gain_is_not_flagged():
    call = partial(call_answer, PRIVATE, fitting(ALSRecommender), trusted=True)
    verdict = judge(PRIVATE, call, SEED)
    assert (verdict.status, verdict.flag) == ("correct", "")


@pytest.mark.parametrize(
    "predictions",
    [
        pytest.param(lambda n: np.full(n - 1, 3.0), id="one too few"),
        pytest.param(lambda n: np.full(n + 1, 3.0), id="one too many"),
        pytest.param(lambda n: np.full((n, 1), 3.0), id="a column"),
        pytest.param(lambda n: [3.0], id="a list of one"),
        pytest.param(lambda n: 3.0, id="one number"),
        pytest.param(lambda n: np.full(n, np.nan), id="all NaN"),
        pytest.param(lambda n: np.full(n, np.inf), id="infinite"),
        pytest.param(lambda n: np.append(np.full(n - 1, 3.0), np.nan), id="one NaN"),
    ],
)
def test_malformed_predictions_are_refused(predictions):
    verdict = verdict_of(lambda *training: lambda users, items: predictions(len(users)))
    assert (verdict.status, verdict.share) == ("wrong", 0)
    assert "finite numbers, one for each pair" in verdict.message
