"""Lesson 13's rival to beat: people who picked this also picked that."""

import numpy as np

from mfcore import settings
from mfcore._speed.nearest import nearest_items
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.picks import with_busy_users_lighter
from mfcore.models.list_model import ListRecommender
from mfcore.ranking.judges import Judges, Scorer
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

_USUAL_SHRINK = 20.0  # the best of lesson 13's three
_MOST_PICKS_IN_A_TRIAL = 200  # of one user; it only bounds the time


class ItemKNNRecommender(ListRecommender):
    """Scores an item by the sum of its similarities to the user's picks: x @ S.

    Each item keeps its `n_neighbours` nearest by cosine, where `shrink` is added to the
    denominator. Given `shrink`, it is the published method. Without, `shrink` is 20,
    `lighten_busy_users` is true, and `damping` and `lift` are chosen on held-out picks.

    A user with n picks makes n² pairs. So where one has more than `most_picks`, it learns
    from a random sample of about that many.
    """

    def __init__(
        self,
        n_neighbours: int = 100,
        shrink: float | None = None,
        *,
        most_picks: int = 1000,
        lighten_busy_users: bool | None = None,
        damping: float | None = None,
        lift: float | None = None,
    ) -> None:
        is_published = shrink is not None
        super().__init__(is_published, damping, lift)
        self.n_neighbours = settings.whole_number("n_neighbours", n_neighbours, 1)
        self.shrink = settings.optional(settings.non_negative, "shrink", shrink)
        self.most_picks = settings.whole_number("most_picks", most_picks, 2)
        self.lighten_busy_users = settings.switch(
            "lighten_busy_users", lighten_busy_users, default=not is_published
        )

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        self._learn_from_a_sample(X, self.most_picks, progress)

    def trial(self, judges: Judges, progress: Progress) -> Scorer:
        # The neighbours of an item with one pick are that user's own items, so they tell nothing.
        X = judges.known.only(judges.counts[judges.known.columns] > 1)
        self._learn_from_a_sample(X, min(self.most_picks, _MOST_PICKS_IN_A_TRIAL), progress)
        return self.plain_scores

    def _learn_from_a_sample(self, X: SparseRows, most_picks: int, progress: Progress) -> None:
        self.fitted_shrink = _USUAL_SHRINK if self.shrink is None else self.shrink
        chances = most_picks / X.counts[X.rows]
        X = X.only(np.random.default_rng(self.random_state).random(len(chances)) < chances)
        if self.lighten_busy_users and len(X.values):
            X = with_busy_users_lighter(X)
        self.S = nearest_items(X, self.n_neighbours, self.fitted_shrink, progress)

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        return picks @ self.S

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        """x_j·S[j, item] for each of the `picks` j."""
        column = self.S.T.take(np.array([item])).dense()[0]
        return picks.with_values(picks.values * column[picks.columns])

    def similarities(self, item: int) -> Vector:
        """Row `item` of S."""
        return np.asarray(self.S.take(np.array([item])).dense()[0])
