"""SGD's ratings, a level at a time, with every array that a step needs made in advance.

A bias is a factor whose partner is always 1. So write a user as x = (b_u, 1, p) and an
item as y = (1, b_i, q). Then e = (r − μ) − x·y, and lesson 7's four updates become two:

    x = (1 − lr·reg)·x + lr·e·y
    y = (1 − lr·reg)·y + lr·e·x, with the old x
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.factors import Factors
from mfcore.sparse.padding import stable_order

# A step on more numbers than this would not fit the processor's cache.
_NUMBERS_PER_BATCH = 16_384

# A plain tuple, which unpacks fastest: target, x, y, step, dx, dy, x_and_y, dx_and_dy.
Batch: TypeAlias = tuple[Matrix, ...]


def epochs_by_level(
    start: Factors,
    users: Positions,
    items: Positions,
    r: Vector,
    level: Positions,
    lr: float,
    reg: float,
) -> Iterator[tuple[Factors, float]]:
    """The work of `algorithms.sgd.descend`, given each rating's level."""
    batches = Batches(start, users, items, level, targets=lr * (r - start.mu))
    # As a column, lr both adds up a row of x * y and scales the sum.
    lr_column = np.full((2 + start.P.shape[1], 1), lr)
    decay = np.array(1 - lr * reg)  # NumPy multiplies by its own kind of number faster
    while True:
        for batch in batches:
            _update(batch, lr_column, decay)
        yield batches.factors, batches.largest()


def _update(batch: Batch, lr: Matrix, decay: Vector) -> None:
    """One step for each rating of the batch. Row n of x and of y belongs to rating n.

    `x_and_y` is x with y below it, in the same memory, so one line changes both; likewise
    `dx_and_dy`. The lines change the 1s too, and `Batches` puts them back afterwards.
    """
    target, x, y, step, dx, dy, x_and_y, dx_and_dy = batch
    step[...] = target - (x * y).dot(lr)  # step = lr·e, since target = lr·(r − μ)
    np.multiply(step, y, out=dx)  # dx = lr·e·y
    np.multiply(step, x, out=dy)  # dy = lr·e·x
    x_and_y *= decay  # x = (1 − lr·reg)·x, and the same for y
    x_and_y += dx_and_dy  # x = x + dx, y = y + dy


class Batches:
    """Looping over this is one epoch. Each batch is copied out, updated, and copied back."""

    def __init__(
        self, start: Factors, users: Positions, items: Positions, level: Positions, targets: Vector
    ) -> None:
        n_users, width = len(start.P), start.P.shape[1] + 2
        self._table = np.ones((n_users + len(start.Q), width))  # every x, then every y
        X, Y = self._table[:n_users], self._table[n_users:]
        X[:, 0], Y[:, 1], X[:, 2:], Y[:, 2:] = start.b_u, start.b_i, start.P, start.Q
        self.factors = Factors(start.mu, b_u=X[:, 0], b_i=Y[:, 1], P=X[:, 2:], Q=Y[:, 2:])

        order, cuts = _schedule(level, most=max(1, _NUMBERS_PER_BATCH // width))
        targets = targets[order, None]
        rows = _rows_by_batch(users[order], n_users + items[order], cuts)
        space = np.empty((2, 2 * np.diff(cuts).max(), width))

        # A step takes microseconds, so even making a slice would show in its cost.
        @cache
        def views(n: int) -> tuple[Batch, tuple[NDArray[Any], ...]]:
            x_and_y, dx_and_dy = space[:, : 2 * n]
            x, y, dx, dy = x_and_y[:n], x_and_y[n:], dx_and_dy[:n], dx_and_dy[n:]
            step = dy  # they can share memory, since dy is the last use of step
            to_update = (x, y, step, dx, dy, x_and_y, dx_and_dy)
            return to_update, (x_and_y, _whole_rows(x_and_y), x[:, 1], y[:, 0])

        self._steps: list[tuple[Any, ...]] = []
        for a, b in pairwise(cuts):
            to_update, to_copy = views(b - a)
            self._steps.append(((targets[a:b], *to_update), rows[2 * a : 2 * b], *to_copy))

    def __iter__(self) -> Iterator[Batch]:
        take, table_rows = self._table.take, _whole_rows(self._table)
        for batch, rows, copied, copied_rows, ones_of_x, ones_of_y in self._steps:
            take(rows, 0, copied, "clip")  # "clip" only spares a copy: rows are in range
            yield batch
            ones_of_x.fill(1.0)
            ones_of_y.fill(1.0)
            table_rows[rows] = copied_rows

    def largest(self) -> float:
        """The size of the largest parameter: NaN if one is NaN."""
        largest: float = np.maximum(self._table.max(), -self._table.min())
        return largest


def _rows_by_batch(user_rows: Positions, item_rows: Positions, cuts: list[int]) -> Positions:
    """The first batch's users, then its items, then the second batch's users, and so on."""
    sizes, n = np.diff(cuts), np.arange(len(user_rows))
    rows = np.empty(2 * len(n), np.intp)
    rows[n + np.repeat(cuts[:-1], sizes)] = user_rows
    rows[n + np.repeat(cuts[1:], sizes)] = item_rows
    return rows


def _schedule(level: Positions, most: int) -> tuple[Positions, list[int]]:
    """The ratings in order of level, and where to cut them into steps of `most` or fewer."""
    ends = np.cumsum(np.bincount(level)).tolist()
    cuts = [cut for a, b in pairwise(ends) for cut in range(a, b, most)]
    return stable_order(level), [*cuts, len(level)]


def _whole_rows(matrix: Matrix) -> NDArray[np.void]:
    """The same memory with each row as a single element, which NumPy copies in one go."""
    return matrix.view(f"V{matrix.shape[1] * matrix.itemsize}")[:, 0]
