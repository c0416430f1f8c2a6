"""Answers to problem set 5, as students write them."""

WRONG_ANSWERS = [
    ("5.1", "bias not squared", ("[0.36, 0.40, 1.01]", "[0.6, 0.4, 1.25]")),
    ("5.1", "N − 1 for N", ("0.40, 1.01]", "0.53, 1.14]")),
    ("5.1", "noise left out", ("1.01]", "0.76]")),
    ("5.1", "noise not squared", ("1.01]", "1.26]")),
    ("5.2", "validating on training cells", ("training[u, i] = np.nan", "")),
    (
        "5.2",
        "an unrated cell held out",
        ("rated[tickets[u, rated].argmax()]", "tickets[u].argmax()"),
    ),
    ("5.2", "too few left for training", ("> keep", ">= keep")),
    ("5.3", "validating on training cells", ("from_matrix(training)", "from_matrix(R)")),
    ("5.3", "missing cells taken as 0", ("np.where(held, np.nan, R)", "np.where(held, 0, R)")),
    ("5.4", "choosing on test cells", ("validation.argmin()", "test.argmin()")),
    ("5.4", "testing on validation cells", ("squares[:, blocks != block]", "squares")),
    (
        "5.4",
        "RMSEs averaged",
        ("np.sqrt(np.mean(promised))", "np.mean(np.sqrt(promised))"),
        ("np.sqrt(np.mean(delivered))", "np.mean(np.sqrt(delivered))"),
    ),
    ("5.6", "errors not paired", ("excess.std(", "squares.std(")),
    ("5.6", "√N left out", (" / np.sqrt(errors.shape[1])", "")),
    ("5.6", "N for N − 1", (", ddof=1", "")),
    ("5.6", "first k for smallest k", ("good.min()", "good[0]")),
]

OTHER_RIGHT_ANSWERS = [
    (
        "5.2",
        """
def hold_out_one_each(R, tickets, keep):
    rated = np.isfinite(R)
    when = np.where(rated, tickets, -1)
    held = (when == when.max(axis=1, keepdims=True)) & (rated.sum(axis=1, keepdims=True) > keep)
    return [np.where(held, np.nan, R), np.where(held, R, np.nan)]
""",
    ),
    (
        "5.3",
        """
def fold_errors(R, folds, k, reg):
    errors = []
    for fold in np.unique(folds):
        cells = np.argwhere((folds != fold) & np.isfinite(R))
        P, Q = als([(u, i, R[u, i]) for u, i in cells], *R.shape, k, reg, 20, 0)
        errors.append(np.nanmean((R - P @ Q.T)[folds == fold] ** 2))
    return np.sqrt(errors)
""",
    ),
    (
        "5.4",
        """
def winners_scores(errors, size):
    means = (errors**2).reshape(len(errors), -1, size).mean(axis=2)
    promised = means.min(axis=0)
    delivered = (means.sum(axis=1)[means.argmin(axis=0)] - promised) / (means.shape[1] - 1)
    return promised.mean() ** 0.5, delivered.mean() ** 0.5
""",
    ),
    (
        "5.6",
        """
import statistics

def simplest_good_k(ranks, errors):
    best = min(errors, key=lambda row: row @ row)
    excesses = [(row**2 - best**2).tolist() for row in errors]
    margins = [statistics.stdev(row) / len(row) ** 0.5 for row in excesses]
    rows = zip(ranks, excesses, margins)
    return min(k for k, row, margin in rows if statistics.mean(row) <= margin), margins
""",
    ),
]
