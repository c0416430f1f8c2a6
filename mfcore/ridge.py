"""Ridge regression: for one row, and for all the rows of one side at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mfcore import settings
from mfcore.arrays import Matrix, Positions, Stack, Vector
from mfcore.sorting import stable_order

# Work is cut into pieces of about this many numbers, to stay in the processor's cache.
_NUMBERS_PER_PIECE = 131_072
# Starting a new group of rows costs about as much as this many numbers of padding.
_PADDING_PER_GROUP = 2_048
# BLAS shares a larger product among threads, which on a busy machine is many times slower.
_LARGEST_PRODUCT = 262_144


def ridge_step(Q_u: ArrayLike, r_u: ArrayLike, reg: float) -> Vector:
    """The user vector that best explains `r_u`, the item vectors held fixed.

        p_u = (Q_uᵀ Q_u + reg·I)⁻¹ Q_uᵀ r_u

    Q_u is (n_rated, k), r_u is (n_rated,). With no ratings the answer is 0.
    """
    Q, r = np.asarray(Q_u, dtype=float), np.asarray(r_u, dtype=float)
    if Q.ndim != 2 or Q.shape[1] == 0 or r.shape != Q.shape[:1]:
        raise ValueError(f"Q_u must be (n_rated, k) and r_u (n_rated,), not {Q.shape}, {r.shape}.")
    if not (np.isfinite(Q).all() and np.isfinite(r).all()):
        raise ValueError("Q_u or r_u holds NaN or infinity: keep only the rated items.")
    one_row = RidgeRows(np.zeros(len(r), np.intp), np.arange(len(r)), 1, Q.shape[1])
    p_u: Vector = one_row.solve(Q, r, settings.non_negative("reg", reg))[0]
    return p_u


class _Group(NamedTuple):
    """Rows with about as many ratings as each other, padded to the same width."""

    rows: Positions  # (n,)
    ratings: Positions  # (n, width): which ratings each row has; -1 pads
    columns: Positions  # (n, width): the column of each of those; -1 pads


class RidgeRows:
    """One ridge regression for each row of a sparse matrix, all solved together.

        p_u = (Q_uᵀ Q_u + reg·I)⁻¹ Q_uᵀ r_u

    Rating n lies in row `rows[n]` and column `columns[n]`, and Q_u holds the
    features of the columns that row u rated. For the item side, swap the two.
    The rows are grouped once, here; `solve` then costs time in proportion to the
    number of ratings, never to rows × columns.
    """

    def __init__(self, rows: Positions, columns: Positions, n_rows: int, k: int) -> None:
        self.counts = np.bincount(rows, minlength=n_rows)
        self._short: list[_Group] = []
        self._batches: list[list[_Group]] = []
        rows_per_batch = max(64, 2 * _NUMBERS_PER_PIECE // (k * k))
        room = 0
        groups = list(_group_rows(rows, columns, self.counts, k))
        # Reused by every group: k features and a target for each rating, rounded up to
        # a multiple of 4 numbers, which processors take in one bite.
        largest = max((group.ratings.size for group in groups), default=0)
        self._space = np.empty((largest, 4 * (k // 4 + 1)))
        for group in groups:
            if group.ratings.shape[1] < k:
                self._short.append(group)
                continue
            if room < len(group.rows):
                self._batches.append([])
                room = rows_per_batch
            self._batches[-1].append(group)
            room -= len(group.rows)

    def solve(self, Q: Matrix, r: Vector, reg: float) -> Matrix:
        """The best vector for every row, (n_rows, k). A row with no rating gets 0.

        Q is (n_columns, k) and r holds one target for each rating.
        """
        k = Q.shape[1]
        if reg == 0:
            for row in np.flatnonzero((self.counts > 0) & (self.counts < k))[:1]:
                raise ValueError(
                    f"With reg=0, {k} factors need at least {k} ratings in each row and column, "
                    f"but number {row} has {self.counts[row]}. Use reg above 0, such as 0.1."
                )
        P = np.zeros((len(self.counts), k))
        # Padding points at -1: a last row of zeros, which adds nothing to any sum.
        table = np.zeros((len(Q) + 1, self._space.shape[1]))
        table[:-1, :k] = Q

        def gather(group: _Group) -> tuple[Stack, Stack]:
            Q_and_r = self._space[: group.columns.size].reshape(*group.columns.shape, -1)
            table.take(group.columns, axis=0, out=Q_and_r, mode="wrap")
            Q_and_r[..., k] = r.take(group.ratings)
            return Q_and_r[..., :k], Q_and_r

        for batch in self._batches:
            # One product gives both sides of the equations: Q_uᵀ [Q_u | r_u].
            systems = [_product(*gather(group))[..., : k + 1] for group in batch]
            P[np.concatenate([group.rows for group in batch])] = _solve_all(systems, reg)
        for group in self._short:
            # With fewer ratings than factors, the same p comes from a smaller system:
            # p_u = Q_uᵀ (Q_u Q_uᵀ + reg·I)⁻¹ r_u.
            Q_u, Q_and_r = gather(group)
            system = np.concatenate([Q_u @ Q_u.mT.copy(), Q_and_r[..., k, None]], axis=2)
            P[group.rows] = np.einsum("nw,nwk->nk", _solve_all([system], reg), Q_u)
        return P


def _group_rows(rows: Positions, columns: Positions, counts: Positions, k: int) -> Iterator[_Group]:
    """Cut the rated rows, longest first, into groups that need little padding."""
    by_row = stable_order(rows)
    first = np.cumsum(counts) - counts
    waiting = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    while len(waiting):
        width = int(counts[waiting[0]])
        members = waiting[: 1 + _NUMBERS_PER_PIECE // (width * (k + 1))]
        padding = np.cumsum(width - counts[members]) * (k + 1)
        members = members[padding <= _PADDING_PER_GROUP]
        waiting = waiting[len(members) :]
        slots = np.arange(width)
        real = slots < counts[members, None]
        ratings = np.where(real, by_row.take(first[members, None] + slots, mode="clip"), -1)
        yield _Group(members, ratings, np.where(real, columns[ratings], -1))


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
    "number" is a vector with one entry for each system. For thousands of small
    systems that is several times faster than `np.linalg.solve`, which takes
    them one by one.
    """
    k = systems[0].shape[1]
    U = np.empty((k, k + 1, sum(map(len, systems))))
    np.concatenate(systems, out=U.transpose(2, 0, 1))
    diagonal = U.reshape(k * (k + 1), -1)[:: k + 2]
    diagonal += reg
    rounding_noise = 1e-7 * np.sqrt(diagonal)
    with np.errstate(divide="ignore", invalid="ignore"):
        for j in range(k):  # make the system triangular, from the top down
            row = U[j, j:]
            if j:
                row -= np.einsum("mn,mcn->cn", U[:j, j], U[:j, j:])
            row /= np.sqrt(row[0])
    if not (diagonal > rounding_noise).all():
        raise ValueError(
            f"With reg={reg:g} many vectors fit a row equally well, because the vectors of what "
            "it rated are linearly dependent. Use a larger reg or fewer factors."
        )
    x = U[:, k]
    for j in reversed(range(k)):  # substitute back, from the bottom up
        x[j] /= U[j, j]
        if j:
            x[:j] -= U[:j, j] * x[j]
    return x.T
