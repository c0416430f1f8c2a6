"""Weighted ALS (Hu, Koren and Volinsky, 2008): a blank is weak evidence of no interest.

Every cell counts: a pick as 1 with a weight c above 1, and a blank as 0 with weight 1.

    L = Σ over picks c·(1 − p·q)² + Σ over blanks (p·q)² + λ·(‖P‖² + ‖Q‖²)

With Q held still, a user's best vector solves

    (QᵀQ + λI + Σ over their picks (c − 1)·q qᵀ) p = Σ over their picks c·q

All users share QᵀQ + λI. Write it as LLᵀ and let z = L⁻¹q. What is left is lesson 3's ridge
step on the user's own z, with weights c − 1, targets c / (c − 1) and a penalty of 1.
"""

import numpy as np

from mfcore.arrays import Matrix, Vector
from mfcore.data.sparse import SparseRows
from mfcore.ridge import RidgeRows
from mfcore.settings import Progress


def half_step(rows: RidgeRows, c: Vector, Q: Matrix, reg: float, P: Matrix | None = None) -> Matrix:
    """The best P for this Q, where `c` holds each pick's weight. Given the last P, nearly so."""
    L, L_inverse = _shared_part(Q, reg)
    Z, targets, weights = Q @ L_inverse.T, c / (c - 1), c - 1
    if P is None:
        return rows.solve(Z, targets, 1, weights) @ L_inverse
    return rows.approach(P @ L, Z, targets, 1, weights) @ L_inverse


def _shared_part(Q: Matrix, reg: float) -> tuple[Matrix, Matrix]:
    """L and L⁻¹. They are found in full precision, and then used in Q's."""
    exact = Q.astype(float, copy=False)
    L = np.linalg.cholesky(exact.T @ exact + reg * np.eye(Q.shape[1]))
    return L.astype(Q.dtype), np.linalg.inv(L).astype(Q.dtype)


def weighted_als(
    C: SparseRows, Q: Matrix, reg: float, iterations: int, progress: Progress
) -> tuple[Matrix, Matrix]:
    """P and Q, from a starting Q. C is users × items, and holds the weight of each pick."""
    k = Q.shape[1]
    by_user = RidgeRows(C.rows, C.columns, len(C), k)
    by_item = RidgeRows(C.columns, C.rows, C.n_columns, k)
    P = np.zeros((len(C), k))
    for done in range(1, iterations + 1):
        P = half_step(by_user, C.values, Q, reg, P)
        Q = half_step(by_item, C.values, P, reg, Q)
        progress(done, iterations)
    Q = Q.astype(float)
    return half_step(by_user, C.values, Q, reg), Q  # exact, as a newcomer's step will be


def shares_of_score(Q: Matrix, Q_u: Matrix, c: Vector, reg: float, q: Vector) -> Vector:
    """p·q as a sum with one term for each of the user's picks, whose vectors are Q_u."""
    A = Q.T @ Q + reg * np.eye(len(q)) + Q_u.T @ (Q_u * (c - 1)[:, None])
    return np.asarray(c * (Q_u @ np.linalg.solve(A, q)))
