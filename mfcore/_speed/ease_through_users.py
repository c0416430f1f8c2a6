"""EASE's W without the table of items × items, for when items outnumber users."""

import numpy as np

from mfcore._speed.inverse import inverse_with
from mfcore.arrays import Matrix, Vector
from mfcore.sparse import SparseRows
from mfcore.sparse.padding import padded_groups

_USERS_OF_AN_ITEM = 32  # a rough figure, which only sets the size of the groups


class WeightsThroughUsers:
    """All that W holds, in a matrix of users × users. With each item's λ on the diagonal of Λ,

        K = (X Λ⁻¹ Xᵀ + I)⁻¹          d_i = x_iᵀ K x_i / λ_i

    where x_i is column i of X. Then W = (Λ⁻¹ Xᵀ K X − diag(d)) / (1 − d), column by column.
    """

    def __init__(self, X: SparseRows, regs: Vector) -> None:
        self.X, self.regs = X, regs.astype(X.values.dtype)
        self.K = inverse_with(self._over_regs(X) @ X.T, 1)
        self.d = np.zeros_like(self.regs)
        values = np.pad(X.values.astype(float), (0, 1))  # a last 0, since padding points at -1
        for items, entries, users in padded_groups(X.columns, X.rows, _USERS_OF_AN_ITEM):
            x = values[entries]
            K = self.K.take(users[:, :, None] * len(X) + users[:, None], mode="wrap")
            self.d[items] = np.vecdot(x, (K @ x[:, :, None])[:, :, 0]) / regs[items]

    def __rmatmul__(self, picks: SparseRows) -> Matrix:
        """picks @ W"""
        overlaps = self._over_regs(picks) @ self.X.T
        scores = (self.X.T @ (self.K @ overlaps.T)).T
        scores[picks.rows, picks.columns] -= picks.values * self.d[picks.columns]
        return np.asarray(scores / (1 - self.d), order="C")

    def column(self, i: int) -> Vector:
        """W[:, i]"""
        users, x_i = self.X.T.row(i)
        column = (self.X.T @ (x_i @ self.K[users])[:, None])[:, 0] / self.regs
        column[i] = 0
        return np.asarray(column / (1 - self.d[i]))

    def _over_regs(self, rows: SparseRows) -> SparseRows:
        """rows @ Λ⁻¹"""
        return rows.with_values(rows.values / self.regs[rows.columns])
