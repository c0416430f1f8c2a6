"""The few largest numbers of each row, without sorting the rest."""

import numpy as np

from mfcore.arrays import Matrix, Positions

_STRIPS = 16


def near_top(keys: Matrix, n: int, slack: float) -> tuple[Positions, Positions]:
    """The rows and columns of each row's `n` largest keys, and of a few more. Never of −inf.

    Any key within `slack` of those n is among them.
    """
    width = keys.shape[1] // _STRIPS
    sample = keys
    if width >= 4 * n:  # n maxima reach the floor, so n keys do; and maxima are quick to find
        sample = keys[:, : _STRIPS * width].reshape(len(keys), _STRIPS, width).max(axis=1)
    place = max(0, sample.shape[1] - n)
    floor = np.partition(sample, place, axis=1)[:, place, None] - slack
    cells = np.flatnonzero(keys >= np.maximum(floor, np.finfo(float).min))
    return cells // keys.shape[1], cells % keys.shape[1]
