"""Lesson 10: content-based filtering, μ + b_u + (w + p_u)·f_i.

The item's features f_i are given, so nothing about an item is learned. One ridge
regression finds w, the taste that everyone shares, and one for each user finds p_u.
"""

import numpy as np

from mfcore.algorithms.biased_als import BIAS_REG, penalties
from mfcore.arrays import Matrix, Vector
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors, as_factors
from mfcore.ridge import BiasedRows

_TURNS = 4  # between w and the biases, which hardly move after that


def plain_taste(F_u: Matrix, r_u: Vector, mu: float, w: Vector, reg: float) -> Vector:
    """One user's (b_u, p_u). F_u holds the features of the items that they rated r_u."""
    ones_and_F = np.column_stack([np.ones(len(F_u)), F_u])
    left_over = r_u - mu - F_u @ w
    penalty = np.diag(penalties(reg, F_u.shape[1]))
    return np.linalg.solve(ones_and_F.T @ ones_and_F + penalty, ones_and_F.T @ left_over)


def shared_taste(ratings: Ratings, F: Matrix, reg: float) -> Vector:
    """w, by one regression over all the ratings, taking turns with the users' biases."""
    users, items, centred = ratings.users, ratings.items, ratings.values - ratings.values.mean()
    # An item's features stand in the regression once for each of its ratings.
    weighted = F * np.sqrt(ratings.item_counts)[:, None]
    H = np.linalg.inv(weighted.T @ weighted + reg * np.eye(F.shape[1]))
    b_u = np.zeros(ratings.n_users)
    for _ in range(_TURNS):
        w: Vector = H @ (np.bincount(items, centred - b_u[users], ratings.n_items) @ F)
        errors = np.bincount(users, centred - (F @ w)[items], ratings.n_users)
        b_u = errors / (ratings.user_counts + BIAS_REG)
    return w


def tastes_for_features(ratings: Ratings, raw: Matrix, reg: float) -> Factors:
    """`raw` has a row of features for each item. In the result Q is F, and b_i is w·f_i."""
    ranges = np.ptp(raw, axis=0)
    F = (raw - raw.mean(axis=0)) / np.where(ranges > 0, ranges, 1)
    mu, k = float(ratings.values.mean()), F.shape[1]
    Y = np.column_stack([F @ shared_taste(ratings, F, reg), F])
    # `plain_taste` for all the users at once.
    by_user = BiasedRows(ratings.users, ratings.items, ratings.values - mu, ratings.n_users, k)
    return as_factors(mu, by_user.solve(Y, penalties(reg, k)), Y)
