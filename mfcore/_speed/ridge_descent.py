"""Ridge steps that are nearly right, at a cost of k for each rating where exact ones cost k².

Each row's loss is a bowl, and ALS's last answer lies near its bottom. From there, a step or two of
conjugate gradients (Hestenes and Stiefel, 1952) get so close that the fit is as good. They
work in single precision, which moves half the memory. A few more steps reach the bottom, to about
six digits, and on a large problem that is still several times quicker than solving for it.
"""

import numpy as np

from mfcore.arrays import Matrix, Positions, Stack, Vector, single
from mfcore.sparse.padding import padded_groups

# The most steps, and the move after which the next would hardly matter, as a share of p's length.
_NEARLY, _ALL_THE_WAY = (2, 0.07), (20, 2e-6)
# A step makes many small calls, so larger groups pay even with much padding.
_NUMBERS_PER_GROUP, _PADDING_PER_GROUP = 262_144, 32_768
_TINY = 1e-35  # keeps 0 / 0 from a row that is already at the bottom


class RidgeDescent:
    """The rows are grouped once, as for `RidgeBatches`."""

    def __init__(self, rows: Positions, columns: Positions, k: int) -> None:
        self._groups = list(padded_groups(rows, columns, k, _NUMBERS_PER_GROUP, _PADDING_PER_GROUP))
        self._shares = single(np.bincount(columns) / len(columns))

    @np.errstate(all="ignore")
    def improve(
        self, P: Matrix, Q: Matrix, r: Vector, reg: float, w: Vector | None, all_the_way: bool
    ) -> Matrix | None:
        """A better P, with 0 for a row that has no rating; or None, if the steps fail."""
        limits = _ALL_THE_WAY if all_the_way else _NEARLY
        P, r, w = single(P), single(r), None if w is None else single(w)
        # Padding points at -1: a last row of zeros, which adds nothing to any sum.
        table = np.zeros_like(P, shape=(len(Q) + 1, Q.shape[1]))
        table[:-1] = Q
        # How much a typical rating curves the bowl along each factor.
        curve = self._shares @ table[: len(self._shares)] ** 2 * (1 if w is None else w.mean())
        better = np.zeros_like(P)
        for rows, entries, columns in self._groups:
            Q_u, r_u = table.take(columns, axis=0, mode="wrap"), r.take(entries, mode="wrap")
            w_u = 1 if w is None else w.take(entries, mode="wrap")
            p, flatness = P.take(rows, axis=0), 1 / (reg + entries.shape[1] * curve)
            if not _descend(p, Q_u, r_u, w_u, reg, flatness, limits) and all_the_way:
                return None
            better[rows] = p
        return better if np.isfinite(better).all() else None


def _descend(
    p: Matrix,
    Q_u: Stack,
    r_u: Matrix,
    w_u: Matrix | float,
    reg: float,
    flatness: Vector,
    limits: tuple[int, float],
) -> bool:
    """Lower Σ w·(r − q·p)² + reg·‖p‖² for each row of p, going further where it is flatter.

    This changes p in place, and says whether it has come to rest.
    """
    most_steps, small_move = limits

    def times_Q(vectors: Matrix) -> Matrix:
        return (Q_u @ vectors[:, :, None])[:, :, 0]

    errors, direction, last_gain = r_u - times_Q(p), None, 0
    for _ in range(most_steps):
        downhill = ((w_u * errors)[:, None] @ Q_u)[:, 0] - reg * p
        ahead = downhill * flatness
        gain = np.vecdot(downhill, ahead)[:, None]
        # Keeping a part of the last direction stops this step from undoing that one.
        direction = ahead if direction is None else ahead + gain / last_gain * direction
        change, last_gain = times_Q(direction), gain + _TINY
        bend = np.vecdot(change, w_u * change) + reg * np.vecdot(direction, direction)
        length = gain / (bend[:, None] + _TINY)
        move = length * direction
        p += move
        if np.vdot(move, move) <= small_move**2 * np.vdot(p, p):
            return True
        errors -= length * change
    return False
