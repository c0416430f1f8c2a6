"""BPR's steps, a few hundred at a time; and where a newcomer's steps would end."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.factors import sigmoid
from mfcore.sparse import SparseRows

_LARGEST_BATCH = 1024
# The steps of one batch all start from the same values, so no row should get many of them.
_STEPS_PER_ROW = 10
_NEWTON_STEPS = 8


def update(
    P: Matrix, Q: Matrix, b: Vector, u: Positions, i: Positions, j: Positions, lr: float, reg: float
) -> None:
    """One step for each triple: user u[n] picked i[n], and did not pick j[n]."""
    n, i_and_j = len(u), np.concatenate([i, j])
    p, q, bias = P.take(u, axis=0), Q.take(i_and_j, axis=0), b.take(i_and_j)
    difference = q[:n] - q[n:]
    step = lr * sigmoid(bias[n:] - bias[:n] - np.einsum("nk,nk->n", p, difference))  # lr·e
    spread = step.repeat(p.shape[1]).reshape(p.shape)
    pull = spread * p
    # In place, p, q and the bias now become their own changes.
    for values in p, q, bias:
        values *= -lr * reg
    p += spread * difference
    q[:n] += pull
    q[n:] -= pull
    bias[:n] += step
    bias[n:] -= step
    _add_to_rows(P, u, p)
    _add_to_rows(Q, i_and_j, q)
    np.add.at(b, i_and_j, bias)


def one_epoch(X: SparseRows, rng: np.random.Generator) -> Iterator[tuple[Positions, ...]]:
    """Batches of (u, i, j): each pick in random order, with the chance that its value gives."""
    cells = rng.permutation(np.flatnonzero(rng.random(len(X.values)) < X.values))
    u, i, j = X.rows[cells], X.columns[cells], rng.integers(X.n_columns, size=len(cells))
    is_blank = ~X.holds(u, j)
    u, i, j = u[is_blank], i[is_blank], j[is_blank]
    busiest = max(X.counts.max(), X.T.counts.max())
    size = min(_LARGEST_BATCH, _STEPS_PER_ROW * len(X.values) // busiest)
    for start in range(0, len(u), size):
        batch = slice(start, start + size)
        yield u[batch], i[batch], j[batch]


def where_steps_cancel(
    Q: Matrix, b: Vector, picks: Positions, blanks: Positions, share: Matrix, reg: float
) -> Vector:
    """The p at which Σ share·e·(q_i − q_j) = reg·p, by Newton's method. `share` is (n_picks, 1)."""
    p, Q_i, Q_j = np.zeros(Q.shape[1]), Q[picks], Q[blanks]
    for _ in range(_NEWTON_STEPS):
        e = sigmoid((b[blanks] + Q_j @ p) - (b[picks] + Q_i @ p)[:, None])
        slope = (share * e).sum(axis=1) @ Q_i - (share * e).sum(axis=0) @ Q_j - reg * p
        # Σ over pairs h·(q_i − q_j)(q_i − q_j)ᵀ, multiplied out.
        h = share * e * (1 - e)
        cross = Q_i.T @ h @ Q_j
        curvature = (Q_i.T * h.sum(axis=1)) @ Q_i + (Q_j.T * h.sum(axis=0)) @ Q_j - cross - cross.T
        p += np.linalg.solve(curvature + reg * np.eye(len(p)), slope)
    return p


def _add_to_rows(matrix: Matrix, rows: Positions, changes: Matrix) -> None:
    """`np.add.at(matrix, rows, changes)`, which is several times faster on flat arrays."""
    if matrix.shape[1] % 2 == 0:  # as complex numbers, they are added two at a time
        matrix, changes = (x.view(np.result_type(x, np.complex64)) for x in (matrix, changes))
    k = matrix.shape[1]
    cells = (k * rows).repeat(k)
    cells += _places(k)[: len(cells)]
    np.add.at(matrix.reshape(-1), cells, changes.ravel())


@cache
def _places(k: int) -> Positions:
    """0, 1, …, k − 1, once for each row that a batch can change."""
    return np.tile(np.arange(k), 2 * _LARGEST_BATCH)
