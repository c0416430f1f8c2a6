"""The few largest scores of each user, without sorting the rest, or knowing them exactly."""

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.factors import Factors
from mfcore.settings import Scale

_STRIPS = 16


def largest(values: Vector, n: int) -> Positions:
    """Where the `n` largest are. The earlier wins a tie, which `argpartition` leaves to the CPU."""
    floor = np.partition(values, -n)[-n]
    found: Positions = (values >= floor).nonzero()[0]
    if len(found) > n:
        found = found[(values[found] == floor).argsort(kind="stable")[:n]]
    return found


def near_top(keys: Matrix, n: int, slack: float | Matrix) -> tuple[Positions, Positions]:
    """The rows and columns of each row's `n` largest keys, and of a few more. Never of −inf.

    Any key within `slack` of those n is among them.
    """
    strips, sample = min(_STRIPS, keys.shape[1] // (4 * n)), keys
    if strips > 1:  # n maxima reach the floor, so n keys do; and maxima are quick to find
        width = keys.shape[1] // strips
        sample = keys[:, : strips * width].reshape(len(keys), strips, width).max(axis=1)
    place = max(0, sample.shape[1] - n)
    floor = np.partition(sample, place, axis=1)[:, place, None] - slack
    floor = np.maximum(floor, np.finfo(keys.dtype).min).astype(keys.dtype)
    rows, columns = np.divmod(np.flatnonzero(keys >= floor), keys.shape[1])
    return rows, columns


class RoughScores:
    """The scores of `factors`, clipped to `limits`, as one product in single precision."""

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, factors: Factors, limits: Scale) -> None:
        mu, b_u, b_i, P, Q = factors
        self.factors, self.limits = factors, limits
        self._X: Matrix = np.concatenate(
            [P, (mu + b_u)[:, None], np.ones((len(P), 1))], 1, dtype=np.float32
        )
        self._Y: Matrix = np.concatenate(
            [Q, np.ones((len(Q), 1)), b_i[:, None]], 1, dtype=np.float32
        )
        # Each term of a dot product can be out by one rounding of the largest possible sum.
        largest_sums = np.abs(self._X) @ np.abs(self._Y).max(axis=0)
        self._errors = largest_sums * (self._X.shape[1] * np.finfo(np.float32).eps)
        self.is_usable = bool(np.isfinite(largest_sums).all())

    def rows(self, users: Positions) -> tuple[Matrix, Matrix]:
        """A row of scores for each user, and a column that says how far each row may be out."""
        scores: Matrix = self._X[users] @ self._Y.T
        if np.isfinite(self.limits).any():
            scores.clip(*self.limits, out=scores)
        return scores, self._errors[users, None]
