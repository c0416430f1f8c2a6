"""Lesson 7: stochastic gradient descent on μ + b_u + b_i + p·q."""

from collections.abc import Iterable, Iterator

from mfcore._speed.sgd_batches import epochs_by_level
from mfcore.algorithms.levels import levels
from mfcore.arrays import Positions, Vector
from mfcore.factors import Factors


def plain_epoch(
    ratings: Iterable[tuple[int, int, float]], factors: Factors, lr: float, reg: float
) -> None:
    """One step for each (user, item, rating) in turn. It changes `factors` in place."""
    mu, b_u, b_i, P, Q = factors
    for u, i, r in ratings:
        e = r - (mu + b_u[u] + b_i[i] + P[u] @ Q[i])
        b_u[u] += lr * (e - reg * b_u[u])
        b_i[i] += lr * (e - reg * b_i[i])
        p_old = P[u].copy()
        P[u] += lr * (e * Q[i] - reg * P[u])
        Q[i] += lr * (e * p_old - reg * Q[i])


class DivergenceError(ValueError):
    """SGD's steps were too long, and the parameters blew up."""


def descend(
    start: Factors, users: Positions, items: Positions, r: Vector, lr: float, reg: float
) -> Iterator[tuple[Factors, float]]:
    """`plain_epoch` again and again, without end, and much sooner.

    Ratings that share no user and no item are taken together, which changes nothing but the
    speed: the appendix shows why. After each epoch it yields the parameters, and the size of
    the largest. If that size explodes, lr was too large.

    The next epoch overwrites the parameters: copy what you want to keep.
    """
    return epochs_by_level(start, users, items, r, levels(users, items), lr, reg)
