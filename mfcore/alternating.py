"""The textbook's alternating least squares: no biases, no clipping."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mfcore import settings
from mfcore.arrays import Matrix
from mfcore.metrics import loss
from mfcore.ratings import Ratings
from mfcore.ridge import RidgeRows
from mfcore.triples import Triples, as_ratings

# A schedule that ends on the textbook's λ. Give each value 20 to 40 iterations.
FALLING_REG = (8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.1)


class ALSState(NamedTuple):
    """The factors at one moment of ALS, and the λ then in force."""

    P: Matrix
    Q: Matrix
    reg: float


def als(
    ratings: Ratings | Triples,
    n_users: int | None = None,
    n_items: int | None = None,
    n_factors: int = 4,
    reg: float | Iterable[float] = 0.1,
    iterations: int = 300,
    random_state: int = 0,
    *,
    losses: list[float] | None = None,
) -> tuple[Matrix, Matrix]:
    """Factors P (n_users × k) and Q (n_items × k) that make this loss small:

        Σ over ratings (r − p·q)² + reg·(‖P‖² + ‖Q‖²)

    Each iteration is a ridge regression for every user, then for every item.
    If `reg` lists several values, each in turn runs `iterations` iterations.
    Pass a list as `losses` to have the loss appended at the start and after each half-step.
    """
    data = as_ratings(ratings, n_users, n_items)
    for state in als_steps(data, None, None, n_factors, reg, iterations, random_state):
        if losses is not None:
            losses.append(loss(data, *state))
    return state.P, state.Q


def als_steps(
    ratings: Ratings | Triples,
    n_users: int | None = None,
    n_items: int | None = None,
    n_factors: int = 4,
    reg: float | Iterable[float] = 0.1,
    iterations: int = 300,
    random_state: int = 0,
) -> Iterator[ALSState]:
    """`als` in slow motion: yield the start, then the state after each half-step.

    `default_rng(random_state)` draws P, then Q, normal with sd 0.1. A row with no
    rating keeps that draw, as in the textbook, although its ridge solution is 0.
    """
    data = as_ratings(ratings, n_users, n_items)
    k = settings.whole_number("n_factors", n_factors, 1)
    iterations = settings.whole_number("iterations", iterations, 0)
    given = list(reg) if isinstance(reg, Iterable) and not isinstance(reg, str) else [reg]
    schedule = [settings.non_negative("reg", value) for value in given]
    if not schedule:
        raise ValueError("reg is an empty list: give at least one value, such as 0.1.")

    rng = np.random.default_rng(settings.seed(random_state))
    P = rng.normal(0, 0.1, (data.n_users, k))
    Q = rng.normal(0, 0.1, (data.n_items, k))
    by_user = RidgeRows(data.users, data.items, data.n_users, k)
    by_item = RidgeRows(data.items, data.users, data.n_items, k)
    rated_users, rated_items = by_user.counts[:, None] > 0, by_item.counts[:, None] > 0

    yield ALSState(P, Q, schedule[0])
    for lam in schedule:
        for _ in range(iterations):
            P = np.where(rated_users, by_user.solve(Q, data.values, lam), P)
            yield ALSState(P, Q, lam)
            Q = np.where(rated_items, by_item.solve(P, data.values, lam), Q)
            yield ALSState(P, Q, lam)
