"""Thousands of small ridge regressions in a few NumPy calls."""

from collections.abc import Iterator

import numpy as np

from mfcore.arrays import Matrix, Positions, Stack, Vector
from mfcore.sparse.padding import NUMBERS_PER_PIECE, Group, padded_groups

# BLAS shares a larger product among threads, which on a busy machine is many times slower.
_LARGEST_PRODUCT = 262_144
# With this few systems of this many rows, NumPy's calls would cost more than the arithmetic.
_FEW_SYSTEMS, _MANY_ROWS = 80, 8
# NumPy halves the work of A @ Aᵀ if it sees the same A, but that only pays on longer rows.
_LONG_ROW = 200


class RidgeBatches:
    """The rows are grouped once, so that each later solution costs only its arithmetic."""

    def __init__(self, rows: Positions, columns: Positions, k: int) -> None:
        self._short: list[Group] = []
        self._batches: list[list[Group]] = []
        rows_per_batch = max(64, 2 * NUMBERS_PER_PIECE // (k * k))
        room = 0
        groups = list(padded_groups(rows, columns, k + 1))
        # Reused by every group: k features and a target for each rating, rounded up to
        # a multiple of 4 numbers, which processors take in one bite.
        largest = max((group.entries.size for group in groups), default=0)
        self._space = np.empty((largest, 4 * (k // 4 + 1)))
        for group in groups:
            if group.entries.shape[1] < k:
                self._short.append(group)
                continue
            if room < len(group.rows):
                self._batches.append([])
                room = rows_per_batch
            self._batches[-1].append(group)
            room -= len(group.rows)

    def ridge_steps(
        self, Q: Matrix, r: Vector, reg: float, weights: Vector | None
    ) -> Iterator[tuple[Positions, Matrix]]:
        """Some rows and their solutions, until every row that has a rating is solved."""
        k = Q.shape[1]
        # Padding points at -1: a last row of zeros, which adds nothing to any sum.
        table = np.zeros((len(Q) + 1, self._space.shape[1]))
        table[:-1, :k] = Q

        def gather(group: Group) -> tuple[Stack, Stack]:
            Q_and_r = self._space[: group.columns.size].reshape(*group.columns.shape, -1)
            table.take(group.columns, axis=0, out=Q_and_r, mode="wrap")
            Q_and_r[..., k] = r.take(group.entries)
            if weights is not None:
                Q_and_r *= np.sqrt(weights.take(group.entries))[..., None]
            return Q_and_r[..., :k], Q_and_r

        for batch in self._batches:
            # One product gives both sides of the equations: Q_uᵀ [Q_u | r_u].
            systems = [_product(*gather(group))[..., : k + 1] for group in batch]
            yield np.concatenate([group.rows for group in batch]), _solve_all(systems, reg)
        for group in self._short:
            # With fewer ratings than factors, the same p comes from a smaller system:
            # p_u = Q_uᵀ (Q_u Q_uᵀ + reg·I)⁻¹ r_u.
            Q_u, Q_and_r = gather(group)
            square = Q_u @ (Q_u.mT if k > _LONG_ROW else Q_u.mT.copy())
            system = np.concatenate([square, Q_and_r[..., k, None]], axis=2)
            yield group.rows, np.einsum("nw,nwk->nk", _solve_all([system], reg), Q_u)


def _product(A: Stack, B: Stack) -> Stack:
    """Aᵀ B for each pair of matrices, summed over a stretch of their rows at a time."""
    step = max(64, _LARGEST_PRODUCT // (A.shape[2] * B.shape[2]))
    total = A[:, :step].mT @ B[:, :step]
    for start in range(step, A.shape[1], step):
        total += A[:, start : start + step].mT @ B[:, start : start + step]
    return total


def _solve_all(systems: list[Stack], reg: float) -> Matrix:
    """Solve (A + reg·I) x = b for each symmetric A, given as stacks of [A | b].

    This is Cholesky's method, written as for one system, except that every
    "number" is a vector with one entry for each system. `np.linalg.solve` takes
    them one by one, which makes a whole fit up to 1.4 times as slow.
    """
    k = systems[0].shape[1]
    U = np.empty((k, k + 1, sum(map(len, systems))))
    np.concatenate(systems, out=U.transpose(2, 0, 1))
    diagonal = U.reshape(k * (k + 1), -1)[:: k + 2]
    diagonal += reg
    rounding_noise = 1e-7 * np.sqrt(diagonal)
    if U.shape[2] <= _FEW_SYSTEMS and k >= _MANY_ROWS and np.sqrt(reg) > rounding_noise.max():
        stack = U.transpose(2, 0, 1)
        return np.asarray(np.linalg.solve(stack[..., :k], stack[..., k:])[..., 0])
    with np.errstate(divide="ignore", invalid="ignore"):
        for j in range(k):  # make the system triangular, from the top down
            row = U[j, j:]
            if j:
                row -= np.einsum("mn,mcn->cn", U[:j, j], U[:j, j:])
            row /= np.sqrt(row[0])
    if not (diagonal > rounding_noise).all():
        raise np.linalg.LinAlgError("Singular matrix")
    x = U[:, k]
    for j in reversed(range(k)):  # substitute back, from the bottom up
        x[j] /= U[j, j]
        if j:
            x[:j] -= U[:j, j] * x[j]
    return x.T
