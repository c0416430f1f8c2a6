"""Stochastic gradient descent for μ + b_u + b_i + p·q: exact, yet vectorised.

An update touches one user and one item, so two updates that share neither give
the same result in either order, or both at once. `levels` sorts the ratings into
such groups, and `descend` takes one vector step for each group. The result is
that of the one-rating-at-a-time loop, up to rounding.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.factors import Factors
from mfcore.sorting import stable_order

# A step on more numbers than this would not fit the processor's cache.
_NUMBERS_PER_STEP = 16_384


def levels(users: Positions, items: Positions) -> Positions:
    """The earliest step, counted from 1, at which each rating can be applied.

    level = 1 + max(the user's last level, the item's last level)
    """
    user_level = [0] * (int(users.max()) + 1)
    item_level = [0] * (int(items.max()) + 1)

    def in_order() -> Iterator[int]:
        # A memoryview yields plain ints, which loop faster than NumPy's.
        for u, i in zip(users.data, items.data, strict=True):
            a, b = user_level[u], item_level[i]
            user_level[u] = item_level[i] = level = (a if a > b else b) + 1
            yield level

    return np.fromiter(in_order(), np.intp, len(users))


def descend(
    start: Factors, users: Positions, items: Positions, r: Vector, lr: float, reg: float
) -> Iterator[tuple[Factors, float]]:
    """After each epoch, yield the parameters and the size of the largest of them.

        e    = r − (μ + b_u + b_i + p·q)
        b_u += lr·(e − reg·b_u)        p += lr·(e·q − reg·p)
        b_i += lr·(e − reg·b_i)        q += lr·(e·p − reg·q), with the old p

    Write a user as x = (b_u, 1, p) and an item as y = (1, b_i, q). Then
    e = r − μ − x·y, and the four updates become two, after which the 1s are put back:

        x, y = (1 − lr·reg)·x + lr·e·y,  (1 − lr·reg)·y + lr·e·x

    The parameters are views, which the next epoch overwrites.
    """
    n_users, width = len(start.P), start.P.shape[1] + 2
    table = np.ones((n_users + len(start.Q), width))  # every x, then every y
    X, Y = table[:n_users], table[n_users:]
    X[:, 0], Y[:, 1], X[:, 2:], Y[:, 2:] = start.b_u, start.b_i, start.P, start.Q
    current = Factors(start.mu, b_u=X[:, 0], b_i=Y[:, 1], P=X[:, 2:], Q=Y[:, 2:])

    order, cuts = _schedule(users, items, most=max(1, _NUMBERS_PER_STEP // width))
    user_rows, item_rows = users[order], n_users + items[order]
    targets = lr * (r[order] - start.mu)

    # A step takes microseconds, so even a new array or slice would show in its cost.
    # They are all made here, once, and the loop below writes into them.
    longest = max(b - a for a, b in pairwise(cuts))
    space, step_space = np.empty((2, 2 * longest, width)), np.empty(longest)

    @cache
    def views(n: int) -> tuple[NDArray[Any], ...]:
        xy, moves, step = space[0, : 2 * n], space[1, : 2 * n], step_space[:n]
        x, y, dx, dy = xy[:n], xy[n:], moves[:n], moves[n:]
        return xy, x, y, x[:, 1], y[:, 0], _whole_rows(xy), moves, dx, dy, step, step[:, None]

    steps = [
        (np.concatenate([user_rows[a:b], item_rows[a:b]]), targets[a:b], *views(b - a))
        for a, b in pairwise(cuts)
    ]
    table_rows, rates, decay = _whole_rows(table), np.full(width, lr), np.array(1 - lr * reg)
    add, subtract, multiply = np.add, np.subtract, np.multiply  # the third argument is `out`
    while True:
        for rows, target, xy, x, y, x_1, y_1, xy_rows, moves, dx, dy, step, column in steps:
            table.take(rows, 0, xy, "clip")  # "clip" only spares a copy: rows are in range
            multiply(x, y, dx).dot(rates, step)  # lr·(x·y)
            subtract(target, step, step)  # lr·e
            dy[...] = column  # lr·e, repeated along each row
            multiply(dy, y, dx)
            multiply(dy, x, dy)
            add(multiply(xy, decay, xy), moves, xy)
            x_1.fill(1.0)
            y_1.fill(1.0)
            table_rows.put(rows, xy_rows)
        yield current, np.maximum(table.max(), -table.min())


def _schedule(users: Positions, items: Positions, most: int) -> tuple[Positions, list[int]]:
    """The ratings in order of level, and where to cut them into steps of `most` or fewer."""
    level = levels(users, items)
    ends = np.cumsum(np.bincount(level)).tolist()
    cuts = [cut for a, b in pairwise(ends) for cut in range(a, b, most)]
    return stable_order(level), [*cuts, len(level)]


def _whole_rows(matrix: Matrix) -> NDArray[np.void]:
    """The same memory with each row as a single element, which NumPy copies in one go."""
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}")[:, 0]
