"""The algorithms written the slow and obvious way, sharing no code with `mfcore`."""

import numpy as np

FRIENDS = [(0, 0, 5), (0, 1, 5), (0, 2, 1), (1, 0, 4), (1, 2, 2), (2, 0, 2), (2, 1, 2), (2, 2, 4)]


def literal_sgd(triples, n_users, n_items, n_factors=4, lr=0.05, reg=0.02, epochs=50, seed=42):
    rng = np.random.RandomState(seed)
    P = rng.normal(0, 0.1, (n_users, n_factors))
    Q = rng.normal(0, 0.1, (n_items, n_factors))
    b_u, b_i = np.zeros(n_users), np.zeros(n_items)
    mu = sum(r for _, _, r in triples) / len(triples)
    for _ in range(epochs):
        for u, i, r in triples:
            e = r - (mu + b_u[u] + b_i[i] + P[u] @ Q[i])
            b_u[u] += lr * (e - reg * b_u[u])
            b_i[i] += lr * (e - reg * b_i[i])
            p_old = P[u].copy()
            P[u] += lr * (e * Q[i] - reg * P[u])
            Q[i] += lr * (e * p_old - reg * Q[i])
    return mu, b_u, b_i, P, Q


def row_by_row_als(R, n_factors, reg, iterations, seed):
    """R has NaN in its missing cells."""
    rng = np.random.default_rng(seed)
    P = rng.normal(0, 0.1, (R.shape[0], n_factors))
    Q = rng.normal(0, 0.1, (R.shape[1], n_factors))
    penalty = reg * np.eye(n_factors)
    by_user, by_item = (
        [(np.flatnonzero(~np.isnan(row)), row[~np.isnan(row)]) for row in M] for M in (R, R.T)
    )
    for _ in range(iterations):
        for own, other, rows in ((P, Q, by_user), (Q, P, by_item)):
            for n, (rated, r) in enumerate(rows):
                if len(rated):
                    A = other[rated]
                    own[n] = np.linalg.solve(A.T @ A + penalty, A.T @ r)
    return P, Q
