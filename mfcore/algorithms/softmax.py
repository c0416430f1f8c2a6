"""What comes next: matrix factorization with a softmax.

Each item has two vectors: v for when it is in a history, and q for when it may come next.
The pick that is g places back weighs about 1/g, so a history's vector knows its order:

    p = Σ w·v          the chance of item i = exp(p·q_i + b_i) / Σ over all j of exp(p·q_j + b_j)

SGD lowers −ln of the chance of the item that did come next. That is lesson 7's update, with the
error e_i = (1 if i came next, else 0) − its chance. A language model ends in the same step.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from mfcore._speed.softmax_batches import Vectors, batch_step
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.baskets import Baskets
from mfcore.data.features import Rows
from mfcore.sparse import SparseRows

_PICKS_PER_BATCH, _FEWEST_BATCHES = 512, 16
_RIVALS_PER_BATCH = 256  # beside the batch's own picks; four times as many gain nothing


def plain_gradients(
    V: Matrix, Q: Matrix, b: Vector, history: Positions, w: Vector, following: int
) -> tuple[Matrix, Matrix, Vector]:
    """Which way to move V, Q and b, for one `history` with the weights w, and what followed it.

    A step adds lr × these, less lr × reg × the vectors, as in lesson 7.
    """
    p = w @ V[history]
    scores = Q @ p + b
    chances = np.exp(scores - scores.max()) / np.exp(scores - scores.max()).sum()
    e = (np.arange(len(Q)) == following) - chances
    for_V = np.zeros_like(V)
    np.add.at(for_V, history, np.outer(w, e @ Q))
    return for_V, np.outer(e, p), e


def weights_of(gaps: SparseRows, fade: float) -> SparseRows:
    """w = 1 / g^fade, scaled so that each history's weights have length 1."""
    return gaps.with_values(gaps.values**-fade).unit_rows()


def epochs_of_softmax(
    X: SparseRows,
    F: Rows | None,
    k: int,
    epochs: int,
    window: int,
    fade: float,
    lr: float,
    reg: float,
    dropout: float,
    rng: Generator,
) -> Iterator[tuple[Vectors, Vectors]]:
    """Yield V, and Q with b as its last column, after each epoch. X is as in `data/baskets.py`.

    It differs from the plain form in four ways:

    - A few hundred picks make one step, and each row's steps shrink as its gradients add up
      (Adagrad), so a rare item learns quickly and a famous one settles.
    - The sum in the softmax has only some rivals: the batch's own picks, and a random sample.
      Taking ln(its chance of being a rival) from each score corrects for that.
    - A `dropout` share of each history, and of each p, is hidden, so that none is learned by heart.
    - With features F, each v and q is the item's own vector plus one for each of its features.
    """
    V, Q = Vectors(X.n_columns, k, F, rng), Vectors(X.n_columns, k + 1, F, rng)
    counts = np.bincount(X.columns, minlength=X.n_columns)
    draws = np.sqrt(1 + counts) / np.sqrt(1 + counts).sum()  # famous items are the harder rivals
    n_batches = max(_FEWEST_BATCHES, len(X.columns) // _PICKS_PER_BATCH)
    # An item turns up n times in a batch in the mean, and so at least once with the chance 1 − e⁻ⁿ.
    chance_of_rival = -np.expm1(-(counts / n_batches + _RIVALS_PER_BATCH * draws))
    baskets, up_to = Baskets(X), np.cumsum(draws)[:-1]
    after_another = 1 + np.flatnonzero(np.diff(baskets.users) == 0)
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(after_another), n_batches):
            # Each basket of the batch, and the history before it, is one example.
            gaps = baskets.gaps_before(baskets.items.starts[batch], baskets.users[batch], window)
            histories = weights_of(gaps.only(rng.random(len(gaps.values)) >= dropout), fade)
            following = baskets.items.take(batch).unit_rows()  # a basket of n weighs √n
            sample = np.searchsorted(up_to, rng.random(_RIVALS_PER_BATCH))
            kept = (rng.random((len(batch), k)) >= dropout) / (1 - dropout)
            batch_step(V, Q, histories, following, sample, chance_of_rival, kept, lr, reg)
        yield V, Q
