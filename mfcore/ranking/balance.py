"""How far a list should lean towards popular items, or away from them.

    final score = score / (1 + count/10)^damping + lift · count

where count is the item's number of picks. With plenty of data, damping makes lists more personal
and also more accurate. With very little, popularity is most of what is known, and a lift helps.
So `judges.py` chooses both, by trying them on held-out picks.
"""

from typing import NamedTuple, Self

import numpy as np

from mfcore.arrays import Matrix, Vector

# Damping starts at about this many picks. From 1, it would favour items that are hardly known.
_FAMOUS_FROM = 10
_TRACE_OF_LIFT = 1e-11  # settles ties, so that someone with no picks gets the best sellers


def damped(counts: Vector, damping: float | Matrix) -> Vector:
    """What each item's score is multiplied by."""
    return np.exp(-damping * np.log1p(counts / _FAMOUS_FROM))  # a power, but quicker


def lifted(counts: Vector, lift: float) -> Vector:
    """What is then added."""
    return (lift + _TRACE_OF_LIFT) * counts


class Balance(NamedTuple):
    """Both, for every item."""

    factors: Vector
    bonuses: Vector

    @classmethod
    def at(cls, counts: Vector, damping: float, lift: float) -> Self:
        return cls(damped(counts, damping), lifted(counts, lift))

    def of(self, scores: Matrix) -> Matrix:
        """The final scores."""
        final = scores * self.factors
        final += self.bonuses
        return final
