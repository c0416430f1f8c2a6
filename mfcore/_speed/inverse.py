"""The inverse of a matrix such as XᵀX + λI, in half the arithmetic that NumPy's takes."""

import numpy as np

from mfcore.arrays import Matrix, Vector

_SMALL = 96  # rows; below this, halving costs more in calls than it saves
# Each halving multiplies the rounding errors, unless λ is large enough. Up to this ratio they stay
# below 10⁻¹². The default λ of EASE gives at most 80, on all the data of the benchmarks.
_LARGEST_ROW_OVER_REG = 300


def inverse_with(G: Matrix, reg: float | Vector) -> Matrix:
    """(G + λI)⁻¹, where G is some XᵀX. It may be overwritten. `reg` can have a λ for each row."""
    is_safe = (np.linalg.norm(G, 1, axis=1) < _LARGEST_ROW_OVER_REG * reg).all()
    G[np.diag_indices_from(G)] += reg
    return _invert_in_place(G) if is_safe else np.asarray(np.linalg.inv(G))


def _invert_in_place(G: Matrix) -> Matrix:
    """Cut G in four. With T = A⁻¹B and S = D − BᵀT,

        | A   B |⁻¹   | A⁻¹ + T S⁻¹ Tᵀ   −T S⁻¹ |
        | Bᵀ  D |   = | −(T S⁻¹)ᵀ          S⁻¹   |

    That is all matrix products, which keep single precision if G has it.
    """
    if len(G) <= _SMALL:
        G[...] = np.linalg.inv(G)
        return G
    top, bottom = slice(len(G) // 2), slice(len(G) // 2, None)
    A, B, D = G[top, top], G[top, bottom], G[bottom, bottom]
    T = _invert_in_place(A) @ B
    D -= B.T @ T
    np.matmul(T, -_invert_in_place(D), out=B)
    A -= B @ T.T
    G[bottom, top] = B.T
    return G
