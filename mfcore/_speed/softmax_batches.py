"""The softmax's gradients for a batch of histories at once, in single precision."""

from typing import Any

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector, single
from mfcore.sparse import SparseRows

_START_SD = 0.05
_TINY = 1e-6  # keeps Adagrad from dividing by 0


class Vectors:
    """A vector for each item: its own, plus, if there are features F, F's row @ `of_features`."""

    def __init__(self, n_items: int, k: int, F: Any, rng: np.random.Generator) -> None:
        if F is not None:
            F = F.with_values(single(F.values)) if isinstance(F, SparseRows) else single(F)
        self.F = F
        self.own = rng.normal(0, _START_SD, (n_items, k)).astype(np.float32)
        self.of_features = np.zeros((0 if F is None else F.shape[1], k), np.float32)
        self._squares = [np.zeros(len(rows), np.float32) for rows in (self.own, self.of_features)]

    def of(self, items: Positions) -> Matrix:
        vectors: Any = self.own.take(items, axis=0)
        if self.F is not None:
            vectors += self.F[items] @ self.of_features
        return np.asarray(vectors)

    def move(self, items: Positions, gradient: Matrix, lr: float, reg: float) -> None:
        """One step for these items, which are all different."""
        own = self.own.take(items, axis=0)
        self.own[items] = own + _adagrad(gradient - reg * own, self._squares[0], items, lr)
        if self.F is not None:
            shared = self.F[items].T @ gradient
            self.of_features += _adagrad(shared, self._squares[1], slice(None), lr)


def batch_step(
    V: Vectors,
    Q: Vectors,
    histories: SparseRows,
    following: SparseRows,
    sample: Positions,
    chance_of_rival: Vector,
    kept: Matrix,
    lr: float,
    reg: float,
) -> None:
    """Row n of `following` came after row n of `histories`. `kept` multiplies each p."""
    used, places = np.unique(histories.columns, return_inverse=True)
    W = SparseRows(histories.starts, places, histories.values.astype(np.float32), len(used))
    rivals, places = np.unique(np.append(following.columns, sample), return_inverse=True)
    kept = kept.astype(np.float32)
    P = np.ones((len(W), 1 + kept.shape[1]), np.float32)  # the last column meets b
    P[:, :-1] = (W @ V.of(used)) * kept
    Q_r = Q.of(rivals)

    corrected = Q_r.copy()
    corrected[:, -1] -= np.log(chance_of_rival[rivals])
    E = P @ corrected.T
    E -= E.max(axis=1, keepdims=True)
    np.exp(E, out=E)
    weights = np.bincount(following.rows, following.values, len(W))
    E *= (-weights / E.sum(axis=1)).astype(np.float32)[:, None]
    E[following.rows, places[: len(following.columns)]] += following.values

    V.move(used, W.T @ ((E @ Q_r[:, :-1]) * kept), lr, reg)
    Q.move(rivals, E.T @ P, lr, reg)


def _adagrad(gradient: Matrix, squares: Any, rows: Any, lr: float) -> Matrix:
    """The step of each row: lr ÷ the root of the sum of its mean squared gradients so far."""
    squares[rows] += np.einsum("nk,nk->n", gradient, gradient) / gradient.shape[1]
    return np.asarray(gradient * (lr / np.sqrt(squares[rows] + _TINY))[:, None])
