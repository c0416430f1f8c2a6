"""The five parameters of a biased factor model, and the scores that they give."""

from typing import NamedTuple

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector

_NUMBERS_PER_PIECE = 32_768


class Factors(NamedTuple):
    """The score of user u for item i is mu + b_u[u] + b_i[i] + P[u]·Q[i]."""

    mu: float
    b_u: Vector
    b_i: Vector
    P: Matrix
    Q: Matrix

    def scores(self, users: Positions, items: Positions) -> Vector:
        """The unclipped score of each (user, item) pair."""
        return self.mu + self.b_u[users] + self.b_i[items] + dots(self.P, self.Q, users, items)

    def scores_with_strangers(self, users: Positions, items: Positions) -> Vector:
        """As `scores`, where position -1 is someone or something new: bias 0, factors 0."""
        known = (users >= 0) & (items >= 0)
        scores = self.mu + self.b_u[users] * (users >= 0) + self.b_i[items] * (items >= 0)
        scores[known] += dots(self.P, self.Q, users[known], items[known])
        return scores

    def score_rows(self, users: Positions) -> Matrix:
        """The unclipped scores of these users for every item, one row a user."""
        scores = self.P[users] @ self.Q.T
        scores += self.b_i
        scores += self.mu + self.b_u[users, None]
        return scores


def as_factors(mu: float, X: Matrix, Y: Matrix) -> Factors:
    """From rows x_u = (b_u, p_u) and y_i = (b_i, q_i)."""
    return Factors(mu, b_u=X[:, 0], b_i=Y[:, 0], P=X[:, 1:], Q=Y[:, 1:])


def dots(P: Matrix, Q: Matrix, users: Positions, items: Positions) -> Vector:
    """P[u]·Q[i] for each pair, a piece at a time so that memory stays small."""
    P, Q = np.ascontiguousarray(P), np.ascontiguousarray(Q)  # or `take` copies them each time
    result = np.empty(len(users))
    step = 1 + _NUMBERS_PER_PIECE // (P.shape[1] + 1)
    for start in range(0, len(users), step):
        piece = slice(start, start + step)
        result[piece] = np.einsum("nk,nk->n", P.take(users[piece], 0), Q.take(items[piece], 0))
    return result


@np.errstate(over="ignore")
def sigmoid(x: Matrix) -> Matrix:
    """σ(x) = 1 / (1 + e⁻ˣ). Where e⁻ˣ overflows, that rightly gives 0."""
    return np.asarray(1 / (1 + np.exp(-x)))
