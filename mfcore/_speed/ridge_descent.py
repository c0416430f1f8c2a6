"""Ridge steps that are nearly right, at a cost of k for each rating where exact ones cost k².

Each row's loss is a bowl, and ALS's last answer lies near its bottom. From there, a step or two of
conjugate gradients (Hestenes and Stiefel, 1952) get so close that the fit is as good. They
work in single precision, which moves half the memory.
"""

import numpy as np

from mfcore.arrays import Matrix, Positions, Stack, Vector
from mfcore.sparse.padding import padded_groups

_MOST_STEPS = 2
_SMALL_MOVE = 0.07  # of a vector's length. After one, the next step would hardly move it
# A step makes many small calls, so larger groups pay even with much padding.
_NUMBERS_PER_GROUP, _PADDING_PER_GROUP = 262_144, 32_768
_TINY = 1e-35  # keeps 0 / 0 from a row that is already at the bottom


class RidgeDescent:
    """The rows are grouped once, as for `RidgeBatches`."""

    def __init__(self, rows: Positions, columns: Positions, k: int) -> None:
        self._groups = list(padded_groups(rows, columns, k, _NUMBERS_PER_GROUP, _PADDING_PER_GROUP))
        self._shares = _single(np.bincount(columns) / len(columns))

    @np.errstate(all="ignore")
    def improve(self, P: Matrix, Q: Matrix, r: Vector, reg: float, w: Vector | None) -> Matrix:
        """A better P, with 0 for a row that has no rating. It may overflow: check it."""
        P, r, w = _single(P), _single(r), None if w is None else _single(w)
        # Padding points at -1: a last row of zeros, which adds nothing to any sum.
        table = np.zeros_like(P, shape=(len(Q) + 1, Q.shape[1]))
        table[:-1] = Q
        # How much a typical rating curves the bowl along each factor.
        curve = self._shares @ table[: len(self._shares)] ** 2 * (1 if w is None else w.mean())
        better = np.zeros_like(P)
        for rows, entries, columns in self._groups:
            Q_u, r_u = table.take(columns, axis=0, mode="wrap"), r.take(entries, mode="wrap")
            w_u = 1 if w is None else w.take(entries, mode="wrap")
            flatness = 1 / (reg + entries.shape[1] * curve)
            better[rows] = _descend(P.take(rows, axis=0), Q_u, r_u, w_u, reg, flatness)
        return better


def _descend(
    p: Matrix, Q_u: Stack, r_u: Matrix, w_u: Matrix | float, reg: float, flatness: Vector
) -> Matrix:
    """Lower Σ w·(r − q·p)² + reg·‖p‖² for each row of p, going further where it is flatter."""

    def times_Q(vectors: Matrix) -> Matrix:
        return (Q_u @ vectors[:, :, None])[:, :, 0]

    errors, direction, last_gain = r_u - times_Q(p), None, 0
    for _ in range(_MOST_STEPS):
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
        if np.vdot(move, move) < _SMALL_MOVE**2 * np.vdot(p, p):
            break
        errors -= length * change
    return p


def _single(array: Vector | Positions) -> Vector:
    return array.astype(np.float32, copy=False)
