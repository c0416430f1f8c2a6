"""Students' answers to problem set 10."""

BY_TIME = ("rows[np.argsort(times[rows])]", "rows")
TOGETHER = ("items == i", "np.isin(items, new_items)")
BLEND = "alpha * from_als + (1 - alpha) * from_content"

WRONG_ANSWERS = [
    ("10.1", "weights swapped", ("share = 2 / (2 + 6)", "share = 6 / (2 + 6)")),
    ("10.1", "shared taste left out", ("(w + p) @ f", "p @ f")),
    ("10.2", "new films in the regression", ("F[~is_new], Q[~is_new]", "F, Q")),
    ("10.2", "learned vectors overwritten", ("np.where(is_new[:, None], F @ W, Q)", "F @ W")),
    ("10.3", "one allowance for all films", TOGETHER),
    ("10.3", "times ignored", BY_TIME),
    ("10.3", "the first rows of all new films", TOGETHER, BY_TIME),
    ("10.4", "weights swapped", (BLEND, "alpha * from_content + (1 - alpha) * from_als")),
    (
        "10.4",
        "clipped before blending",
        (BLEND, "alpha * from_als.clip(0.5, 5) + (1 - alpha) * from_content.clip(0.5, 5)"),
    ),
    (
        "10.4",
        "0 divided by 0",
        ("np.where(counts > 0, counts + s, 1)", "(counts + s)"),
        ("rmse(blend.clip(0.5, 5), actual)", "np.mean((blend.clip(0.5, 5) - actual) ** 2) ** 0.5"),
    ),
    (
        "10.4",
        "0 divided by 0, then passed to rmse",
        ("np.where(counts > 0, counts + s, 1)", "(counts + s)"),
    ),
    ("10.6", "shrunk towards 0", ("left_over - X @ prior", "left_over"), ("prior + step", "step")),
    ("10.6", "prior counted twice", ("left_over - X @ prior", "left_over")),
    ("10.6", "one penalty for bias and factors", ("[bias_reg] +", "[reg] +")),
]

OTHER_RIGHT_ANSWERS = [
    (
        "10.2",
        """
def borrow_vectors(F, Q, is_new, reg):
    old, result = F[~is_new], Q.copy()
    weights = np.linalg.inv(old @ old.T + reg * np.eye(len(old))) @ Q[~is_new]
    for i in np.flatnonzero(is_new):
        result[i] = old @ F[i] @ weights
    return result
""",
    ),
    (
        "10.3",
        """
def opening_week(items, times, new_items, n_kept):
    keep, so_far = [True] * len(items), dict.fromkeys(new_items, 0)
    for row in np.argsort(times):
        if items[row] in so_far:
            so_far[items[row]] += 1
            keep[row] = so_far[items[row]] <= n_kept
    return keep
""",
    ),
    (
        "10.4",
        """
def blend_error(from_als, from_content, counts, actual, s):
    total = 0
    for a, c, n, r in zip(from_als, from_content, counts, actual):
        score = (n * a + s * c) / (n + s) if n else c
        total += (min(5, max(0.5, score)) - r) ** 2
    return (total / len(actual)) ** 0.5
""",
    ),
    (
        "10.6",
        """
def fold_in_film(P_i, left_over, prior, bias_reg, reg):
    roots = np.sqrt(np.r_[bias_reg, np.full(len(prior) - 1, reg)])
    X = np.vstack([np.insert(P_i, 0, 1, axis=1), np.diag(roots)])
    return np.linalg.lstsq(X, np.r_[left_over, roots * prior])[0]
""",
    ),
]
