"""Lesson 12: Gibbs sampling for μ + b_u + b_i + p·q, which is ALS plus noise.

The model, on ratings scaled to mean 0 and sd 1: a rating is its score plus normal
noise, and each column of X = [b_u | P] and of Y = [b_i | Q] is normal with a mean
and a variance of its own. Every unknown is drawn in turn, given all the others.

`who_rated_what.py` improves on the two classes below, and the sweep stays the same.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from mfcore.arrays import Matrix, Vector
from mfcore.data.ratings import Ratings
from mfcore.factors import as_factors
from mfcore.ridge import BiasedRows

# Before any data, each variance is believed as if this many values had shown it.
# Without such a belief the noise can shrink to 0 on a tiny matrix.
_PRIOR_COUNT = 2.0
_PRIOR_NOISE_VARIANCE = 0.5
_PRIOR_COLUMN_VARIANCE = 0.25


def draw_variance(squares: Vector | float, count: int, prior: float, rng: Generator) -> Vector:
    """A plausible variance, given `count` values whose squares add up to `squares`."""
    return (_PRIOR_COUNT * prior + squares) / rng.chisquare(_PRIOR_COUNT + count, np.shape(squares))


class Noise:
    """How far ratings fall from their scores: one `variance` for all."""

    variance: float
    # How precise each user, item and rating is: here, all alike.
    of_users = of_items = np.ones(1)
    weights: Vector | None = None

    def draw(self, errors: Vector, rng: Generator) -> None:
        squares = float(np.sum(errors**2))
        self.variance = float(draw_variance(squares, len(errors), _PRIOR_NOISE_VARIANCE, rng))


class Prior:
    """What one side's rows are like: the `means` and `variances` of the columns."""

    means: Vector | Matrix
    variances: Vector

    def draw(self, X: Matrix, rng: Generator) -> None:
        n = len(X)
        centre = X.sum(axis=0) / (n + 1)  # as if one more row stood at 0
        squares = ((X - centre) ** 2).sum(axis=0) + centre**2
        self.variances = draw_variance(squares, n, _PRIOR_COLUMN_VARIANCE, rng)
        self.means = rng.normal(centre, np.sqrt(self.variances / (n + 1)))

    def weights(self) -> Matrix:
        """A new row's mean is its features times these. Here the only feature is a 1."""
        return self.means[None]


def gibbs_sweeps(
    ratings: Ratings,
    z: Vector,
    X: Matrix,
    Y: Matrix,
    noise: Noise,
    of_users: Prior,
    of_items: Prior,
    rng: Generator,
) -> Iterator[tuple[Matrix, Matrix]]:
    """From this X and Y, yield a sample after each sweep, forever. `z` is the scaled ratings."""
    by_user, by_item = BiasedRows.both_sides(ratings, z, k=X.shape[1] - 1)

    def draw_side(rows: BiasedRows, prior: Prior, own: Matrix, other: Matrix) -> Matrix:
        prior.draw(own, rng)
        regs = noise.variance / prior.variances  # this is λ, and nobody had to tune it
        # Jitter the ratings by their noise and the penalty's centre by its spread:
        # the ridge solution is then an exact draw from the posterior.
        jitter = np.sqrt(noise.variance) * rng.standard_normal(len(z))
        centres = prior.means + np.sqrt(prior.variances) * rng.standard_normal(own.shape)
        return rows.solve(other, regs, centres, jitter, noise.weights)

    while True:
        noise.draw(z - as_factors(0, X, Y).scores(ratings.users, ratings.items), rng)
        X = draw_side(by_user, of_users, X, Y)
        Y = draw_side(by_item, of_items, Y, X)
        yield X, Y
