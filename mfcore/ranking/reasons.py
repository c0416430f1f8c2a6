"""Lesson 16's "because you watched": a score, taken apart."""

import numpy as np

from mfcore.arrays import Positions, Vector
from mfcore.data.ids import Id, IdTable
from mfcore.ranking.ranker import Recommendations, Request, strongest


class Explanation(list[tuple[Id, float]]):
    """Pairs (one of the user's own items, what it adds to the `score`), largest first.

    The shares and the `remainder` add up to the score. The remainder is all that is not listed:
    the user's other picks, of which some may lower the score, and what the item gets from
    being popular.
    """

    def __init__(self, reasons: Recommendations, score: float) -> None:
        super().__init__(reasons)
        self.score = round(score, 4)
        self.remainder = round(self.score - sum(share for _, share in reasons), 4)

    def __repr__(self) -> str:
        return f"{list(self)} + a remainder of {self.remainder} = {self.score}"


def explanation(
    item_ids: IdTable, picks: Positions, shares: Vector, score: float, top_n: int
) -> Explanation:
    """The `top_n` picks with the largest shares, of those that raise the score."""
    by_item = np.bincount(picks, shares, len(item_ids)).astype(float)
    request = Request.of(item_ids, top_n)._replace(allowed=by_item > 0)
    return Explanation(strongest(item_ids, by_item, request), score)
