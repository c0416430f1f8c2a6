"""From one user's scores to an ordered list of items."""

from functools import cached_property
from typing import TypeAlias

import numpy as np

from mfcore.arrays import Mask, Positions, Vector
from mfcore.ids import Id
from mfcore.ratings import Ratings
from mfcore.sorting import stable_order

Recommendations: TypeAlias = list[tuple[Id, float]]


class Ranker:
    """Orders the items of `ratings`: by unclipped score, or by the score as returned."""

    def __init__(self, ratings: Ratings, by_returned_score: bool) -> None:
        self._ratings = ratings
        self._by_returned_score = by_returned_score

    def rated_by(self, user: int) -> Positions:
        items, bounds = self._items_by_user
        return items[bounds[user] : bounds[user + 1]]

    def best(self, scores: Vector, allowed: Mask, top_n: int, weight: float) -> Recommendations:
        """The `top_n` allowed items with their clipped scores; ties go to the earlier item."""
        low, high = self._ratings.scale
        keys = scores.clip(low, high) if self._by_returned_score else scores
        if weight:
            keys = keys + weight * self._popularity
        # Scores that agree to this many decimals tie. Even 12 drops rounding noise.
        decimals = 4 if self._by_returned_score else 12

        items = np.flatnonzero(allowed)
        keys = keys[items]
        if 0 < top_n < len(items):  # only those near the top need rounding and sorting
            near_top = keys >= np.partition(keys, -top_n)[-top_n] - 2 * 10.0**-decimals
            items, keys = items[near_top], keys[near_top]
        # Python's round, as the contract says: np.round differs on some halves.
        listed = keys.tolist()
        rounded = {key: -round(key, decimals) for key in set(listed)}
        items = items[np.argsort([rounded[key] for key in listed], kind="stable")[:top_n]]
        return [
            (self._ratings.item_ids[i], round(min(max(score, low), high), 4))
            for i, score in zip(items.tolist(), scores[items].tolist(), strict=True)
        ]

    @cached_property
    def _items_by_user(self) -> tuple[Positions, Positions]:
        data = self._ratings
        return data.items[stable_order(data.users)], np.append(0, np.cumsum(data.user_counts))

    @cached_property
    def _popularity(self) -> Vector:
        sd = float(self._ratings.values.std()) or 1.0
        return sd * np.log(np.maximum(self._ratings.item_counts, 1.0))
