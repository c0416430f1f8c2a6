"""What the models of time share: a history is a user's picks in order, basket by basket."""

from functools import cached_property
from typing import Any

import numpy as np

from mfcore.arrays import Positions
from mfcore.data.baskets import in_order
from mfcore.data.ids import as_ids, is_one_id
from mfcore.data.lines import lines_that_stand
from mfcore.data.ratings import Ratings
from mfcore.models.list_model import ListRecommender
from mfcore.models.newcomer import Newcomer, history_of
from mfcore.sparse import SparseRows

_NO_PICK = -1  # in the place of an age, for a newcomer's low rating


class OrderedRecommender(ListRecommender):
    """Its X holds each user's items and their ages, as `data/baskets.py` shows."""

    needs_order = True

    def __init__(self) -> None:
        super().__init__(is_published=True, damping=None, lift=None)

    def fold_in(self, picks: Any) -> Newcomer:
        """A new user, from their `picks`, oldest first. The model is unchanged.

        A list or a set among them is a basket: `["tea", ["milk", "jam"]]`. Of a dict
        {item id: rating or amount}, the order of the keys counts.
        """
        known = self.ratings
        if hasattr(picks, "items"):
            given = history_of(picks, known)
            items, moments = given.columns, np.arange(len(given.columns), dtype=float)
            is_pick = self.values_of_picks(given.values) > 0
        else:
            steps = [picks] if is_one_id(picks) or isinstance(picks, (set, frozenset)) else [*picks]
            if any(isinstance(step, tuple) for step in steps):
                raise ValueError("Is a tuple a basket, or (item, rating)? Use a list, or a dict.")
            baskets = [known.item_ids.positions(as_ids(step)) for step in steps]
            items = np.concatenate([np.zeros(0, np.intp), *baskets])
            moments = np.repeat(np.arange(len(baskets), dtype=float), list(map(len, baskets)))
            is_pick = np.ones(len(items), dtype=bool)
        X = in_order(0 * items[is_pick], items[is_pick], moments[is_pick], (1, known.n_items))
        ages = np.append(X.values, np.full(len(items[~is_pick]), _NO_PICK))
        history = SparseRows.of_one(np.append(X.columns, items[~is_pick]), ages, known.n_items)
        return Newcomer(self, history, self.score_picks(X)[0])

    def histories_of(self, users: Positions) -> SparseRows:
        return self._everyone.take(users)

    def picks_in(self, histories: SparseRows) -> SparseRows:
        return histories.only(histories.values != _NO_PICK)

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        if ratings.times is None:
            raise ValueError(
                f"{type(self).__name__} needs the order of the picks, but these have no times, or "
                "none that could be read with certainty. Name their column with the reader's "
                "time=. Numbers that only give the order will do."
            )
        return super().data_to_learn(ratings)

    @cached_property
    def _everyone(self) -> SparseRows:
        lines = lines_that_stand(self.ratings)
        lines = lines.subset(self.values_of_picks(lines.values) > 0)
        assert lines.times is not None
        return in_order(lines.users, lines.items, lines.times, (lines.n_users, lines.n_items))
