"""Lesson 3: alternating least squares, with no biases and no clipping.

    L = Σ over ratings (r − p·q)² + λ·(‖P‖² + ‖Q‖²)

With Q held still, each p_u is one ridge step. With P held still, so is each q_i.
ALS takes turns, and no turn can raise L.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mfcore.arrays import Matrix
from mfcore.data.ratings import Ratings
from mfcore.ridge import RidgeRows, ridge_step

# Lesson 4's schedule, which ends on the usual λ. Give each value 20 to 40 iterations.
FALLING_REG = (8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.1)


def plain_half_step(R: Matrix, Q: Matrix, reg: float) -> Matrix:
    """The best P for this Q. R has NaN where there is no rating. For Q, pass R.T and P."""
    P = np.zeros((len(R), Q.shape[1]))
    for u, row in enumerate(R):
        seen = ~np.isnan(row)
        P[u] = ridge_step(Q[seen], row[seen], reg)
    return P


class ALSState(NamedTuple):
    """The factors at one moment of ALS, and the λ then in force."""

    P: Matrix
    Q: Matrix
    reg: float


def take_turns(
    ratings: Ratings, P: Matrix, Q: Matrix, regs: list[float], iterations: int
) -> Iterator[ALSState]:
    """Yield the start, then the state after each half-step, for each λ of `regs` in turn.

    `RidgeRows.solve` is the loop above, done for all the rows at once. The one difference:
    a row with no rating stays as it was, and the published figures depend on that.
    """
    k, r = P.shape[1], ratings.values
    by_user = RidgeRows(ratings.users, ratings.items, ratings.n_users, k)
    by_item = RidgeRows(ratings.items, ratings.users, ratings.n_items, k)
    yield ALSState(P, Q, regs[0])
    for reg in regs:
        for _ in range(iterations):
            P = np.where(by_user.counts[:, None] > 0, by_user.solve(Q, r, reg), P)
            yield ALSState(P, Q, reg)
            Q = np.where(by_item.counts[:, None] > 0, by_item.solve(P, r, reg), Q)
            yield ALSState(P, Q, reg)
