"""Putting ratings in order of their row, or of their level."""

import numpy as np

from mfcore.arrays import Positions


def stable_order(keys: Positions) -> Positions:
    """As `np.argsort(keys, kind="stable")`, but several times faster.

    Each key carries its own position in its lowest bits, so a plain sort will do.
    """
    bits = len(keys).bit_length()
    tagged = (keys << bits) | np.arange(len(keys))
    tagged.sort()
    return tagged & ((1 << bits) - 1)
