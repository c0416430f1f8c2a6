"""Answers to problem set 3, as students write them."""

NO_IDENTITY = [
    ("reg_users * identity", "reg_users"),
    ("reg_items * identity", "reg_items"),
]
OLD_P = ("P_i = new_P[seen[:, i]]", "P_i = P[seen[:, i]]")
BALANCED = "P, Q = U[:, :k] * np.sqrt(S[:k]), Vt[:k].T * np.sqrt(S[:k])"
SCALE = "c = (reg_items / reg_users) ** 0.25"

WRONG_ANSWERS = [
    ("3.1", "λ left out", ("(1 + 4 + 0.5)", "(1 + 4)")),
    ("3.1", "missing cells taken as 0", ("(1 + 4 + 0.5)", "(1 + 2.25 + 4 + 0.5)")),
    (
        "3.1",
        "3 not subtracted",
        ("1 * 2 + (-2) * (-1)", "1 * 5 + (-2) * 2"),
        ("3 + 1.5 * taste", "1.5 * taste"),
    ),
    ("3.1", "3 added but never subtracted", ("1 * 2 + (-2) * (-1)", "1 * 5 + (-2) * 2")),
    ("3.1", "3 not added back", ("3 + 1.5 * taste", "1.5 * taste")),
    ("3.2", "λ left out", (" + reg * np.eye(Q_u.shape[1])", "")),
    (
        "3.2",
        "weights squared",
        ("weighted.T @ Q_u", "weighted.T @ weighted"),
        ("weighted.T @ r_u", "weighted.T @ (w * r_u)"),
    ),
    ("3.2", "only the ratings weighted", ("weighted.T @ Q_u", "Q_u.T @ Q_u")),
    ("3.2", "only the matrix weighted", ("weighted.T @ r_u", "Q_u.T @ r_u")),
    ("3.3", "Q solved from the old P", OLD_P),
    ("3.3", "λ added to every entry", *NO_IDENTITY),
    ("3.3", "both bugs remain", OLD_P, *NO_IDENTITY),
    ("3.4", "half-steps counted as iterations", ("[2::2]", "[1:]")),
    ("3.4", "the start counted as an iteration", ("[2::2]", "[::2]")),
    ("3.4", "measured before Q is solved", ("[2::2]", "[1::2]")),
    (
        "3.4",
        "square root left out",
        ("np.linalg.norm(P) / np.linalg.norm(Q)", "np.sum(P**2) / np.sum(Q**2)"),
    ),
    (
        "3.6",
        "only rescaled",
        (BALANCED, ""),
        (SCALE, "c = (reg_items * np.sum(Q**2) / (reg_users * np.sum(P**2))) ** 0.25"),
    ),
    (
        "3.6",
        "each factor rescaled alone",
        (BALANCED, ""),
        (SCALE, "c = (reg_items * (Q**2).sum(0) / (reg_users * (P**2).sum(0))) ** 0.25"),
    ),
    ("3.6", "the two sides out of balance", (SCALE, "c = 1")),
    ("3.6", "the two sides out of balance", (SCALE, "c = (reg_items / reg_users) ** 0.5")),
    ("3.6", "the two penalties swapped", (SCALE, "c = (reg_users / reg_items) ** 0.25")),
]

OTHER_RIGHT_ANSWERS = [
    ("3.1", "by_hand_3_1 = (0.73, 4.10)"),
    (
        "3.2",
        """
def weighted_ridge(Q_u, r_u, w, reg):
    A, b = reg * np.eye(Q_u.shape[1]), 0
    for q, r, weight in zip(Q_u, r_u, w):
        A, b = A + weight * np.outer(q, q), b + weight * r * q
    return np.linalg.inv(A) @ b
""",
    ),
    (
        "3.3",
        """
def two_penalty_iteration(R, P, Q, reg_users, reg_items):
    def side(R, F, reg):
        A = np.einsum("ui,ik,il->ukl", 1.0 * ~np.isnan(R), F, F) + reg * np.eye(F.shape[1])
        return np.linalg.solve(A, (np.nan_to_num(R) @ F)[..., None])[..., 0]

    P = side(R, Q, reg_users)
    return [P, side(R.T, P, reg_items)]
""",
    ),
    (
        "3.4",
        """
def size_ratios(R, k, reg, iterations):
    ratios = np.zeros(iterations)
    for t in range(iterations):
        P, Q = mfcore.als(mfcore.Ratings.from_matrix(R), n_factors=k, reg=reg, iterations=t + 1)
        ratios[t] = np.sqrt((P * P).sum() / (Q * Q).sum())
    return ratios
""",
    ),
    (
        "3.6",
        """
def cheapest_factors(P, Q, reg_users, reg_items):
    (A, S), (B, T) = np.linalg.qr(P), np.linalg.qr(Q)
    left, right = mfcore.truncated_svd(S @ T.T, P.shape[1])
    c = np.sqrt(np.sqrt(reg_items / reg_users))
    return -c * (A @ left)[:, ::-1], -(B @ right)[:, ::-1] / c
""",
    ),
]
