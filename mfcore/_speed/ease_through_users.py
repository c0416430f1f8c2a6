"""EASE's W without the table of items × items, for when items outnumber users."""

import numpy as np

from mfcore.arrays import Matrix, Vector
from mfcore.sparse import SparseRows


class WeightsThroughUsers:
    """All that W holds, in a matrix of users × users. With each item's λ on the diagonal of Λ,

        K = (X Λ⁻¹ Xᵀ + I)⁻¹          d_i = x_iᵀ K x_i / λ_i

    where x_i is column i of X. Then W = (Λ⁻¹ Xᵀ K X − diag(d)) / (1 − d), column by column.
    """

    def __init__(self, X: SparseRows, regs: Vector) -> None:
        self.X, self.regs = X, regs
        G = self._over_regs(X) @ X.T
        G[np.diag_indices_from(G)] += 1
        self.K = np.linalg.inv(G)
        self.d = np.zeros(X.n_columns)
        for i in np.flatnonzero(X.T.counts).tolist():
            users, x_i = X.T.row(i)
            self.d[i] = x_i @ self.K[users[:, None], users] @ x_i / regs[i]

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
