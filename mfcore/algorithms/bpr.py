"""Lesson 15: Bayesian personalised ranking (Rendle et al., 2009). A pick should outscore a blank.

Take a pick (u, i), and an item j that the user did not pick, at random. With the score
b_i + p·q_i, SGD lowers −ln σ(score of i − score of j), plus a penalty. It is lesson 7's
update, where e, the pull, is the chance that the model puts the two in the wrong order.
"""

import numpy as np

from mfcore._speed.bpr_batches import one_epoch, update, where_steps_cancel
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.factors import sigmoid
from mfcore.sparse import SparseRows

_BLANKS_FOR_A_NEWCOMER = 200  # an evenly spaced sample, so that a large catalogue costs no more


def bpr_step(
    P: Matrix, Q: Matrix, b: Vector, u: int, i: int, j: int, lr: float, reg: float
) -> None:
    """User u picked item i, and did not pick j. This changes P, Q and b in place."""
    p, q_i, q_j = P[u].copy(), Q[i].copy(), Q[j].copy()
    e = sigmoid(-(b[i] - b[j] + p @ (q_i - q_j)))
    P[u] += lr * (e * (q_i - q_j) - reg * p)
    Q[i] += lr * (e * p - reg * q_i)
    Q[j] += lr * (-e * p - reg * q_j)
    b[i] += lr * (e - reg * b[i])
    b[j] += lr * (-e - reg * b[j])


def bpr_epoch(
    X: SparseRows, P: Matrix, Q: Matrix, b: Vector, lr: float, reg: float, rng: np.random.Generator
) -> None:
    """`bpr_step` for each pick and a random blank. `update` takes a few hundred at a time.

    A pick whose value in X is 0.7 takes part in 70% of the epochs.
    """
    for u, i, j in one_epoch(X, rng):
        update(P, Q, b, u, i, j, lr, reg)


def newcomer_terms(Q: Matrix, b: Vector, picks: Positions, values: Vector, reg: float) -> Matrix:
    """Beyond the lesson: a newcomer's p, as a sum with one term (a row) for each of their picks.

    With Q and b held still, p stops moving where its steps cancel out:

        p = (the mean over pairs (i, j) of e·(q_i − q_j)) / reg

    A pick counts in that mean by its value, as it would in training.
    """
    blanks = np.setdiff1d(np.arange(len(Q)), picks, assume_unique=True)
    blanks = blanks[:: 1 + len(blanks) // _BLANKS_FOR_A_NEWCOMER]
    if len(picks) == 0 or len(blanks) == 0:
        return np.zeros((len(picks), Q.shape[1]))
    share = values[:, None] / (values.sum() * len(blanks))  # of each pair, in the mean
    p = where_steps_cancel(Q, b, picks, blanks, share, reg)
    # A row for each pick i, and a column for each blank j: that pair's e, times its share.
    pulls = share * sigmoid((b[blanks] + Q[blanks] @ p) - (b[picks] + Q[picks] @ p)[:, None])
    return np.asarray((pulls.sum(axis=1)[:, None] * Q[picks] - pulls @ Q[blanks]) / reg)
