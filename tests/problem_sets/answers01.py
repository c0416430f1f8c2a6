"""Answers to problem set 1, as students write them."""

WRONG_ANSWERS = [
    ("1.1", "3 not added back", ("[2, 2.5, 1]", "[-1, -0.5, -2]")),
    ("1.2", "missing cells taken as 0", ("return means", "return np.nansum(R, axis=0) / len(R)")),
    (
        "1.2",
        "unrated film left as NaN",
        ("return means", "return np.nansum(R, axis=0) / (~np.isnan(R)).sum(axis=0)"),
    ),
    (
        "1.2",
        "mean of the means",
        ("return means", "return np.where(rated, means, means[rated].mean())"),
    ),
    ("1.3", "cells counted for parameters", ("n_users + n_items", "n_users * n_items")),
    (
        "1.3",
        "k rounded to the nearest",
        (
            "n_ratings // (per_parameter * (n_users + n_items))",
            "round(n_ratings / per_parameter / (n_users + n_items))",
        ),
    ),
    ("1.3", "k not a whole number", ("//", "/")),
    ("1.4", "counts for shares", ("np.mean", "np.sum")),
    ("1.4", "users and items swapped", ("per_user, per_item =", "per_item, per_user =")),
    ("1.4", "exactly k counted as too few", ("< k", "<= k")),
    ("1.6", "stopped after one round", ("for _ in range(len(R)):", "for _ in range(1):")),
    (
        "1.6",
        "only one pass through the cells",
        ("for _ in range(len(R)):", "for _ in range(1):"),
        (
            "        for u, i in np.argwhere(~np.isnan(R)):\n            if not np.isnan(q",
            "            if not np.isnan(q",
        ),
    ),
    ("1.6", "unknown cells returned as 0", ("np.outer(p, q)", "np.nan_to_num(np.outer(p, q))")),
]

OTHER_RIGHT_ANSWERS = [
    (
        "1.2",
        """
def film_means(R):
    means = []
    for column in R.T:
        stars = [r for r in column if not np.isnan(r)]
        means.append(sum(stars) / len(stars) if stars else R[~np.isnan(R)].mean())
    return means
""",
    ),
    (
        "1.3",
        """
def affordable_k(n_users, n_items, n_ratings, per_parameter):
    k = 0
    while (k + 1) * (n_users + n_items) * per_parameter <= n_ratings:
        k += 1
    return k
""",
    ),
    (
        "1.4",
        """
def short_of_ratings(observed, k):
    return [sum(sum(row) < k for row in side) / len(side) for side in (observed, observed.T)]
""",
    ),
    (
        "1.6",
        """
def complete_rank_one(R):
    from itertools import product
    full = R.copy()
    users, items = range(R.shape[0]), range(R.shape[1])
    blanks = None
    while blanks != np.isnan(full).sum():
        blanks = np.isnan(full).sum()
        for u, i, v, j in product(users, items, users, items):
            if np.isnan(full[u, i]):
                full[u, i] = full[u, j] * full[v, i] / full[v, j]
    return full
""",
    ),
]
