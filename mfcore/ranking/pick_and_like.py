"""Lesson 16: rank by "would pick it" × "would like it".

Predicted stars say how much someone would like an item if they chose it, and nothing about
whether they would. Alone they offer everyone the same acclaimed films. A list model, fitted
to the same ratings, supplies the other half.
"""

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.factors import sigmoid

_LEAST_PICK = 1e-8  # with 0, "would like it" could not order such items
# Someone with n picks has famous items damped by the power (1 + n)^−0.25: 0.6 for 7, 0.3 for 120.
# Without it, a fan of one genre gets a fifth fewer films of that genre.
_FALL_OF_DAMPING = 0.25
# Where users have this many ratings in the mean, that damping is halved: it needs data.
_RATINGS_FOR_HALF_DAMPING = 10


def pick_times_like(pick: Matrix, stars: Matrix, mu: float, sd: float) -> Matrix:
    """The lesson's key. `pick` is a list model's score, and never below 0."""
    return pick * would_like(stars, mu, sd)


def would_like(stars: Matrix, mu: float, sd: float) -> Matrix:
    """From 0 to 1, and a half at the mean rating."""
    return sigmoid((stars - mu) / (sd or 1))


def above_zero(pick: Matrix, counts: Vector) -> Matrix:
    """The lesson's max(pick, 0), but with a trace of each item's number of picks for the 0."""
    return np.maximum(pick, _LEAST_PICK * (1 + counts))


def held_back(pick: Matrix, if_loved: Matrix) -> Matrix:
    """Less of what a hated film points to. `if_loved` is the score that it would have given.

    Where that is as strong as the pick, a quarter is left.
    """
    return np.asarray(pick * (pick / (pick + if_loved.clip(0))) ** 2)


def personal_damping(n_picks: Positions, ratings_per_user: float) -> Vector:
    """How far to hold famous items back, for users with these numbers of picks.

    A few picks are easily drowned by what everyone likes, and many are not. With no pick,
    or where all users have few ratings, popularity is most of what is known.
    """
    enough_data = ratings_per_user / (ratings_per_user + _RATINGS_FOR_HALF_DAMPING)
    return np.where(n_picks > 0, (1.0 + n_picks) ** -_FALL_OF_DAMPING * enough_data, 0)
