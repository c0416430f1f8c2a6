"""The list models behind `ContentRecommender` and `HybridRecommender`, when they fit on a log."""

from functools import cached_property

import numpy as np

from mfcore.algorithms.content_of_picks import content_scores, shared_inverse
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.features import ItemFeatures, Rows, dense
from mfcore.data.ratings import Ratings
from mfcore.models import saving
from mfcore.models.list_model import ListRecommender
from mfcore.models.picker import Picker
from mfcore.ranking.new_items import bonuses, factor_for_share
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

REG_FOR_PICKS = 5.0  # for features of length 1; from 2 to 15, the lists hardly differ
_SCORES_IN_A_SAMPLE = 5_000_000  # for setting the share of new items; it only bounds the time


class ContentPicks(ListRecommender):
    """Each user's ridge regression from the items' features to their picks."""

    def __init__(self, features: ItemFeatures, reg: float = REG_FOR_PICKS) -> None:
        super().__init__(is_published=True, damping=None, lift=None)
        self.features, self.reg = features, reg

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        # That nobody has picked a new item says nothing against its features, so leave it out.
        self.H = shared_inverse(self._F[np.flatnonzero(X.T.counts)], self.reg)
        everyones = SparseRows.of_one(np.arange(X.n_columns), self.counts, X.n_columns)
        self.shared = content_scores(everyones, self._F, self.H)[0] / self.counts.sum()
        progress(1, 1)

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        totals = np.bincount(picks.rows, picks.values, len(picks))
        return np.asarray(content_scores(picks, self._F, self.H) + np.outer(totals, self.shared))

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        each = self._F[picks.columns] @ (self.H @ self._of(item))
        return picks.with_values(picks.values * (each[:, 0] + self.shared[item]))

    def similarities(self, item: int) -> Vector:
        """The cosine between each item's features and those of this `item`."""
        return np.asarray((self._F @ self._of(item))[:, 0])

    def _of(self, item: int) -> Matrix:
        return dense(self._F[np.array([item])]).T

    @cached_property
    def _F(self) -> Rows:
        return self.features.of_length_1(self.ratings.item_ids)


@saving.register
class Room:
    """Gives new items their share of the lists. An item's bonus fades as its picks arrive."""

    def __init__(
        self, features: ItemFeatures, ratings: Ratings, switch_at: float, share: float
    ) -> None:
        self.picker = Picker(ContentPicks(features), ratings)
        # 1 − α for the first pick, and as much again for each further one. With 1 − α itself,
        # items with dozens of picks would still be stirred by their features.
        self.newness = (switch_at / (switch_at + 1)) ** ratings.item_counts
        self.share = share  # as a part of their share of the catalogue
        self.factor: float | None = None if share else 0.0

    def sample(self) -> Positions:
        """Evenly spaced users who have a history, on whose lists to set the factor."""
        ratings = self.picker.ratings
        users = np.flatnonzero(ratings.user_counts)
        return users[:: 1 + len(users) * ratings.n_items // _SCORES_IN_A_SAMPLE]

    def set_factor(self, keys: Matrix, histories: SparseRows, like: Matrix | float = 1) -> None:
        """From the `keys` of the sample. With no new item to go by, the factor is 1."""
        is_new = self.newness == 1
        bonus, share = self._bonuses(keys, histories, like), self.share * float(is_new.mean())
        self.factor = factor_for_share(keys, bonus, histories, is_new, share) if share else 1.0

    def bonus(self, keys: Matrix, histories: SparseRows, like: Matrix | float = 1) -> Matrix:
        """What to add to the `keys` of users who have these ratings or amounts."""
        if not self.factor:
            return np.zeros_like(keys)
        return np.asarray(self.factor * self._bonuses(keys, histories, like))

    def _bonuses(self, keys: Matrix, histories: SparseRows, like: Matrix | float) -> Matrix:
        content = self.picker.fitted()
        matches = content.plain_scores(content.picks_in(histories)) * like
        return np.asarray(self.newness * bonuses(keys, matches, histories))


class HybridPicks(ListRecommender):
    """A list model's scores, plus the bonus that a `Room` gives."""

    def __init__(self, collaborative: ListRecommender, room: Room) -> None:
        super().__init__(is_published=True, damping=None, lift=None)
        self.collaborative, self.room = collaborative, room

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        if self.room.factor is None:
            users = self.room.sample()
            self.room.set_factor(self.collaborative.score(users), X.take(users))
        progress(1, 1)

    def values_of_picks(self, values: Vector) -> Vector:
        """The amounts stay as they are, for each of the two parts to read in its own way."""
        return values

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        scores = self.collaborative.score_picks(self.collaborative.picks_in(picks), users)
        return scores + self.room.bonus(scores, picks)

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        """The bonus is shared out as the content model's score is."""
        model, content = self.collaborative, self.room.picker.fitted()
        by_picks = model.shares(model.picks_in(picks), item).values
        by_picks = by_picks * model.balance.factors[item]
        by_content = content.shares(content.picks_in(picks), item).values
        bonus = self.room.bonus(model.score_picks(model.picks_in(picks)), picks)[0, item]
        return picks.with_values(by_picks + by_content * (bonus and bonus / by_content.sum()))

    def similarities(self, item: int) -> Vector:
        """By picks as far as this `item` has them, and otherwise by features."""
        by_content, newness = self.room.picker.fitted().similarities(item), self.room.newness[item]
        by_picks = self.collaborative.similarities(item)
        by_picks = by_picks / (np.abs(by_picks).max() or 1)  # as large as cosines are
        return np.asarray((1 - newness) * by_picks + newness * by_content)
