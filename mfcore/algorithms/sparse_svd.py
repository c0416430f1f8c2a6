"""The largest singular values of a sparse matrix, by multiplying with it again and again.

Multiplying by the matrix and then by its transpose stretches a vector most along the strongest
pattern. Repeat that, and little else is left. This is called power iteration.
"""

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.sparse import SparseRows


def strength_with_random_signs(
    users: Positions,
    items: Positions,
    values: Vector,
    shape: tuple[int, int],
    rng: np.random.Generator,
) -> float:
    """The largest singular value of the matrix that holds ±`values` in these cells."""
    noise = values * rng.choice([-1.0, 1.0], len(values))
    v, strength = rng.normal(size=shape[1]), 0.0
    for _ in range(10):
        u = np.bincount(users, noise * v[items], shape[0])  # the matrix times v
        if not u.any():
            break
        v[:] = np.bincount(items, noise * (u / np.linalg.norm(u))[users], shape[1])
        strength = float(np.linalg.norm(v))
        v /= strength
    return strength


def main_directions(X: SparseRows, n: int, rng: np.random.Generator) -> Matrix:
    """For lesson 12 alone: nearly the first n columns of V in the SVD of X."""
    V = rng.normal(size=(X.n_columns, min(n + 10, X.n_columns, len(X))))  # spare ones help
    for _ in range(3):
        # `qr` makes the columns perpendicular again, or all would turn to the strongest pattern.
        V = np.linalg.qr(X.T @ (X @ V))[0].astype(float)
    # Within the space that they span, `eigh` finds the directions of X, the weakest first.
    scores = X @ V
    rotation = np.linalg.eigh(scores.T @ scores).eigenvectors[:, ::-1]
    return np.asarray(V @ rotation[:, :n])
