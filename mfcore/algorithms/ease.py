"""Lesson 15: EASE (Steck, 2019). Each item's column of X is a ridge regression on the others.

    minimise ‖X − XW‖² + λ‖W‖²,  with a diagonal of zeros in W

One inverse solves all the regressions. With H = (XᵀX + λI)⁻¹,

    W[j, i] = −H[j, i] / H[i, i],  and a user with the picks x scores x @ W.

Where items outnumber users, `_speed/ease_through_users.py` gives the same scores.
"""

import numpy as np

from mfcore._speed.inverse import inverse_with
from mfcore.arrays import Matrix, Vector
from mfcore.sparse import SparseRows


def weights(X: Matrix | SparseRows, reg: float | Vector) -> Matrix:
    """W, which is items × items. `reg` is λ, or a vector with a λ for each item."""
    G = X.T @ X  # type: ignore[operator]
    H = inverse_with(G.astype(np.result_type(G, np.float32), copy=False), reg)  # (G + λI)⁻¹
    W = H / -np.diag(H)  # divides column i by −H[i, i]
    np.fill_diagonal(W, 0)
    return np.asarray(W)
