"""Answers to problem set 4, as students write them."""

RESTART = ("        for _ in range(5):", "        Q = Q_start\n        for _ in range(5):")
STOP_SHORT = ("stage / (stages - 1)", "stage / stages")

WRONG_ANSWERS = [
    ("4.1", "redundant numbers counted", ("[3264, 5.44, 8.16]", "[3300, 5.5, 8.25]")),
    ("4.1", "item vectors taken as known", ("[3264, 5.44, 8.16]", "[2400, 4.0, 6.0]")),
    ("4.1", "density as a fraction", ("5.44", "0.05")),
    ("4.2", "k ratings taken as too few", (") < k", ") <= k")),
    ("4.2", "items not counted", ("seen.sum(axis=0) < k", "np.zeros(seen.shape[1], bool)")),
    ("4.2", "and for or", ("| short_items", "& short_items")),
    ("4.2", "seen cells included", ("at_risk[~seen].mean()", "at_risk.mean()")),
    ("4.3", "every stage starts afresh", RESTART),
    ("4.3", "the last λ never reached", STOP_SHORT),
    ("4.3", "both faults remain", RESTART, STOP_SHORT),
    ("4.3", "λ falls in equal steps", ("first * (last / first) **", "first + (last - first) *")),
    ("4.4", "fit chosen by the truth", ("ratios[np.argmin(losses)]", "min(ratios)")),
    ("4.4", "penalty left out of the loss", ("P, Q, reg))", "P, Q, 0))")),
    ("4.4", "scored on seen cells", ("[unseen]", "[~unseen]")),
    ("4.4", "mean for median", ("np.median", "np.mean")),
    ("4.6", "one pass only", ("if core.sum() == before:", "if True:")),
    ("4.6", "k ratings taken as too few", (") < k", ") <= k")),
    ("4.6", "items not counted", ("core[:, core.sum(axis=0) < k] = False", "")),
]

OTHER_RIGHT_ANSWERS = [
    (
        "4.2",
        """
def share_at_risk(seen, k):
    cells = np.argwhere(~seen)
    return sum(min(sum(seen[u]), sum(seen[:, i])) < k for u, i in cells) / len(cells)
""",
    ),
    (
        "4.3",
        """
def cooled_als(R, Q, first, last, stages):
    for reg in np.repeat(np.geomspace(first, last, stages), 5):
        P = half_step(R, Q, reg)
        Q = half_step(R.T, P, reg)
    return np.dot(P, Q.T)
""",
    ),
    (
        "4.4",
        """
def try_restarts(R, truth, k, reg, seeds):
    runs = []
    for seed in seeds:
        P, Q = als(Ratings.from_matrix(R), n_factors=k, reg=reg, iterations=30, random_state=seed)
        value = np.nansum((R - P @ Q.T) ** 2) + reg * ((P**2).sum() + (Q**2).sum())
        runs.append((value, np.sqrt(((P @ Q.T - truth)[np.isnan(R)] ** 2).mean() / truth.var())))
    return [np.median([ratio for _, ratio in runs]), min(runs)[1]]
""",
    ),
    (
        "4.6",
        """
def well_rated_core(seen, k):
    smaller = seen & (seen.sum(axis=0) >= k) & (seen.sum(axis=1, keepdims=True) >= k)
    return smaller if (smaller == seen).all() else well_rated_core(smaller, k)
""",
    ),
]
