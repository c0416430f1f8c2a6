"""Lesson 15's EASE: lists for catalogues or communities of up to a few thousand."""

import numpy as np

from mfcore import settings
from mfcore._speed.ease_through_users import WeightsThroughUsers
from mfcore.algorithms.ease import weights
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.picks import with_busy_users_lighter
from mfcore.data.ratings import Ratings
from mfcore.models.list_model import ListRecommender
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

LARGEST_SIDE = 10_000  # its square takes 800 MB, and inverting it twice that
# Sparse data need a floor under λ, and long histories need more of it.
_LEAST_REG, _REG_FOR_EACH_PICK_OF_A_USER = 60, 2


class EASERecommender(ListRecommender):
    """Scores x @ W, where each column of W is one item's ridge regression on all the others.

    Given `reg`, it is the published method. Without, `reg` is 60 + 2 × the mean number of picks
    of a user, `lighten_busy_users` is true, and `damping` and `lift` are chosen on held-out picks.
    `reg_per_pick` is then 1: an item's own λ is `reg` + `reg_per_pick` × its number of picks.

    It inverts a matrix of users × users or of items × items, whichever is smaller, and
    refuses if both sides are above 10,000.
    """

    def __init__(
        self,
        reg: float | None = None,
        *,
        reg_per_pick: float | None = None,
        lighten_busy_users: bool | None = None,
        damping: float | None = None,
        lift: float | None = None,
    ) -> None:
        is_published = reg is not None
        super().__init__(is_published, damping, lift)
        self.reg = settings.optional(settings.positive, "reg", reg)
        if reg_per_pick is None:
            reg_per_pick = 0 if is_published else 1
        self.reg_per_pick = settings.non_negative("reg_per_pick", reg_per_pick)
        self.lighten_busy_users = settings.switch(
            "lighten_busy_users", lighten_busy_users, default=not is_published
        )

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        X = X.take(np.flatnonzero(X.counts))  # users with no pick only take up room
        usual_reg = _LEAST_REG + _REG_FOR_EACH_PICK_OF_A_USER * float(X.counts.mean())
        self.fitted_reg = self.reg or usual_reg
        if self.lighten_busy_users:
            X = with_busy_users_lighter(X)
        # A famous item goes with everything, so its weights are held back more.
        regs = self.fitted_reg + self.reg_per_pick * X.T.counts
        progress(0, 1)
        self.W = weights(X, regs) if X.n_columns <= len(X) else WeightsThroughUsers(X, regs)
        progress(1, 1)

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        return picks @ self.W

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        column = self.W[:, item] if isinstance(self.W, np.ndarray) else self.W.column(item)
        return picks.with_values(picks.values * column[picks.columns])

    def similarities(self, item: int) -> Vector:
        """What picking this `item` adds to every other score."""
        only_this = SparseRows.of_one([item], [1], self.ratings.n_items)
        return np.asarray((only_this @ self.W)[0] * self.balance.factors)

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        n_users = int(np.count_nonzero(ratings.user_counts))
        if min(n_users, ratings.n_items) > LARGEST_SIDE:
            raise ValueError(
                f"EASE needs at most {LARGEST_SIDE:,} users or at most {LARGEST_SIDE:,} items, but "
                f"there are {n_users:,} and {ratings.n_items:,}. Use ImplicitALSRecommender."
            )
        return super().data_to_learn(ratings)
