"""Lesson 12's model: it averages many plausible models, and knows how much they disagree."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.random import Generator

from mfcore import settings
from mfcore.algorithms.averaging import side_by_side, summary_of
from mfcore.algorithms.gibbs import Noise, Prior, gibbs_sweeps
from mfcore.algorithms.who_rated_what import ChoiceFeatures, PersonalNoise, RegressionPrior
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ids import Id, Ids, is_one_id
from mfcore.data.ratings import Ratings
from mfcore.factors import as_factors
from mfcore.models.als import ALSRecommender
from mfcore.models.factor_model import RidgeRecommender
from mfcore.models.picker import Picker, PickModel, checked_pick_model, pick_model_for
from mfcore.models.scoring import paired
from mfcore.ridge import biased_step
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

_ALS_ITERATIONS = 5  # for the start, which need only be near the tastes
# A few items are a rough sample of a person: with this many, their choice is half believed.
_ITEMS_TO_HALF_TRUST = 5


class BayesianRecommender(RidgeRecommender):
    """Predicts the mean of μ + b_u + b_i + p·q over samples from the posterior.

    Each user and item has a prior that depends on who rated what, and a noise level of
    its own, and the chain starts from ALS's fit. With `plain=True`, none of these:
    that is lesson 12's sampler.

    The first quarter of the `sweeps` only warms up. The rest is cut into four stretches,
    and P and Q hold the four mean factors side by side: `algorithms/averaging.py` says why.

    `n_samples` evenly spaced samples are also kept, to three digits, for `uncertainty`; or
    all of them, if there are fewer.
    `noise_sd` is the fitted spread of a typical rating about its score.
    """

    def __init__(
        self,
        n_factors: int = 16,
        sweeps: int = 200,
        n_samples: int = 25,
        random_state: int = 0,
        *,
        plain: bool = False,
        pick_model: PickModel = None,
    ) -> None:
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.sweeps = settings.whole_number("sweeps", sweeps, 2)
        self.n_samples = settings.whole_number("n_samples", n_samples, 2)
        self.random_state = settings.seed(random_state)
        self.plain = bool(plain)
        self.given_pick_model = self.fitted_pick_model = checked_pick_model(pick_model)

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        mu, sd = ratings.mean, ratings.sd
        chain = self._chain(ratings, z=(ratings.values - mu) / (sd or 1))
        means, X_samples, Y_samples = summary_of(chain, self.sweeps, self.n_samples, progress)
        self.factors = side_by_side(mu, sd, means["X"], means["Y"])
        self.X_samples, self.Y_samples = X_samples, Y_samples

        # The variance of a rating about its score is its user's noise × its item's.
        variance = sd**2 * means["variance"].mean()
        self.user_noise = variance * means["user noise"].mean(axis=0) * np.ones(ratings.n_users)
        self.item_noise = means["item noise"].mean(axis=0) * np.ones(ratings.n_items)
        variances = self.user_noise[ratings.users] * self.item_noise[ratings.items]
        self.noise_sd = float(np.mean(variances) ** 0.5)

        # For newcomers, as each of the stretches had them.
        self.b_i_by_stretch = sd * means["Y"][..., 0]  # (stretches, items)
        self.penalties = means["penalties"]  # (stretches, 1 + k): σ² / τ² for each column
        self.prior_weights = sd * means["prior weights"]  # (stretches, features, 1 + k)

        self.fitted_pick_model = pick_model_for(ratings, self.given_pick_model)
        self.picker = Picker(self.fitted_pick_model, ratings)

    def sample_scores(self, user_id: Id | Ids, item_id: Id | Ids) -> Matrix:
        """The unclipped score that each kept sample gives each pair: (n_samples, n_pairs)."""
        users, items = paired(self.ratings, user_id, item_id)
        rows, places = np.unique(users, return_inverse=True)
        columns, others = np.unique(items, return_inverse=True)
        scores = [
            as_factors(0, X[rows].astype(float), Y[columns].astype(float)).scores(places, others)
            for X, Y in zip(self.X_samples, self.Y_samples, strict=True)
        ]
        return self.mu + self.ratings.sd * np.array(scores)

    def uncertainty(self, user_id: Id | Ids, item_id: Id | Ids) -> Any:
        """The sd of the score across samples: a float, or an array for lists of ids."""
        sd = self.sample_scores(user_id, item_id).std(axis=0, ddof=1)
        return float(sd[0]) if is_one_id(user_id) and is_one_id(item_id) else sd

    def interval(self, user_id: Id | Ids, item_id: Id | Ids, level: float = 0.9) -> tuple[Any, Any]:
        """(low, high) that should hold the actual rating with probability `level`.

        It is the score ± z·√(uncertainty² + the pair's noise²), clipped to the scale.
        """
        z = NormalDist().inv_cdf((1 + settings.fraction("level", level)) / 2)
        users, items = paired(self.ratings, user_id, item_id)
        noise = np.sqrt(self.user_noise[users] * self.item_noise[items])
        reach = z * np.hypot(self.uncertainty(user_id, item_id), noise)
        low, high = np.clip(self.score_pairs(users, items) + np.array([-reach, reach]), *self.scale)
        if is_one_id(user_id) and is_one_id(item_id):
            return float(low[0]), float(high[0])
        return low, high

    def solve_user(self, items: Positions, centred: Vector) -> Vector:
        """Each stretch is a model of its own, so fold the user into each, as ALS would."""
        features, n_stretches, rows = self._features_of_choice(items), len(self.penalties), []
        for s, Q_s in enumerate(np.hsplit(self.Q[items], n_stretches)):
            Y_u = np.column_stack([self.b_i_by_stretch[s, items], Q_s])
            prior_mean = features @ self.prior_weights[s]  # the penalty pulls towards this, not 0
            rows.append(biased_step(Y_u, centred, self.penalties[s], prior_mean))
        X = np.array(rows)
        return np.append(X[:, 0].mean(), X[:, 1:] / n_stretches)  # side by side, as in P

    def _features_of_choice(self, items: Positions) -> Vector:
        """What a user's prior goes by: a 1, for everyone's mean, and then what they chose."""
        if self.plain:
            return np.ones(1)
        choice = SparseRows.of_one(items, np.ones(len(items)), len(self.Q))
        trust = len(items) / (len(items) + _ITEMS_TO_HALF_TRUST)
        return np.append(1, trust * self.choice_features.of(choice)[0])

    def _chain(self, ratings: Ratings, z: Vector) -> Iterator[dict[str, Any]]:
        """Sweep after sweep, all that the sampler draws. `z` is the ratings at mean 0 and sd 1."""
        # Spawned, so that data drawn from the same seed shares nothing with the start.
        (rng,) = np.random.default_rng(self.random_state).spawn(1)
        noise, user_prior, item_prior = self._assumptions(ratings, rng)
        start = self._start(ratings, z, rng)
        for X, Y in gibbs_sweeps(ratings, z, *start, noise, user_prior, item_prior, rng):
            yield {
                "X": X,
                "Y": Y,
                "variance": noise.variance,
                "user noise": 1 / noise.user_precisions,
                "item noise": 1 / noise.item_precisions,
                "penalties": noise.variance / user_prior.variances,
                "prior weights": user_prior.mean_by_feature(),
            }

    def _assumptions(self, ratings: Ratings, rng: Generator) -> tuple[Noise, Prior, Prior]:
        """What the sampler believes of the noise, of users and of items."""
        if self.plain:
            return Noise(), Prior(), Prior()
        self.choice_features = ChoiceFeatures(ratings.by_user, rng)
        of_users = self.choice_features.of(ratings.by_user)
        of_items = ChoiceFeatures(ratings.by_item, rng).of(ratings.by_item)
        k = self.n_factors
        return PersonalNoise(ratings), RegressionPrior(of_users, k), RegressionPrior(of_items, k)

    def _start(self, ratings: Ratings, z: Vector, rng: Generator) -> tuple[Matrix, Matrix]:
        """From noise alone, a chain can take 100 sweeps to find the tastes. ALS is quicker."""
        X = rng.normal(0, 0.1, (ratings.n_users, 1 + self.n_factors))
        Y = rng.normal(0, 0.1, (ratings.n_items, 1 + self.n_factors))
        if self.plain:
            return X, Y
        als = ALSRecommender(self.n_factors, None, _ALS_ITERATIONS, self.random_state)
        als.fit(replace(ratings, values=z))
        return X + np.column_stack([als.b_u, als.P]), Y + np.column_stack([als.b_i, als.Q])
