"""Lesson 12: Gibbs sampling, which is ALS plus noise.

`draw_row` is the lesson's step, for a known noise σ and a known prior spread τ. `gibbs_sweeps`
takes it for every row, with a bias beside the factors, and draws σ and τ as well.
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


def draw_row(Q_u: Matrix, r_u: Vector, sigma: float, tau: float, rng: Generator) -> Vector:
    """A draw of one user's p from its posterior: the ridge step, on shaken data."""
    k, reg = Q_u.shape[1], sigma**2 / tau**2
    shaken = r_u + rng.normal(0, sigma, len(r_u))
    centre = rng.normal(0, tau, k)
    return np.asarray(np.linalg.solve(Q_u.T @ Q_u + reg * np.eye(k), Q_u.T @ shaken + reg * centre))


def draw_side(
    rows: BiasedRows, other: Matrix, noise: "Noise", prior: "Prior", rng: Generator
) -> Matrix:
    """`draw_row` for all the rows of one side at once. Each column has its own τ and mean."""
    regs = noise.variance / prior.variances  # λ = σ² / τ², and nobody had to tune it
    shakes = np.sqrt(noise.variance) * rng.standard_normal(rows.counts.sum())
    shape = len(rows.counts), other.shape[1]
    centres = prior.means + np.sqrt(prior.variances) * rng.standard_normal(shape)
    return rows.solve(other, regs, centres, shakes, noise.weights)


def draw_variance(squares: Vector | float, count: int, prior: float, rng: Generator) -> Vector:
    """A plausible variance, given `count` values whose squares add up to `squares`.

    It is about squares / count: a chi-square draw is about its count, give or take chance.
    """
    return (_PRIOR_COUNT * prior + squares) / rng.chisquare(_PRIOR_COUNT + count, np.shape(squares))


class Noise:
    """How far ratings fall from their scores: one `variance`, σ², for all."""

    variance: float
    # A precision is 1 / variance. These multiply it, and are all alike until `who_rated_what.py`.
    user_precisions = item_precisions = np.ones(1)
    weights: Vector | None = None

    def draw(self, errors: Vector, rng: Generator) -> None:
        squares = float(np.sum(errors**2))
        self.variance = float(draw_variance(squares, len(errors), _PRIOR_NOISE_VARIANCE, rng))


class Prior:
    """What one side's rows are like: the `means` and `variances`, τ², of the columns."""

    means: Vector | Matrix
    variances: Vector

    def draw(self, X: Matrix, rng: Generator) -> None:
        """The lesson's prior is centred on 0. Here its centre is one more unknown."""
        n = len(X)
        centre = X.sum(axis=0) / (n + 1)  # as if one more row stood at 0
        squares = ((X - centre) ** 2).sum(axis=0) + centre**2  # the last term is that row's
        self.variances = draw_variance(squares, n, _PRIOR_COLUMN_VARIANCE, rng)
        self.means = rng.normal(centre, np.sqrt(self.variances / (n + 1)))

    def mean_by_feature(self) -> Matrix:
        """A new row's mean is its features times these. Here the only feature is a 1."""
        return self.means[None]


def gibbs_sweeps(
    ratings: Ratings,
    z: Vector,
    X: Matrix,
    Y: Matrix,
    noise: Noise,
    user_prior: Prior,
    item_prior: Prior,
    rng: Generator,
) -> Iterator[tuple[Matrix, Matrix]]:
    """From this X and Y, yield a sample after each sweep, forever.

    `z` is the ratings, scaled to mean 0 and sd 1. A row of X is a user's (b_u, p_u), and a row
    of Y an item's (b_i, q_i). Every unknown is drawn in turn, given all the others.
    """
    by_user, by_item = BiasedRows.both_sides(ratings, z, k=X.shape[1] - 1)
    while True:
        noise.draw(z - as_factors(0, X, Y).scores(ratings.users, ratings.items), rng)
        user_prior.draw(X, rng)
        X = draw_side(by_user, Y, noise, user_prior, rng)
        item_prior.draw(Y, rng)
        Y = draw_side(by_item, X, noise, item_prior, rng)
        yield X, Y
