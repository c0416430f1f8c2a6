"""Lesson 10's regression on a log. A blank is a 0, so every user's regression has the same rows.

With F the features of the items that anyone has picked, and x a user's row of picks,

    taste = (FᵀF + λI)⁻¹ Fᵀ x          an item's score = taste·f

One inverse serves all the users, and a new item needs only its f. As in the lesson, the model adds
a shared taste: to x it adds (the user's number of picks) × (each item's share of all picks).
"""

import numpy as np

from mfcore._speed.inverse import inverse_with
from mfcore.arrays import Matrix, Vector
from mfcore.data.features import Rows
from mfcore.ridge import ridge_step
from mfcore.sparse import SparseRows


def plain_content_scores(x: Vector, F: Matrix, F_new: Matrix, reg: float) -> Vector:
    """One user's scores for the items whose features are F_new."""
    return F_new @ ridge_step(F, x, reg)


def shared_inverse(F: Rows, reg: float) -> Matrix:
    """H = (FᵀF + λI)⁻¹"""
    return inverse_with(F.T @ F, reg)  # type: ignore[operator]


def content_scores(picks: SparseRows, F: Rows, H: Matrix) -> Matrix:
    """A row of scores for each row of picks. Here F has a row for every item, new or not."""
    sums = picks @ F
    used = np.flatnonzero(sums.any(axis=0))  # a few picks have only a few of the words
    tastes = sums[:, used] @ H[used] if 2 * len(used) < len(H) else sums @ H
    return np.ascontiguousarray((F @ tastes.T).T)
