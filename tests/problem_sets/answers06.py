"""Students' answers to problem set 6."""

RATED = "    rated = ~np.isnan(column)\n"
GUESS = "guess = np.sqrt(np.mean(truth[is_new] ** 2))"

WRONG_ANSWERS = [
    ("6.1", "λ left out", ("lam = 0.5", "lam = 0")),
    ("6.1", "3 not added back", ("3 + p * -1.5", "p * -1.5")),
    ("6.1", "first rating forgotten", ("(1 * 2 + -2 * -1) / (1 + 4", "(-2 * -1) / (4")),
    ("6.2", "missing cells taken as 0", (RATED, "    column = np.nan_to_num(column)\n" + RATED)),
    (
        "6.2",
        "mean for sum",
        ("P_i.T @ P_i", "P_i.T @ P_i / max(1, len(r_i))"),
        ("P_i.T @ r_i", "P_i.T @ r_i / max(1, len(r_i))"),
    ),
    ("6.2", "the vector returned", ("return P @ q", "return q")),
    ("6.3", "baseline on other cells", (GUESS, "guess = np.sqrt(np.mean(truth**2))")),
    ("6.3", "standard deviation for the error of 0", (GUESS, "guess = truth[is_new].std()")),
    ("6.3", "the whole matrix's standard deviation", (GUESS, "guess = truth.std()")),
    ("6.4", "asked items scored", ("    scored[asked] = False\n", "")),
    ("6.4", "folded in from the truth", ("for row in reported", "for row in truth")),
    ("6.4", "scored against the noisy ratings", ("truth[:, scored]", "reported[:, scored]")),
    (
        "6.4",
        "RMSEs averaged",
        (
            "rmse(P @ Q[scored].T, truth[:, scored])",
            "np.mean([rmse(Q[scored] @ p, row[scored]) for p, row in zip(P, truth)])",
        ),
    ),
    ("6.6", "an item asked twice", ("        doubts[chosen] = np.inf\n", "")),
    ("6.6", "each item judged alone", ("        A = A + np.outer(Q[best], Q[best])\n", "")),
]

OTHER_RIGHT_ANSWERS = [
    (
        "6.2",
        """
def predict_new_item(P, column, reg):
    A, b = reg * np.eye(P.shape[1]), np.zeros(P.shape[1])
    for p, r in zip(P, column):
        if not np.isnan(r):
            A += np.outer(p, p)
            b += r * p
    return [p @ np.linalg.inv(A) @ b for p in P]
""",
    ),
    (
        "6.3",
        """
def newcomer_ratio(predicted, truth, is_new):
    return np.linalg.norm((predicted - truth)[is_new]) / np.linalg.norm(truth[is_new])
""",
    ),
    (
        "6.4",
        """
def interview_error(Q, reported, truth, asked, reg):
    A = Q[asked].T @ Q[asked] + reg * np.eye(Q.shape[1])
    P = np.linalg.solve(A, Q[asked].T @ reported[:, asked].T).T
    others = [i for i in range(len(Q)) if i not in asked]
    return np.sqrt(np.mean((P @ Q.T - truth)[:, others] ** 2))
""",
    ),
    (
        "6.6",
        """
def choose_questions(Q, n, reg):
    C, chosen = np.eye(Q.shape[1]) / reg, []
    while len(chosen) < n:
        V = Q @ C
        gains = (V**2).sum(axis=1) / (1 + (V * Q).sum(axis=1))
        i = next(i for i in np.argsort(-gains) if i not in chosen)
        C = C - np.outer(V[i], V[i]) / (1 + V[i] @ Q[i])
        chosen.append(i)
    return np.array(chosen)
""",
    ),
]
