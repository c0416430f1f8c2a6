"""Two steps beyond lesson 12's sampler: a prior for each row, and a noise level for each.

Which items a user chose to rate says much about their taste before we see a single star,
as in Koren's SVD++ (2008). So a row's prior mean is a regression on features of that
choice. And some people rate more erratically than others, so their ratings weigh less.
"""

import numpy as np
from numpy.random import Generator

from mfcore.algorithms.gibbs import Noise, Prior, draw_variance
from mfcore.algorithms.sparse_svd import main_directions
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ratings import Ratings
from mfcore.sparse import SparseRows

# Each direction is one more weight to learn, so few rows get few directions.
_MOST_DIRECTIONS, _ROWS_FOR_A_DIRECTION = 40, 15
# The weights are believed to be tiny, so that features which tell nothing do no harm. But a
# chain that starts from that belief is slow to leave it, so the warm-up starts from a looser one.
_FIRST_WEIGHT_VARIANCE, _PRIOR_WEIGHT_VARIANCE = 3e-3, 2e-5
_BELIEF_KEPT_EACH_SWEEP = 0.9  # so that it arrives by the end of the usual warm-up
# A user's noise level is believed to be everyone's as if 12 ratings had shown it.
_RATINGS_FOR_A_USER, _RATINGS_FOR_AN_ITEM = 12, 60


class ChoiceFeatures:
    """Describes a row by ln(its count), and by where it lies along the main directions of all rows.

    The features have mean 0 and are uncorrelated, over the rows that they were made from.
    """

    def __init__(self, rows: SparseRows, rng: Generator) -> None:
        n_directions = min(_MOST_DIRECTIONS, 1 + len(rows) // _ROWS_FOR_A_DIRECTION)
        self.directions = main_directions(_unit_rows(rows), n_directions, rng)
        raw = self._raw(rows)
        self.centre, self.limits = raw.mean(axis=0), (raw.min(axis=0), raw.max(axis=0))
        sd = raw.std(axis=0)
        # The directions share one scale, so that the main ones still count for more.
        scales = np.append(sd[0], np.full(len(sd) - 1, sd[1:].mean())).clip(1e-6)
        scaled = (raw - self.centre) / scales
        # Turning the axes to these, as lesson 2's SVD would, makes the features uncorrelated.
        self.turn = np.linalg.eigh(scaled.T @ scaled).eigenvectors / scales[:, None]

    def of(self, rows: SparseRows) -> Matrix:
        """A newcomer is held within the range of the known rows, past which nothing is known."""
        return np.asarray((self._raw(rows).clip(*self.limits) - self.centre) @ self.turn)

    def _raw(self, rows: SparseRows) -> Matrix:
        return np.column_stack([np.log1p(rows.counts), _unit_rows(rows) @ self.directions])


class RegressionPrior(Prior):
    """Row u has the mean `shared_mean` + F[u] @ W, for uncorrelated features F."""

    def __init__(self, F: Matrix, k: int) -> None:
        self._F, self._sums_of_squares = F, np.sum(F**2, axis=0)[:, None]
        self._belief = _FIRST_WEIGHT_VARIANCE
        self.W = np.zeros((F.shape[1], 1 + k))
        self._explained = np.zeros((len(F), 1 + k))

    def draw(self, X: Matrix, rng: Generator) -> None:
        super().draw(X - self._explained, rng)
        self.shared_mean = self.means
        self._belief = max(_PRIOR_WEIGHT_VARIANCE, _BELIEF_KEPT_EACH_SWEEP * self._belief)
        tau_squared = draw_variance(np.sum(self.W**2, axis=0), len(self.W), self._belief, rng)
        # With uncorrelated features, each weight is a ridge regression of its own with one factor:
        # as for Minh, its mean is Σ f·x / (Σ f² + λ), and its sd is σ / √(Σ f² + λ).
        below = self._sums_of_squares + self.variances / tau_squared
        self.W = rng.normal(self._F.T @ X / below, np.sqrt(self.variances / below))
        self._explained = self._F @ self.W
        self.means = self.shared_mean + self._explained

    def mean_by_feature(self) -> Matrix:
        return np.vstack([self.shared_mean, self.W])


class PersonalNoise(Noise):
    """A rating's variance is `variance` ÷ (its user's precision × its item's).

    A precision of 2 means half the usual variance, and so twice the weight in a ridge step.
    """

    def __init__(self, ratings: Ratings) -> None:
        self._ratings = ratings
        self.user_precisions, self.item_precisions = (
            np.ones(ratings.n_users),
            np.ones(ratings.n_items),
        )
        self.weights: Vector = np.ones(len(ratings))

    def draw(self, errors: Vector, rng: Generator) -> None:
        super().draw(errors * np.sqrt(self.weights), rng)
        data, squares = self._ratings, errors**2 / self.variance
        self.user_precisions = _draw_precisions(
            data.users,
            squares * self.item_precisions[data.items],
            data.n_users,
            _RATINGS_FOR_A_USER,
            rng,
        )
        self.item_precisions = _draw_precisions(
            data.items,
            squares * self.user_precisions[data.users],
            data.n_items,
            _RATINGS_FOR_AN_ITEM,
            rng,
        )
        self.weights = self.user_precisions[data.users] * self.item_precisions[data.items]


def _draw_precisions(
    rows: Positions, squares: Vector, n_rows: int, prior_count: int, rng: Generator
) -> Vector:
    counts = prior_count + np.bincount(rows, minlength=n_rows)
    return rng.chisquare(counts) / (prior_count + np.bincount(rows, squares, n_rows))


def _unit_rows(rows: SparseRows) -> SparseRows:
    """Who rated what, with each row scaled to length 1."""
    return rows.with_values(np.ones(len(rows.values))).unit_rows()
