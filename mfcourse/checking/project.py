"""The open project: any model at all, scored on held-out ratings against the baseline."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from mfcore import (
    BaselineRecommender,
    BayesianRecommender,
    Ratings,
    as_ratings,
    evaluate,
    rmse,
    split,
)
from mfcore.arrays import Matrix, Positions
from mfcourse.checking.calling import Call
from mfcourse.checking.plain import describe
from mfcourse.checking.question import CodeQuestion
from mfcourse.checking.verdict import Verdict, refusal
from mfcourse.movielens import load_movielens

# This far below the course's best model, a score has probably seen the test ratings.
_IMPLAUSIBLE_GAIN = 0.05


def fit_and_predict(
    answer: Any, triples: Matrix, n_users: int, n_items: int, users: Positions, items: Positions
) -> Any:
    return answer(triples, n_users, n_items)(users, items)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProjectQuestion(CodeQuestion):
    """`answer(triples, n_users, n_items)` returns a function `predict(users, items)`.

    Marks rise evenly from none at the baseline's RMSE to all at `full_marks_gain` below it.
    `ratings` replaces the shipped MovieLens.
    """

    full_marks_gain: float
    ratings: Ratings | None = None
    probe: Any = fit_and_predict
    seconds: float = 120


def judge_project(question: ProjectQuestion, call: Call, seed: int) -> Verdict:
    train, test, baseline = _contest(question, seed)
    triples = np.column_stack([train.users, train.items, train.values])
    case = {"triples": triples, "n_users": train.n_users, "n_items": train.n_items}
    reply = call(case | {"users": test.users, "items": test.items})
    if verdict := refusal(reply):
        return verdict
    if reply.kind != "value":
        cause = "changed its argument" if reply.kind == "changed" else "raised"
        return Verdict("wrong", f"Your answer {cause} {reply.value}")
    try:
        predicted = np.array(reply.value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        predicted = np.zeros(0)
    if predicted.shape != test.values.shape or not np.isfinite(predicted).all():
        wanted = f"predict must return {len(test):,} finite numbers, one for each pair"
        return Verdict("wrong", f"{wanted}; the result is {describe(reply.value)}.")

    error = rmse(predicted.clip(*train.scale), test.values)
    gain = 1 - error / baseline
    share = float(np.clip(gain / question.full_marks_gain, 0, 1))
    message = f"RMSE {error:.4f} against the baseline's {baseline:.4f}: a gain of {gain:z.2%}."
    suspect = gain > _IMPLAUSIBLE_GAIN and error < (1 - _IMPLAUSIBLE_GAIN) * _best(question, seed)
    flag = f"implausibly good: RMSE {error:.4f}" if suspect else ""
    return Verdict("correct" if share == 1 else "scored", message, share, flag=flag)


@cache
def _contest(question: ProjectQuestion, seed: int) -> tuple[Ratings, Ratings, float]:
    """Train, test and the baseline's RMSE, with ids and order that tell nothing."""
    source = question.ratings or load_movielens().ratings
    rng = np.random.default_rng(seed)
    users = rng.permutation(source.n_users)[source.users]
    items = rng.permutation(source.n_items)[source.items]
    table = rng.permutation(np.column_stack([users, items, source.values]))
    train, test = split(as_ratings(table, source.n_users, source.n_items))
    return train, test, evaluate(BaselineRecommender().fit(train), test).rmse


@cache
def _best(question: ProjectQuestion, seed: int) -> float:
    train, test, _ = _contest(question, seed)
    return evaluate(BayesianRecommender().fit(train), test).rmse
