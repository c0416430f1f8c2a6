"""Lesson 8 and the course's assignment: biased matrix factorization, trained by SGD."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from mfcore import settings
from mfcore.algorithms.sgd import DivergenceError, descend
from mfcore.data.door import Data, are_triples, as_ratings, as_test
from mfcore.data.held_out import check_test_set, positions_in
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.models.factor_model import FactorRecommender
from mfcore.models.recommender import learn_in_a_draft
from mfcore.settings import Progress, Scale

STARS = (1.0, 5.0)


class MatrixFactorizationRecommender(FactorRecommender):
    """Predicts mu + b_u[u] + b_i[i] + P[u]·Q[i], clipped to [1, 5].

    It descends, one rating at a time and in the order given, on

        ½ Σ over ratings [e² + reg·(b_u² + b_i² + ‖p‖² + ‖q‖²)]

    where e is the rating less the unclipped score. `mfcore/algorithms/sgd.py` has the
    updates.

    The stream of `np.random.seed(random_state)` draws P, then Q, normal with sd 0.1,
    though NumPy's global state is not touched. Biases start at 0 and mu is the mean
    rating. A user or item that was never rated keeps its starting values.

    `recommend` ranks by the score that it returns, clipped and rounded.
    `rating_range` replaces [1, 5]; without it, a `Ratings` brings its own scale.
    """

    tie_decimals, ranks_clipped_scores = 4, True

    def __init__(
        self,
        n_factors: int = 4,
        lr: float = 0.05,
        reg: float = 0.02,
        epochs: int = 50,
        random_state: int = 42,
        *,
        rating_range: Scale | None = None,
    ) -> None:
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.lr = settings.non_negative("lr", lr)
        self.reg = settings.non_negative("reg", reg)
        self.epochs = settings.whole_number("epochs", epochs, 0)
        self.random_state = settings.seed(random_state)
        self.rating_range = settings.optional(settings.scale, "rating_range", rating_range)
        self.train_rmse: list[float] = []
        self.validation_rmse: list[float] = []

    def fit(
        self,
        ratings: Data,
        n_users: int | None = None,
        n_items: int | None = None,
        *,
        progress: Progress | None = None,
        record: bool = False,
        validation: Data = None,
    ) -> Self:
        """Learn from (user, item, rating) triples and their two sizes, or from a `Ratings`.

        With `record`, `train_rmse[n]` is the RMSE of `predict` after n epochs, from 0 on.
        With `validation` ratings, `validation_rmse` is recorded beside it.
        A fit that fails leaves the model as it was.
        """
        data = as_ratings(ratings, n_users, n_items)
        if not data.is_log and (self.rating_range or are_triples(ratings, n_users)):
            data = self._on_the_given_scale(data)
        data = self.data_to_learn(data)
        held_out = None if validation is None else as_test(validation)
        if held_out is not None:
            check_test_set(data, held_out, same_value=True)
        learn_in_a_draft(self, data, progress, record=record, validation=held_out)
        return self

    def learn(
        self,
        ratings: Ratings,
        progress: Progress,
        record: bool = False,
        validation: Ratings | None = None,
    ) -> None:
        self.train_rmse, self.validation_rmse = [], []
        for epoch, factors in enumerate(self._epochs(ratings)):
            if record or validation is not None:
                self.train_rmse.append(_rmse(factors, ratings, ratings))
            if validation is not None:
                self.validation_rmse.append(_rmse(factors, ratings, validation))
            if epoch:
                progress(epoch, self.epochs)
        self.factors = factors

    def _epochs(self, ratings: Ratings) -> Iterator[Factors]:
        """The starting values, and then the parameters after each epoch."""
        draw = np.random.RandomState(self.random_state).normal
        P = draw(0, 0.1, (ratings.n_users, self.n_factors))
        Q = draw(0, 0.1, (ratings.n_items, self.n_factors))
        start = Factors(float(ratings.values.mean()), np.zeros(len(P)), np.zeros(len(Q)), P, Q)
        yield start

        # No sound fit needs a parameter, or makes an error, of ten times the ratings' range.
        limit = 10 * (1 + np.ptp(ratings.values))
        epochs = descend(start, ratings.users, ratings.items, ratings.values, self.lr, self.reg)
        for epoch in range(1, self.epochs + 1):
            with np.errstate(over="ignore", invalid="ignore"):
                factors, largest = next(epochs)
                largest_dot = largest**2 * self.n_factors  # the most that p·q could be
                is_sound = largest <= limit
                if is_sound and epoch == self.epochs and largest_dot > limit:
                    # No later epoch will show that these factors are about to blow up.
                    errors = factors.scores(ratings.users, ratings.items) - ratings.values
                    is_sound = np.sqrt(np.mean(errors**2)) <= limit
            if not is_sound:
                raise DivergenceError(
                    f"SGD diverged in epoch {epoch} with lr={self.lr:g}: its steps overshoot. "
                    f"Try lr={self.lr / 10:g} or less, or rescale the ratings to about 1 to 5."
                )
            yield factors

    def keys_as_factors(self, popularity_weight: float | None) -> Factors | None:
        return None if popularity_weight else self.factors

    def _on_the_given_scale(self, data: Ratings) -> Ratings:
        """With `rating_range` as their scale, or else the assignment's [1, 5]."""
        low, high = self.rating_range or STARS
        if self.rating_range is None and not low <= data.scale[0] <= data.scale[1] <= high:
            warnings.warn(
                f"The ratings run from {data.scale[0]:g} to {data.scale[1]:g}, but predictions "
                "are clipped to [1, 5]. Pass rating_range=(lowest, highest) for another scale.",
                stacklevel=3,
            )
        return replace(data, scale=(low, high), doubt=None)


def _rmse(factors: Factors, train: Ratings, part: Ratings) -> float:
    scores = factors.scores_with_strangers(*positions_in(train, part))
    return float(np.sqrt(np.mean((scores.clip(*train.scale) - part.values) ** 2)))
