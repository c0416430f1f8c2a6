"""Lesson 9: ALS for μ + b_u + b_i + p·q, and a λ that comes from the data.

    L = Σ over ratings e² + λ·(‖P‖² + ‖Q‖²) + 3·(‖b_u‖² + ‖b_i‖²)

A user is x_u = (b_u, p_u) and an item is y_i = (b_i, q_i). As in lesson 3, either side
is one ridge regression a row while the other is held still.
"""

import numpy as np

from mfcore import settings
from mfcore.algorithms.sparse_svd import strength_with_random_signs
from mfcore.arrays import Matrix, Vector
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors, as_factors
from mfcore.ridge import BiasedRows
from mfcore.settings import Progress

# A bias is shrunk as if its owner had this many more ratings, all of them average.
BIAS_REG = 3.0
_ITERATIONS_FOR_BIASES = 5  # with no factors, the turns settle this soon


def plain_biased_half_step(R: Matrix, mu: float, Y: Matrix, reg: float) -> Matrix:
    """The best X for this Y. R has NaN where there is no rating. For Y, pass R.T and X.

    r − μ − b_i ≈ b_u · 1 + p·q, so the bias is one more factor, whose partner is always 1.
    """
    b_i, Q = Y[:, 0], Y[:, 1:]
    ones_and_Q = np.column_stack([np.ones(len(Q)), Q])
    penalty = np.diag(penalties(reg, Q.shape[1]))
    X = np.zeros((len(R), Y.shape[1]))
    for u, row in enumerate(R):
        seen = ~np.isnan(row)
        A, left_over = ones_and_Q[seen], row[seen] - mu - b_i[seen]
        X[u] = np.linalg.solve(A.T @ A + penalty, A.T @ left_over)
    return X


def penalties(reg: float, k: int) -> Vector:
    """The penalty on each entry of a row: the bias, then k factors."""
    return np.array([BIAS_REG] + [reg] * k)


def biased_als(
    ratings: Ratings, Q: Matrix, reg: float, iterations: int, progress: Progress
) -> Factors:
    """Start from these item vectors and biases of 0, and take turns.

    `approach` is the half-step above, for all the rows at once. With many factors it saves
    time by only moving the last answer most of the way there.
    """
    mu, k = float(ratings.values.mean()), Q.shape[1]
    by_user, by_item = BiasedRows.both_sides(ratings, ratings.values - mu, k)
    X, Y = np.zeros((ratings.n_users, 1 + k)), np.column_stack([np.zeros(len(Q)), Q])
    for done in range(1, iterations + 1):
        X = by_user.approach(X, Y, penalties(reg, k))
        Y = by_item.approach(Y, X, penalties(reg, k))
        progress(done, iterations)
    return as_factors(mu, X, Y)


def biases_alone(ratings: Ratings, progress: Progress | None = None) -> Factors:
    """The baseline μ + b_u + b_i: the same algorithm with k = 0."""
    no_factors = np.zeros((ratings.n_items, 0))
    return biased_als(ratings, no_factors, 0, _ITERATIONS_FOR_BIASES, settings.progress(progress))


def strength_of_noise(ratings: Ratings, rng: np.random.Generator) -> float:
    """How strong a pattern noise alone would make in these cells.

    Take what the baseline leaves unexplained and flip its signs at random, which
    destroys any real pattern. Return the largest singular value of what remains.
    ALS's penalty λ removes every pattern weaker than λ, so this tells how large to make it.
    """
    residuals = ratings.values - biases_alone(ratings).scores(ratings.users, ratings.items)
    shape = ratings.n_users, ratings.n_items
    return strength_with_random_signs(ratings.users, ratings.items, residuals, shape, rng)
