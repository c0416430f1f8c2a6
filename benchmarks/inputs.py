"""The ratings that the benchmarks run on, as (user, item, rating) triples counted from 0."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mfcore import Ratings, as_ratings
from mfcourse.movielens import load_movielens

SHAPES = ("uniform", "long-tailed", "sorted")
THREADS = sorted({1, os.cpu_count() or 1})
OWN_LOGS: list[Path] = []  # given on the command line


class Problem(NamedTuple):
    """The arguments of `fit`."""

    triples: list[tuple[int, int, float]]
    n_users: int
    n_items: int

    @classmethod
    def of(cls, ratings: Ratings) -> "Problem":
        columns = ratings.users.tolist(), ratings.items.tolist(), ratings.values.tolist()
        return cls(list(zip(*columns, strict=True)), ratings.n_users, ratings.n_items)


def shipped() -> Ratings:
    ratings = load_movielens().ratings
    return as_ratings(*Problem.of(ratings))


def generate(n: int, shape: str, seed: int, size: tuple[int, int] | None = None) -> Ratings:
    """n distinct pairs with biases, rank-4 tastes and noise, in whole stars.

    Long-tailed: the chance of the j-th user or item falls as (j + 10)^-0.8.
    Sorted: the same, ordered by user and then item, as published files are.
    """
    rng = np.random.default_rng(seed)
    n_users, n_items = size or (int(3 * n**0.5) + n // 200, int(6 * n**0.5))

    def draw(count: int) -> np.ndarray:
        weights = (np.arange(count) + 10.0) ** (0 if shape == "uniform" else -0.8)
        return rng.permutation(count)[rng.choice(count, n + n // 2 + 9, p=weights / weights.sum())]

    pairs = rng.permutation(np.unique(draw(n_users) * n_items + draw(n_items)))[:n]
    users, items = np.divmod(np.sort(pairs) if shape == "sorted" else pairs, n_items)
    X, Y = rng.normal(0, 0.5, (5, n_users)), rng.normal(0, 0.5, (5, n_items))
    scores = 3.3 + X[0, users] + Y[0, items] + sum(X[d, users] * Y[d, items] for d in range(1, 5))
    stars = rng.normal(scores, 0.6).round().clip(1, 5)
    return as_ratings(np.column_stack([users, items, stars]), n_users, n_items)
