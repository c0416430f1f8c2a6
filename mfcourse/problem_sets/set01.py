"""Problem set 1: ratings and the low-rank idea."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mfcore.arrays import Mask, Matrix, Vector
from mfcourse.checking.finished import ALS, MODELS
from mfcourse.checking.question import (
    Case,
    FunctionQuestion,
    HandCalculation,
    Mistake,
    WrittenQuestion,
)

_REPEAT_ADVICE = (
    "Each user whom you solve unlocks more items, and they unlock more users. Repeat the steps "
    "of lesson 1, 'Minh's rating by hand', until nothing new is found."
)


def _film_means(R: Matrix, unrated: float | None = None) -> Vector:
    counts = np.sum(~np.isnan(R), axis=0)
    fallback = np.nanmean(R) if unrated is None else unrated
    return np.where(counts > 0, np.nansum(R, axis=0) / np.maximum(counts, 1), fallback)


def _star_tables(rng: np.random.Generator) -> Iterator[Case]:
    for shape in ((2, 3), (3, 4), (7, 5), (6, 9)):
        R = rng.integers(1, 6, shape).astype(float)
        R[1:][rng.random(R[1:].shape) < 0.4] = np.nan
        R[1, 0] = np.nan
        if shape != (2, 3):
            R[:, rng.integers(shape[1])] = np.nan
        yield {"R": R}


def _largest_k(n_users: int, n_items: int, n_ratings: int, per_parameter: int) -> int:
    return n_ratings // (per_parameter * (n_users + n_items))


def _shops(rng: np.random.Generator) -> Iterator[Case]:
    # In turn: ratings to spare, just enough, one too few, and too few for any factor.
    for per_parameter, k, extra in ((1, 2, 7), (2, 5, 0), (3, rng.integers(5, 15), -1), (5, 0, 90)):
        n_users, n_items = rng.integers(100, 400, 2).tolist()
        yield {
            "n_users": n_users,
            "n_items": n_items,
            "n_ratings": int(per_parameter * k * (n_users + n_items) + extra),
            "per_parameter": per_parameter,
        }


def _short_of_ratings(observed: Mask, k: int) -> tuple[float, float]:
    return float(np.mean(observed.sum(axis=1) < k)), float(np.mean(observed.sum(axis=0) < k))


def _masks(rng: np.random.Generator) -> Iterator[Case]:
    for shape in ((2, 3), (4, 6), (9, 5), (12, 17)):
        observed = rng.random(shape) < 0.5
        observed[0, 0] = True
        yield {"observed": observed, "k": int(observed[0].sum())}


def _complete_rank_one(R: Matrix, rounds: int | None = None) -> Matrix:
    p, q = np.full(len(R), np.nan), np.full(R.shape[1], np.nan)
    p[0] = 1
    for _ in range(rounds or len(R)):
        for u, i in np.argwhere(~np.isnan(R) & ~np.isnan(p)[:, None]):
            q[i] = R[u, i] / p[u]
        for u, i in np.argwhere(~np.isnan(R) & ~np.isnan(q)):
            p[u] = R[u, i] / q[i]
    return np.outer(p, q)


def _one_pass(R: Matrix) -> Matrix:
    p, q = np.full(len(R), np.nan), np.full(R.shape[1], np.nan)
    p[0] = 1
    for u, i in np.argwhere(~np.isnan(R)):
        if np.isnan(p[u]):
            p[u] = R[u, i] / q[i]
        else:
            q[i] = R[u, i] / p[u]
    return np.outer(p, q)


def _chains(rng: np.random.Generator) -> Iterator[Case]:
    """Each user shares one item with the next; the larger tables have empty rows and columns."""
    for linked, empty in ((2, 0), (3, 0), (4, 1), (8, 2)):
        size = linked + empty
        p, q = rng.choice([-2, -1, -0.5, 0.5, 1, 2, 3], (2, size))
        observed = np.eye(size, dtype=bool) | np.eye(size, k=-1, dtype=bool)
        observed[linked:] = False
        R = np.where(observed, np.outer(p, q), np.nan)
        R = np.column_stack([R, np.where(np.arange(size) == linked - 1, 2 * p, np.nan)])
        yield {"R": R[[0, *range(size - 1, 0, -1)]][:, rng.permutation(size + 1)]}


QUESTIONS = (
    HandCalculation(
        id="1.1",
        title="Three blanks",
        points=2,
        answer="by_hand_1_1",
        expected=[2, 2.5, 1],
        mistakes=(
            Mistake(
                "3 not added back",
                "These are stars minus 3. Turn them into stars (lesson 1, 'Minh's rating by "
                "hand').",
                [-1, -0.5, -2],
            ),
        ),
    ),
    FunctionQuestion(
        id="1.2",
        title="Find the bug: the mean of each film",
        points=3,
        answer="film_means",
        reference=_film_means,
        cases=_star_tables,
        mistakes=(
            Mistake(
                "missing cells taken as 0",
                "A blank is not a rating: divide by the number of people who rated the film "
                "(lesson 1, 'Observed and missing cells').",
                lambda R: np.nan_to_num(R).mean(axis=0),
            ),
            Mistake(
                "unrated film left as NaN",
                "A film with no rating has no mean of its own. Give it the mean of all the "
                "observed ratings (lesson 1, 'No ratings, no prediction').",
                partial(_film_means, unrated=np.nan),
            ),
            Mistake(
                "mean of the means",
                "For an unrated film, average the ratings themselves, so that every observed "
                "cell counts once (lesson 1, 'Observed and missing cells').",
                lambda R: _film_means(R, float(np.nanmean(_film_means(R, np.nan)))),
            ),
        ),
    ),
    FunctionQuestion(
        id="1.3",
        title="How many factors can we afford?",
        points=3,
        answer="affordable_k",
        reference=_largest_k,
        cases=_shops,
        mistakes=(
            Mistake(
                "cells counted for parameters",
                "One factor costs a number for each user plus one for each item, not one for "
                "each cell (lesson 1, 'Counting parameters').",
                lambda m, n, ratings, each: ratings // (each * m * n),
            ),
            Mistake(
                "k rounded to the nearest",
                "Rounding up gives more parameters than the ratings can pay for. Round down "
                "(lesson 1, 'Counting parameters').",
                lambda m, n, ratings, each: round(ratings / (each * (m + n))),
            ),
            Mistake(
                "k not a whole number",
                "k counts factors, so round it down, with // (lesson 1, 'Counting parameters').",
                lambda m, n, ratings, each: ratings / (each * (m + n)),
            ),
        ),
    ),
    FunctionQuestion(
        id="1.4",
        title="Who is short of ratings?",
        points=3,
        answer="short_of_ratings",
        reference=_short_of_ratings,
        cases=_masks,
        mistakes=(
            Mistake(
                "users and items swapped",
                "A user is a row, so a user's count is a sum along axis 1 (lesson 1, 'The "
                "rating matrix').",
                lambda observed, k: _short_of_ratings(observed.T, k),
            ),
            Mistake(
                "exactly k counted as too few",
                "k ratings give k equations, which is just enough (lesson 1, 'Are so few cells "
                "really enough?').",
                lambda observed, k: _short_of_ratings(observed, k + 1),
            ),
            Mistake(
                "counts for shares",
                "Divide each count by the number of users, or of items, as the density divides "
                "by the number of cells (lesson 1, 'Observed and missing cells').",
                lambda observed, k: np.multiply(_short_of_ratings(observed, k), observed.shape),
            ),
        ),
    ),
    WrittenQuestion(id="1.5", title="What the count hides", points=3, answer="written_1_5"),
    FunctionQuestion(
        id="1.6",
        title="Complete a table of rank 1",
        points=6,
        answer="complete_rank_one",
        reference=_complete_rank_one,
        cases=_chains,
        forbidden=(*ALS, *MODELS),
        mistakes=(
            Mistake(
                "stopped after one round", _REPEAT_ADVICE, partial(_complete_rank_one, rounds=1)
            ),
            Mistake("only one pass through the cells", _REPEAT_ADVICE, _one_pass),
            Mistake(
                "unknown cells returned as 0",
                "Nothing is known about a row or column with no rating: leave it NaN (lesson 1, "
                "'No ratings, no prediction').",
                lambda R: np.nan_to_num(_complete_rank_one(R)),
            ),
        ),
    ),
)
