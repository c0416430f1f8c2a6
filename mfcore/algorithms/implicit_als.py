"""Lesson 14: weighted ALS (Hu, Koren and Volinsky, 2008). A blank is weak evidence of no interest.

Every cell counts: a pick as 1 with a weight c above 1, and a blank as 0 with weight 1.

    L = Σ over picks c·(1 − p·q)² + Σ over blanks (p·q)² + λ·(‖P‖² + ‖Q‖²)

With Q held still, a user's best vector solves

    (QᵀQ + λI + Σ over their picks (c − 1)·q qᵀ) p = Σ over their picks c·q
"""

import numpy as np

from mfcore.arrays import Matrix, Vector
from mfcore.ridge import RidgeRows
from mfcore.settings import Progress
from mfcore.sparse import SparseRows


def quick_step(shared: Matrix, Q_u: Matrix, c: Vector) -> Vector:
    """One user's p. `shared` is QᵀQ + λI; Q_u holds their picks' vectors, and c their weights."""
    return np.asarray(np.linalg.solve(shared + (Q_u.T * (c - 1)) @ Q_u, c @ Q_u))


def shares_of_score(shared: Matrix, Q_u: Matrix, c: Vector, q: Vector) -> Vector:
    """p·q, term by term: the right side of the step above is a sum over the picks, so p is too."""
    return np.asarray(c * (Q_u @ np.linalg.solve(shared + (Q_u.T * (c - 1)) @ Q_u, q)))


def half_step(
    rows: RidgeRows,
    c: Vector,
    Q: Matrix,
    reg: float,
    last_P: Matrix | None = None,
    all_the_way: bool = False,
) -> Matrix:
    """`quick_step` for every user at once, by the lesson's change of axes.

    Write the shared matrix as TTᵀ, and let z = T⁻¹q and y = Tᵀp. What is left is lesson 3's
    ridge step for y, on the user's own z, with targets c / (c − 1) and a penalty of 1. Each
    pick weighs c − 1 in it, which is the lesson's factor √(c − 1) on both z and its target.

    Given `last_P`, a large problem is solved as in `RidgeRows.approach`, starting from there.
    """
    T, T_inverse = _square_root_of_shared(Q, reg)
    Z, targets, weights = Q @ T_inverse.T, c / (c - 1), c - 1
    if last_P is None:
        return rows.solve(Z, targets, 1, weights) @ T_inverse
    return rows.approach(last_P @ T, Z, targets, 1, weights, all_the_way=all_the_way) @ T_inverse


class Turns:
    """P and Q as ALS takes its turns. C is users × items, and holds the weight of each pick."""

    def __init__(self, C: SparseRows, Q: Matrix) -> None:
        if not (C.values > 1).all():
            raise ValueError("The weight c of every pick must be above 1, which is a blank's.")
        k = Q.shape[1]
        self.c, self.P, self.Q = C.values, np.zeros((len(C), k)), Q
        self.by_user = RidgeRows(C.rows, C.columns, len(C), k)
        self.by_item = RidgeRows(C.columns, C.rows, C.n_columns, k)

    def iterate(self, reg: float) -> None:
        self.P = half_step(self.by_user, self.c, self.Q, reg, self.P)
        self.Q = half_step(self.by_item, self.c, self.P, reg, self.Q)


def weighted_als(
    C: SparseRows, Q: Matrix, reg: float, iterations: int, progress: Progress
) -> tuple[Matrix, Matrix]:
    """P and Q, from a starting Q. C is users × items, and holds the weight of each pick."""
    turns = Turns(C, Q)
    for done in range(1, iterations + 1):
        turns.iterate(reg)
        progress(done, iterations)
    Q = turns.Q.astype(float)
    # The users go last, so that each has the vector that they would get as a newcomer.
    return half_step(turns.by_user, C.values, Q, reg, turns.P, all_the_way=True), Q


def _square_root_of_shared(Q: Matrix, reg: float) -> tuple[Matrix, Matrix]:
    """T and T⁻¹. `approach` may have left Q in float32, but finding T needs float64."""
    exact = Q.astype(float, copy=False)
    T = np.linalg.cholesky(exact.T @ exact + reg * np.eye(Q.shape[1]))
    return T.astype(Q.dtype), np.linalg.inv(T).astype(Q.dtype)
