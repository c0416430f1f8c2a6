"""Lesson 14's weighted ALS: matrix factorization for lists, at any size."""

from copy import copy
from functools import cached_property

import numpy as np

from mfcore import settings
from mfcore.algorithms.implicit_als import Turns, quick_step, shares_of_score, weighted_als
from mfcore.algorithms.sparse_svd import strength_with_random_signs
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.models.list_model import ListRecommender
from mfcore.ranking.judges import Judges, Scorer
from mfcore.ranking.similar import shrunk_cosines
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

_USUAL_PICK_WEIGHT = 3.0  # so that c is about 4, the best of lesson 14's
_PUBLISHED_PICK_WEIGHT = 4.0  # in lesson 14's formula for amounts
_USUAL_AMOUNT_POWER = 0.25  # one order of 10,000 says little more about taste than an order of 10
# λ removes patterns that are weaker than it, so it should be near the strength of noise. Data
# with a few strong patterns and little else do better with a larger share of it.
_USUAL_SHARE_OF_NOISE, _LARGER_SHARE_OF_NOISE = 0.8, 1.6
_FIRST_ITERATIONS = 2  # of the trial; they already tell the two shares apart
_GAIN_ASKED_OF_THE_LARGER = 1.04  # so early in a fit, it looks up to 3% better even if it is worse
# The larger λ goes on shrinking the scores. A lift that is sized against them too soon drowns them.
_ITERATIONS_TO_SETTLE = 2
_MOST_FACTORS = 64
_LEAST_SIZE = 1e-9  # so that a tiny amount still weighs more than a blank


class ImplicitALSRecommender(ListRecommender):
    """Scores p·q, fitted by weighted ALS to 1 for a pick and 0 for every blank.

    A blank weighs 1. A rating weighs up to c = 1 + `pick_weight`, and a pick of a log

        c = 1 + pick_weight · ln(1 + amount / the median amount) ^ amount_power

    Given `reg`, it is the published method: `amount_power` is 1, and on a log `pick_weight`
    is 4. Without, they are 0.25 and 3, and `reg`, `damping` and `lift` are chosen on held-out
    picks. `n_factors=None` is half the root of the number of picks, up to 64.
    After `fit`, `P` and `Q` hold the factors.
    """

    def __init__(
        self,
        n_factors: int | None = None,
        reg: float | None = None,
        iterations: int = 5,
        random_state: int = 0,
        *,
        pick_weight: float | None = None,
        amount_power: float | None = None,
        damping: float | None = None,
        lift: float | None = None,
    ) -> None:
        is_published = reg is not None
        super().__init__(is_published, damping, lift)
        self.n_factors = settings.optional(settings.whole_number, "n_factors", n_factors, 1)
        self.reg = settings.optional(settings.positive, "reg", reg)
        self.iterations = settings.whole_number("iterations", iterations, 1)
        self.random_state = settings.seed(random_state)
        self.pick_weight = settings.optional(settings.positive, "pick_weight", pick_weight)
        if amount_power is None:
            amount_power = 1 if is_published else _USUAL_AMOUNT_POWER
        self.amount_power = settings.non_negative("amount_power", amount_power)

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        usual = _PUBLISHED_PICK_WEIGHT if self.reg and ratings.is_log else _USUAL_PICK_WEIGHT
        self.fitted_pick_weight = self.pick_weight or usual
        self.share_of_noise = _USUAL_SHARE_OF_NOISE
        super().learn(ratings, progress)

    def values_of_picks(self, values: Vector) -> Vector:
        """Here X holds c − 1 in the place of 1: how much more than a blank each pick weighs."""
        if self.stars is not None:
            return self.fitted_pick_weight * self.stars.gladness(values)
        size = np.log1p(values / self.usual_value).clip(_LEAST_SIZE)
        return np.asarray(self.fitted_pick_weight * size**self.amount_power)

    def learn_picks(self, X: SparseRows, progress: Progress) -> None:
        self.fitted_reg = self.reg or self.share_of_noise * self._strength_of_noise(X)
        k = self.fitted_n_factors = self._n_factors_for(X)
        C, start = X.with_values(1 + X.values), self._start(X, k)
        self.P, self.Q = weighted_als(C, start, self.fitted_reg, self.iterations, progress)

    def needs_trial(self) -> bool:
        return self.reg is None or super().needs_trial()

    def trial(self, judges: Judges, progress: Progress) -> Scorer:
        """Start a fit with half the factors. Each λ gets one more iteration; `judges` choose."""
        X = judges.known
        noise, k = self._strength_of_noise(X), (1 + self._n_factors_for(X)) // 2
        usual = Turns(X.with_values(1 + X.values.astype(float)), self._start(X, k))
        for done in range(1, _FIRST_ITERATIONS + 1):
            usual.iterate(_USUAL_SHARE_OF_NOISE * noise)
            progress(done, _FIRST_ITERATIONS)

        larger = copy(usual)  # or the second λ would get the credit for a longer fit
        usual.iterate(_USUAL_SHARE_OF_NOISE * noise)
        larger.iterate(_LARGER_SHARE_OF_NOISE * noise)
        to_beat = _GAIN_ASKED_OF_THE_LARGER * judges.ndcg(_scorer_of(usual))
        if judges.ndcg(_scorer_of(larger)) <= to_beat:
            return _scorer_of(usual)
        self.share_of_noise = _LARGER_SHARE_OF_NOISE
        for _ in range(_ITERATIONS_TO_SETTLE):
            larger.iterate(_LARGER_SHARE_OF_NOISE * noise)
        return _scorer_of(larger)

    def plain_scores(self, picks: SparseRows, users: Positions | None = None) -> Matrix:
        if users is not None:  # the last half-step of the fit has already solved for them
            return self.P[users] @ self.Q.T
        P = [
            quick_step(self._shared, self.Q[items], 1 + extra)
            for items, extra in map(picks.row, range(len(picks)))
        ]
        return np.array(P) @ self.Q.T

    def keys_as_factors(self, popularity_weight: float | None) -> Factors | None:
        return None if popularity_weight else self.balanced_factors(self.P, self.Q, 0)

    def shares(self, picks: SparseRows, item: int) -> SparseRows:
        Q_u, c = self.Q[picks.columns], 1 + picks.values
        return picks.with_values(shares_of_score(self._shared, Q_u, c, self.Q[item]))

    def similarities(self, item: int) -> Vector:
        return shrunk_cosines(self.Q, item, self.counts)

    @cached_property
    def _shared(self) -> Matrix:
        return self.Q.T @ self.Q + self.fitted_reg * np.eye(self.Q.shape[1])

    def _n_factors_for(self, X: SparseRows) -> int:
        return self.n_factors or min(_MOST_FACTORS, 1 + int(len(X.values) ** 0.5 / 2))

    def _start(self, X: SparseRows, k: int) -> Matrix:
        (rng,) = np.random.default_rng(self.random_state).spawn(1)
        return rng.normal(0, 0.1, (X.n_columns, k))

    def _strength_of_noise(self, X: SparseRows) -> float:
        """The strongest pattern in X if each pick were +1 or −1 at random."""
        # A stream of its own, so that the random start is the same whether or not λ was given.
        rng = np.random.default_rng(self.random_state).spawn(3)[-1]
        ones, shape = np.ones(len(X.values)), (len(X), X.n_columns)
        return strength_with_random_signs(X.rows, X.columns, ones, shape, rng) or 1


def _scorer_of(turns: Turns) -> Scorer:
    return lambda picks, users: turns.P[users] @ turns.Q.T
