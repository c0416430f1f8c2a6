"""Lists of items that go with one item."""

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ids import IdTable
from mfcore.ranking.ranker import Recommendations, Request, SomeIds, strongest

# The direction of a rarely rated item is mostly chance. This is lesson 13's shrink.
_RATINGS_TO_HALF_TRUST = 20


def cosines_with(Q: Matrix, item: int) -> Vector:
    """The cosine between each row of Q and this one; 0 where either has no length."""
    lengths = np.sqrt(np.vecdot(Q, Q))
    return np.asarray(Q @ Q[item] / np.maximum(lengths * lengths[item], np.finfo(float).tiny))


def shrunk_cosines(Q: Matrix, item: int, counts: Positions | Vector) -> Vector:
    """The cosine times n / (n + 20), for an item with n ratings. None for an item with none."""
    trust = counts / (counts + _RATINGS_TO_HALF_TRUST)
    return np.asarray(cosines_with(Q, item) * trust * (counts[item] > 0))


def most_similar(
    item_ids: IdTable, item: int, similarities: Vector, top_n: int, only: SomeIds, exclude: SomeIds
) -> Recommendations:
    """The `top_n` other items. One whose similarity is exactly 0 has nothing to go by."""
    request = Request.of(item_ids, top_n, only, exclude)
    request.allowed[similarities == 0] = request.allowed[item] = False
    return strongest(item_ids, similarities, request)
