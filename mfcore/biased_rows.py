"""The half-step that all the biased models share: a bias and a vector for every row."""

from typing import Self

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.factors import Factors, dots
from mfcore.ratings import Ratings
from mfcore.ridge import RidgeRows
from mfcore.sorting import stable_order

# A bias is shrunk as if its owner had this many more ratings, all of them average.
BIAS_REG = 3.0


class BiasedRows:
    """Ridge regressions for x_u = (b_u, p_u), with each y_i = (b_i, q_i) held fixed.

        r − μ − b_i ≈ x_u · (1, q_i)

    So the bias is one more factor, whose feature is always 1. For the item side, swap roles.
    """

    def __init__(
        self, rows: Positions, columns: Positions, centred: Vector, n_rows: int, k: int
    ) -> None:
        """`centred` is r − μ for each rating."""
        order = stable_order(rows)  # so that every half-step reads memory from end to end
        self._rows, self._columns, self._centred = rows[order], columns[order], centred[order]
        self._ridge = RidgeRows(self._rows, self._columns, n_rows, 1 + k)

    @classmethod
    def both_sides(cls, ratings: Ratings, centred: Vector, k: int) -> tuple[Self, Self]:
        return (
            cls(ratings.users, ratings.items, centred, ratings.n_users, k),
            cls(ratings.items, ratings.users, centred, ratings.n_items, k),
        )

    def solve(
        self, Y: Matrix, regs: Vector, centres: Matrix | None = None, jitter: Vector | None = None
    ) -> Matrix:
        """The rows x that minimise Σ e² + Σ_d regs[d]·(x[d] − centre[d])².

        The centres are 0 unless given. `jitter` is noise to add to the ratings.
        """
        features = Y.copy()
        features[:, 0] = 1
        targets = Y[:, 0].take(self._columns)
        np.subtract(self._centred, targets, out=targets)
        if jitter is not None:
            targets += jitter
        if centres is not None:
            targets -= dots(centres, features, self._rows, self._columns)
        # A penalty λ on a weight is a penalty 1 on the weight of its feature ÷ √λ.
        shrink = 1 / np.sqrt(regs)
        X = self._ridge.solve(features * shrink, targets, 1.0) * shrink
        return X if centres is None else X + centres


def solve_one(Y_u: Matrix, centred: Vector, regs: Vector, centre: Vector | None = None) -> Vector:
    """(b_u, p_u) for one user, where Y_u holds (b_i, q_i) of the items that they rated."""
    n = len(centred)
    one_row = BiasedRows(np.zeros(n, np.intp), np.arange(n), centred, 1, len(regs) - 1)
    x_u: Vector = one_row.solve(Y_u, regs, None if centre is None else centre[None])[0]
    return x_u


def penalties(reg: float, k: int) -> Vector:
    """`regs` for a bias and k factors."""
    return np.array([BIAS_REG] + [reg] * k)


def as_factors(mu: float, X: Matrix, Y: Matrix) -> Factors:
    return Factors(mu, b_u=X[:, 0], b_i=Y[:, 0], P=X[:, 1:], Q=Y[:, 1:])
