"""Lesson 15's BPR: matrix factorization that learns an order, not a value."""

import numpy as np

from mfcore import settings
from mfcore.algorithms.bpr import bpr_epoch, newcomer_terms
from mfcore.algorithms.sgd import DivergenceError
from mfcore.arrays import Matrix, Positions, Vector, single
from mfcore.factors import Factors
from mfcore.models.list_model import ListRecommender
from mfcore.ranking.similar import shrunk_cosines
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

_USUAL_REG = 0.025  # near the 0.03 that wins lesson 15's contest
# Little data needs more epochs to make enough steps.
_USUAL_STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 2_500_000, 20, 100
_LARGEST_SOUND_FACTOR = 1000


class BPRRecommender(ListRecommender):
    """Scores b_i + p·q, fitted by SGD so that each pick outscores a random blank.

    Given `reg`, it is the published method. Without, `reg` is 0.025, and `damping` and `lift`
    are chosen on held-out picks. `epochs=None` is from 100, for little data, down to 20.
    In the second half of the epochs `lr` falls evenly to 0, so that the parameters settle.
    After `fit`, `b_i`, `P` and `Q` hold them. Amounts are not used: a pick is a pick.
    """

    def __init__(
        self,
        n_factors: int = 32,
        lr: float = 0.1,
        reg: float | None = None,
        epochs: int | None = None,
        random_state: int = 0,
        *,
        damping: float | None = None,
        lift: float | None = None,
    ) -> None:
        is_published = reg is not None
        super().__init__(is_published, damping, lift)
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.lr = settings.positive("lr", lr)
        self.reg = settings.optional(settings.positive, "reg", reg)
        self.epochs = settings.optional(settings.whole_number, "epochs", epochs, 1)
        self.random_state = settings.seed(random_state)

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        reg = self.reg or _USUAL_REG
        usual_epochs = int(np.clip(_USUAL_STEPS / len(X.values), _FEWEST_EPOCHS, _MOST_EPOCHS))
        epochs = self.epochs or usual_epochs
        (rng,) = np.random.default_rng(self.random_state).spawn(1)
        # With no pick there is nothing to tell a direction by, so such a row starts from 0.
        P = rng.normal(0, 0.1, (len(X), self.n_factors)) * (X.counts > 0)[:, None]
        Q = rng.normal(0, 0.1, (X.n_columns, self.n_factors)) * (X.T.counts > 0)[:, None]
        P, Q, b = single(P), single(Q), single(np.zeros(X.n_columns))
        for epoch in range(epochs):
            lr = self.lr * min(1, 2 * (1 - epoch / epochs))
            with np.errstate(over="ignore", invalid="ignore"):
                bpr_epoch(X, P, Q, b, lr, reg, rng)
            if not np.abs(Q).max() < _LARGEST_SOUND_FACTOR:
                raise DivergenceError(
                    f"BPR diverged in epoch {epoch + 1} with lr={self.lr:g}: its steps overshoot. "
                    f"Try lr={self.lr / 10:g} or less."
                )
            progress(epoch + 1, epochs)
        self.P, self.Q, self.b_i = (x.astype(float) for x in (P, Q, b))
        self.fitted_reg, self.fitted_epochs = reg, epochs

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        if users is not None:
            return np.asarray(self.b_i + self.P[users] @ self.Q.T)
        P = np.array([self._terms_of_p(*picks.row(u)).sum(axis=0) for u in range(len(picks))])
        return np.asarray(self.b_i + P @ self.Q.T)

    def keys_as_factors(self, popularity_weight: float | None) -> Factors | None:
        return None if popularity_weight else self.balanced_factors(self.P, self.Q, self.b_i)

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        """They are exact for a newcomer. Training leaves a user's p only near to that one."""
        return picks.with_values(self._terms_of_p(picks.columns, picks.values) @ self.Q[item])

    def similarities(self, item: int) -> Vector:
        return shrunk_cosines(self.Q, item, self.counts)

    def _terms_of_p(self, items: Positions, values: Vector) -> Matrix:
        return newcomer_terms(self.Q, self.b_i, items, values, self.fitted_reg)
