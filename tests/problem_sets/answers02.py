"""Answers to problem set 2, as students write them."""

WRONG_ANSWERS = [
    ("2.1", "missing cells taken as 0", ("(0 + 1 + 4)", "(0 + 1 + 4 + 4)")),
    ("2.1", "mean for sum", ("(0 + 1 + 4)", "1.67")),
    ("2.1", "λ left out", ("0.5 * (5 + 5)", "(5 + 5)")),
    ("2.1", "penalty left out", (" + 0.5 * (5 + 5)", "")),
    ("2.2", "singular values not squared", ("s[k:] ** 2", "s[k:]")),
    ("2.2", "root left out", ("np.sqrt(dropped / n_cells)", "dropped / n_cells")),
    ("2.2", "last rank left out", ("range(len(s) + 1)", "range(len(s))")),
    ("2.3", "missing cells taken as 0", ("errors = R -", "errors = np.nan_to_num(R) -")),
    ("2.3", "mean for sum", ("np.nansum(errors", "np.nanmean(errors")),
    ("2.3", "λ left out", ("reg * np.sum", "np.sum")),
    (
        "2.3",
        "all three bugs remain",
        ("errors = R -", "errors = np.nan_to_num(R) -"),
        ("np.nansum(errors", "np.mean(errors"),
        ("reg * np.sum", "np.sum"),
    ),
    (
        "2.3",
        "the blanks are mended, but two bugs remain",
        ("np.nansum(errors", "np.nanmean(errors"),
        ("reg * np.sum", "np.sum"),
    ),
    (
        "2.3",
        "the sum is mended, but two bugs remain",
        ("errors = R -", "errors = np.nan_to_num(R) -"),
        ("reg * np.sum", "np.sum"),
    ),
    (
        "2.3",
        "λ is mended, but two bugs remain",
        ("errors = R -", "errors = np.nan_to_num(R) -"),
        ("np.nansum(errors", "np.mean(errors"),
    ),
    ("2.4", "divided by the share of blanks", ("~np.isnan(R)", "np.isnan(R)")),
    ("2.4", "blanks filled before the mean was subtracted", ("(R - mean)", "(R) - mean")),
    ("2.4", "not divided by the density", (" / density", "")),
    ("2.4", "mean not added back", ("return mean + ", "return ")),
    (
        "2.6",
        "observed cells overwritten",
        ("fit = np.zeros(R.shape)", "fit = np.nan_to_num(R)"),
        ("np.where(np.isnan(R), fit, R)", "fit"),
    ),
    ("2.6", "filled table returned", ("return fit", "return np.where(np.isnan(R), fit, R)")),
]

OTHER_RIGHT_ANSWERS = [
    (
        "2.2",
        """
def rmse_by_rank(s, n_cells):
    return [*np.sqrt(np.cumsum(s[::-1] ** 2)[::-1] / n_cells), 0]
""",
    ),
    (
        "2.3",
        """
def user_losses(R, P, Q, reg):
    losses = [reg * p @ p for p in P]
    for u, i in np.argwhere(~np.isnan(R)):
        losses[u] += (R[u, i] - P[u] @ Q[i]) ** 2
    return losses
""",
    ),
    (
        "2.4",
        """
def stretched_fit(R, k):
    seen = ~np.isnan(R)
    U, s, Vt = np.linalg.svd(np.where(seen, R - R[seen].mean(), 0) * R.size / seen.sum())
    return U[:, :k] @ np.diag(s[:k]) @ Vt[:k] + R[seen].mean()
""",
    ),
    (
        "2.6",
        """
def refilled_fit(R, k, rounds):
    blank, table = np.isnan(R), np.nan_to_num(R)
    for _ in range(rounds):
        U, s, Vt = np.linalg.svd(table)
        fit = sum(s[j] * np.outer(U[:, j], Vt[j]) for j in range(k))
        table[blank] = fit[blank]
    return fit
""",
    ),
]
