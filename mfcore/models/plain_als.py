"""Lesson 3's ALS as functions that take any ratings. The method is in `algorithms/als.py`."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from mfcore import settings
from mfcore.algorithms.als import ALSState, take_turns
from mfcore.arrays import Matrix
from mfcore.data.door import Data, as_ratings
from mfcore.factors import dots
from mfcore.settings import Progress


def als_steps(
    ratings: Data,
    n_users: int | None = None,
    n_items: int | None = None,
    n_factors: int = 4,
    reg: float | Iterable[float] = 0.1,
    iterations: int = 300,
    random_state: int = 0,
) -> Iterator[ALSState]:
    """`als` in slow motion: yield the start, then the state after each half-step."""
    data = as_ratings(ratings, n_users, n_items)
    k = settings.whole_number("n_factors", n_factors, 1)
    iterations = settings.whole_number("iterations", iterations, 0)
    schedule = settings.schedule("reg", reg)
    rng = np.random.default_rng(settings.seed(random_state))
    P = rng.normal(0, 0.1, (data.n_users, k))
    Q = rng.normal(0, 0.1, (data.n_items, k))
    yield from take_turns(data, P, Q, schedule, iterations)


def als(
    ratings: Data,
    n_users: int | None = None,
    n_items: int | None = None,
    n_factors: int = 4,
    reg: float | Iterable[float] = 0.1,
    iterations: int = 300,
    random_state: int = 0,
    *,
    losses: list[float] | None = None,
    progress: Progress | None = None,
) -> tuple[Matrix, Matrix]:
    """Factors P (n_users × k) and Q (n_items × k) that make `loss` small.

    `default_rng(random_state)` draws P, then Q, normal with sd 0.1. A row with no rating
    keeps that draw, although its ridge solution is 0. If `reg` lists several values, each
    in turn runs `iterations` iterations. Pass a list as `losses` to have the loss
    appended at the start and after each half-step.
    """
    data, schedule = as_ratings(ratings, n_users, n_items), settings.schedule("reg", reg)
    report = settings.progress(progress)
    steps = als_steps(data, None, None, n_factors, schedule, iterations, random_state)
    for half_steps, state in enumerate(steps):
        if losses is not None:
            losses.append(loss(data, *state))
        if half_steps:
            report(half_steps, 2 * iterations * len(schedule))
    return state.P, state.Q


def loss(ratings: Data, P: ArrayLike, Q: ArrayLike, reg: float) -> float:
    """Σ over ratings (r − p·q)² + reg·(‖P‖² + ‖Q‖²): a sum, on observed cells only."""
    P, Q = np.asarray(P, dtype=float), np.asarray(Q, dtype=float)
    if P.ndim != 2 or P.shape[1:] != Q.shape[1:]:
        raise ValueError(f"P must be (n_users, k) and Q (n_items, k), not {P.shape}, {Q.shape}.")
    data = as_ratings(ratings, len(P), len(Q))
    errors = data.values - dots(P, Q, data.users, data.items)
    penalty = settings.non_negative("reg", reg) * (np.sum(P**2) + np.sum(Q**2))
    return float(np.sum(errors**2) + penalty)
