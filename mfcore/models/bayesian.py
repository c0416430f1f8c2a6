"""A recommender that averages many plausible models, and knows how much they disagree."""

from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np

from mfcore import settings
from mfcore.algorithms.gibbs import Noise, Prior, gibbs_sweeps
from mfcore.algorithms.who_rated_what import ChoiceFeatures, PersonalNoise, RegressionPrior
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ids import Id, Ids, is_one_id
from mfcore.data.ratings import Ratings
from mfcore.data.sparse import SparseRows
from mfcore.factors import Factors, as_factors
from mfcore.models.als import ALSRecommender
from mfcore.models.pick_and_like import PickAndLikeRecommender
from mfcore.ridge import biased_step
from mfcore.settings import Progress

_STRETCHES = 4


class BayesianRecommender(PickAndLikeRecommender):
    """Predicts the mean of μ + b_u + b_i + p·q over samples from the posterior.

    Each user and item has a prior that depends on who rated what, and a noise level of
    its own, and the chain starts from ALS's fit. With `plain=True`, none of these:
    that is lesson 12's sampler.

    The first quarter of the `sweeps` only warms up. Factors from far apart in a chain
    must not be averaged, since they turn as it goes; but they turn slowly. So the rest
    is cut into four stretches, and P and Q hold the four mean factors side by side.

    `n_samples` evenly spaced samples are also kept, to three digits, for `uncertainty`.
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
    ) -> None:
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.sweeps = settings.whole_number("sweeps", sweeps, 2)
        self.n_samples = settings.whole_number("n_samples", n_samples, 2)
        self.random_state = settings.seed(random_state)
        self.plain = bool(plain)

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        mu, sd, k = float(ratings.values.mean()), float(ratings.values.std()), self.n_factors
        # Spawned, so that data drawn from the same seed shares nothing with the start.
        (rng,) = np.random.default_rng(self.random_state).spawn(1)
        noise, of_users, of_items = self._assumptions(ratings, rng)
        z = (ratings.values - mu) / (sd or 1)
        chain = gibbs_sweeps(
            ratings, z, *self._start(ratings, z, rng), noise, of_users, of_items, rng
        )

        counted = np.arange(self.sweeps // 4, self.sweeps)
        stretches = np.array_split(counted, min(_STRETCHES, len(counted)))
        kept = np.unique(np.linspace(counted[0], counted[-1], self.n_samples).round()).tolist()
        self._X_samples = np.empty((len(kept), ratings.n_users, 1 + k), np.float16)
        self._Y_samples = np.empty((len(kept), ratings.n_items, 1 + k), np.float16)
        for sweep in range(counted[0]):
            next(chain)
            progress(sweep + 1, self.sweeps)
        means: list[dict[str, Any]] = []
        for stretch in stretches:
            mean: dict[str, Any] = {}
            for sweep in stretch.tolist():
                X, Y = next(chain)
                for name, value in ({"X": X, "Y": Y} | _beliefs(noise, of_users)).items():
                    mean[name] = mean.get(name, 0) + value / len(stretch)
                if sweep in kept:
                    self._X_samples[kept.index(sweep)], self._Y_samples[kept.index(sweep)] = X, Y
                progress(sweep + 1, self.sweeps)
            means.append(mean)
        self._keep(mu, sd, {name: np.array([mean[name] for mean in means]) for name in means[0]})

    def sample_scores(self, user_id: Id | Ids, item_id: Id | Ids) -> Matrix:
        """The unclipped score that each kept sample gives each pair: (n_samples, n_pairs)."""
        users, items = self._pairs(user_id, item_id)
        rows, places = np.unique(users, return_inverse=True)
        columns, others = np.unique(items, return_inverse=True)
        scores = [
            as_factors(0, X[rows].astype(float), Y[columns].astype(float)).scores(places, others)
            for X, Y in zip(self._X_samples, self._Y_samples, strict=True)
        ]
        return self.mu + self._unit * np.array(scores)

    def uncertainty(self, user_id: Id | Ids, item_id: Id | Ids) -> Any:
        """The sd of the score across samples: a float, or an array for lists of ids."""
        sd = self.sample_scores(user_id, item_id).std(axis=0, ddof=1)
        return float(sd[0]) if is_one_id(user_id) and is_one_id(item_id) else sd

    def interval(self, user_id: Id | Ids, item_id: Id | Ids, level: float = 0.9) -> tuple[Any, Any]:
        """(low, high) that should hold the actual rating with probability `level`.

        It is the score ± z·√(uncertainty² + the pair's noise²), clipped to the scale.
        """
        z = NormalDist().inv_cdf((1 + settings.fraction("level", level)) / 2)
        users, items = self._pairs(user_id, item_id)
        noise = np.sqrt(self._user_noise[users] * self._item_noise[items])
        reach = z * np.hypot(self.uncertainty(user_id, item_id), noise)
        low, high = np.clip(self.score_pairs(users, items) + np.array([-reach, reach]), *self.scale)
        if is_one_id(user_id) and is_one_id(item_id):
            return float(low[0]), float(high[0])
        return low, high

    def _assumptions(
        self, ratings: Ratings, rng: np.random.Generator
    ) -> tuple[Noise, Prior, Prior]:
        """What the sampler believes of the noise, of users and of items."""
        if self.plain:
            return Noise(), Prior(), Prior()
        self._choice_features = ChoiceFeatures(ratings.by_user, rng)
        of_users = self._choice_features.of(ratings.by_user)
        of_items = ChoiceFeatures(ratings.by_item, rng).of(ratings.by_item)
        k = self.n_factors
        return PersonalNoise(ratings), RegressionPrior(of_users, k), RegressionPrior(of_items, k)

    def _start(
        self, ratings: Ratings, z: Vector, rng: np.random.Generator
    ) -> tuple[Matrix, Matrix]:
        """From noise alone, a chain can take 100 sweeps to find the tastes. ALS is quicker."""
        X = rng.normal(0, 0.1, (ratings.n_users, 1 + self.n_factors))
        Y = rng.normal(0, 0.1, (ratings.n_items, 1 + self.n_factors))
        if self.plain:
            return X, Y
        als = ALSRecommender(self.n_factors, iterations=5, random_state=self.random_state)
        als.fit(replace(ratings, values=z))
        return X + np.column_stack([als.b_u, als.P]), Y + np.column_stack([als.b_i, als.Q])

    def _keep(self, mu: float, sd: float, means: dict[str, Any]) -> None:
        """Back in the ratings' own units. Each of `means` has an entry for each stretch."""
        X, Y = means["X"], means["Y"]
        b_u, b_i = sd * X[..., 0].mean(axis=0), sd * Y[..., 0].mean(axis=0)
        P, Q = sd / len(X) * np.hstack(X[..., 1:]), np.hstack(Y[..., 1:])
        self.factors, self._unit = Factors(mu, b_u, b_i, P, Q), sd
        self._b_i_by_stretch, self._regs = sd * Y[..., 0], means["regs"]
        self._prior_weights = sd * means["prior weights"]

        variance = sd**2 * means["variance"].mean()
        self._user_noise = variance * means["user noise"].mean(axis=0) * np.ones(len(P))
        self._item_noise = means["item noise"].mean(axis=0) * np.ones(len(Q))
        data = self.ratings
        self.noise_sd = float(
            np.mean(self._user_noise[data.users] * self._item_noise[data.items]) ** 0.5
        )

    def _solve_user(self, items: Positions, centred: Vector) -> Vector:
        """One ridge step for each stretch, around the prior that this choice of items gives."""
        features = np.ones(1)
        if not self.plain:
            choice = SparseRows(np.array([0, len(items)]), items, centred, len(self.Q))
            trust = len(items) / (len(items) + 5)  # a few items are a rough sample of a person
            features = np.append(1, trust * self._choice_features.of(choice)[0])
        n = len(self._regs)
        steps = []
        for s, Q_s in enumerate(np.hsplit(self.Q[items], n)):
            Y_u = np.column_stack([self._b_i_by_stretch[s, items], Q_s])
            steps.append(
                biased_step(Y_u, centred, self._regs[s], features @ self._prior_weights[s])
            )
        X = np.array(steps)
        return np.append(X[:, 0].mean(), X[:, 1:] / n)


def _beliefs(noise: Noise, of_users: Prior) -> dict[str, Any]:
    """What this sweep believes of the noise, and of a user not yet met."""
    return {
        "variance": noise.variance,
        "user noise": 1 / noise.of_users,
        "item noise": 1 / noise.of_items,
        "regs": noise.variance / of_users.variances,
        "prior weights": of_users.weights(),
    }
