"""Problem set 10: content and hybrid."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mfcore import ridge_step, rmse
from mfcore.arrays import Mask, Matrix, Positions, Vector
from mfcourse.checking.finished import MODELS, RIDGE
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)


def _from_features(F: Matrix, Q: Matrix, teachers: Mask, reg: float) -> Matrix:
    return np.column_stack([F @ ridge_step(F[teachers], q[teachers], reg) for q in Q.T])


def _borrow(F: Matrix, Q: Matrix, is_new: Mask, reg: float) -> Matrix:
    return np.where(is_new[:, None], _from_features(F, Q, ~is_new, reg), Q)


def _borrow_from_all(F: Matrix, Q: Matrix, is_new: Mask, reg: float) -> Matrix:
    return np.where(is_new[:, None], _from_features(F, Q, np.ones_like(is_new), reg), Q)


def _borrow_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_items, n_features, k, n_new in [(3, 1, 1, 1), (5, 2, 3, 2), (4, 2, 2, 0), (9, 4, 2, 3)]:
        is_new = rng.permutation(n_items) < n_new
        yield {
            "F": rng.normal(size=(n_items, n_features)).round(2),
            "Q": np.where(is_new[:, None], 0, rng.normal(size=(n_items, k)).round(2)),
            "is_new": is_new,
            "reg": float(rng.choice([0.5, 1.0, 3.0])),
        }


def _launch(items: Positions, times: Vector, new_items: list[int], n_kept: int) -> Mask:
    earlier = (items[:, None] == items) & (times[:, None] > times)
    keep: Mask = ~np.isin(items, new_items) | (earlier.sum(axis=1) < n_kept)
    return keep


def _launch_together(items: Positions, times: Vector, new_items: list[int], n_kept: int) -> Mask:
    return _launch(np.isin(items, new_items).astype(np.intp), times, [1], n_kept)


def _as_stored(items: Positions) -> Vector:
    """Times that follow the order of the rows."""
    return np.arange(len(items), dtype=np.float64)


def _launch_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_items, each, n_new, n_kept in [
        (2, 2, 1, 1),
        (3, 2, 2, 0),
        (3, 3, 2, 1),
        (3, 2, 2, 3),
        (3, 2, 0, 1),
        (6, 6, 4, 3),
    ]:
        yield {
            "items": rng.permutation(np.repeat(np.arange(n_items), each)),
            "times": 10.0 * rng.permutation(n_items * each),
            "new_items": rng.permutation(n_items)[:n_new].tolist(),
            "n_kept": n_kept,
        }


def _blend(
    from_als: Vector, from_content: Vector, counts: Positions, actual: Vector, s: float
) -> float:
    alpha = counts / np.where(counts > 0, counts + s, 1)
    return rmse((alpha * from_als + (1 - alpha) * from_content).clip(0.5, 5), actual)


def _blend_undefined(
    from_als: Vector, from_content: Vector, counts: Positions, actual: Vector, s: float
) -> float:
    return _blend(from_als, from_content, counts, actual, s) if (counts + s).all() else np.nan


def _blend_refused(
    from_als: Vector, from_content: Vector, counts: Positions, actual: Vector, s: float
) -> float:
    """The same slip as `_blend_undefined`, when `rmse` meets the NaN and raises."""
    defined = np.where(counts + s > 0, from_als, np.nan)
    return _blend(defined, from_content, counts, actual, s)


def _blend_cases(rng: np.random.Generator) -> Iterator[Case]:
    for size, s in [(2, 2.0), (5, 0.0), (8, 0.5), (30, 10.0)]:
        counts = rng.integers(1, 12, size)
        counts[0] = 0
        yield {
            "from_als": rng.uniform(-0.5, 6.5, size).round(1),
            "from_content": rng.uniform(0, 5.5, size).round(1),
            "counts": counts,
            "actual": rng.integers(1, 11, size) / 2,
            "s": s,
        }


def _towards(
    P_i: Matrix,
    left_over: Vector,
    prior: Vector,
    bias_reg: float,
    reg: float,
    *,
    count_twice: bool = False,
) -> Vector:
    X = np.column_stack([np.ones(len(P_i)), P_i])
    penalties = np.diag([bias_reg] + [reg] * P_i.shape[1])
    targets = left_over if count_twice else left_over - X @ prior
    return prior + np.linalg.solve(X.T @ X + penalties, X.T @ targets)


def _towards_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_rated, k in [(1, 1), (0, 2), (2, 3), (8, 2)]:
        yield {
            "P_i": rng.normal(size=(n_rated, k)).round(1),
            "left_over": rng.normal(size=n_rated).round(1),
            "prior": rng.normal(0, 0.5, 1 + k).round(2),
            "bias_reg": float(rng.choice([1.0, 3.0])),
            "reg": float(rng.choice([0.5, 2.0, 8.0])),
        }


QUESTIONS = (
    HandCalculation(
        id="10.1",
        title="A hybrid by hand",
        points=2,
        answer="by_hand_10_1",
        expected=[3.6, 3.3],
        mistakes=(
            Mistake(
                "weights swapped",
                'n / (n + s) is the share of ALS, not of content (lesson 10, "A hybrid").',
                [3.6, 2.7],
            ),
            Mistake(
                "shared taste left out",
                'The weights are w + p (lesson 10, "A shared taste, and a personal one").',
                [3.4, 3.15],
            ),
        ),
    ),
    FunctionQuestion(
        id="10.2",
        title="Borrow a vector",
        points=4,
        answer="borrow_vectors",
        reference=_borrow,
        cases=_borrow_cases,
        forbidden=(*RIDGE, *MODELS),
        mistakes=(
            Mistake(
                "new films in the regression",
                "Their zeros mean that nothing is known, and drag W towards 0. Fit on the "
                'other films (lesson 10, "Cold start 1: a new film").',
                _borrow_from_all,
            ),
            Mistake(
                "learned vectors overwritten",
                "A vector learned from ratings is better than one guessed from features: "
                'keep it (lesson 10, "Content against collaboration").',
                lambda F, Q, is_new, reg: _from_features(F, Q, ~is_new, reg),
            ),
        ),
    ),
    FunctionQuestion(
        id="10.3",
        title="Find the bugs: opening week",
        points=3,
        answer="opening_week",
        reference=_launch,
        cases=_launch_cases,
        mistakes=(
            Mistake(
                "one allowance for all films",
                "Each new film keeps its own n_kept ratings, since it is the film's count "
                'that matters (lesson 10, "Where is the switch-over?").',
                _launch_together,
            ),
            Mistake(
                "times ignored",
                "The rows are not in order of time. A new film has its earliest ratings, so "
                'sort each film\'s rows first (lesson 10, "Cold start 1: a new film").',
                lambda items, times, *rest: _launch(items, _as_stored(items), *rest),
            ),
            Mistake(
                "the first rows of all new films",
                "Both faults are still there. Count the kept ratings of each film, and look "
                'at their times (lesson 10, "Cold start 1: a new film").',
                lambda items, times, *rest: _launch_together(items, _as_stored(items), *rest),
            ),
        ),
    ),
    FunctionQuestion(
        id="10.4",
        title="How fast to switch",
        points=4,
        answer="blend_error",
        reference=_blend,
        cases=_blend_cases,
        forbidden=MODELS,
        mistakes=(
            Mistake(
                "weights swapped",
                'n / (n + s) is the share of ALS, not of content (lesson 10, "A hybrid").',
                lambda from_als, from_content, *rest: _blend(from_content, from_als, *rest),
            ),
            Mistake(
                "clipped before blending",
                'Blend the raw scores, and clip once (lesson 10, "The blend in code").',
                lambda a, c, *rest: _blend(a.clip(0.5, 5), c.clip(0.5, 5), *rest),
            ),
            Mistake(
                "0 divided by 0",
                "With s = 0, a film with no ratings needs its share set to 0 "
                '(lesson 10, "A hybrid").',
                _blend_undefined,
            ),
            Mistake(
                "0 divided by 0, then passed to rmse",
                "The NaN is n / (n + s) with both at 0. Set that film's share to 0 "
                '(lesson 10, "A hybrid").',
                _blend_refused,
            ),
        ),
    ),
    WrittenQuestion(id="10.5", title="Why slide?", points=2, answer="written_10_5"),
    FunctionQuestion(
        id="10.6",
        title="Shrink towards the content",
        points=5,
        answer="fold_in_film",
        reference=_towards,
        cases=_towards_cases,
        forbidden=(*RIDGE, *MODELS),
        mistakes=(
            Mistake(
                "shrunk towards 0",
                "With no ratings the answer must be the prior. Solve for the departure from "
                'it, as p departs from w (lesson 10, "A shared taste, and a personal one").',
                lambda P_i, left, prior, *regs: _towards(P_i, left, 0 * prior, *regs),
            ),
            Mistake(
                "prior counted twice",
                "Before you add the prior back, take what it explains out of the targets "
                '(lesson 10, "One real user").',
                partial(_towards, count_twice=True),
            ),
            Mistake(
                "one penalty for bias and factors",
                'The first entry of the diagonal is bias_reg (lesson 10, "One real user").',
                lambda P_i, left, prior, bias_reg, reg: _towards(P_i, left, prior, reg, reg),
            ),
        ),
    ),
)
