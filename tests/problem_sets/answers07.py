"""Answers to problem set 7, as students write them."""

_BY_HAND = "[0.09, -1.38, 1.76, -0.31]"
_BIAS_STEP = "b += lr * (e - reg * b)"
_RECOMPUTED = (_BIAS_STEP, f"{_BIAS_STEP}; e = r - (mu + b + b_i[i] + p @ Q[i])")
_OUTSIDE = ("lr * (e * Q[i] - reg * p)", "lr * e * Q[i] - reg * p")

WRONG_ANSWERS = [
    ("7.1", "Q updated from the new P", (_BY_HAND, "[0.09, -1.38, 1.76, -0.21]")),
    ("7.1", "a flipped sign", (_BY_HAND, "[0.89, -0.58, 2.16, 1.29]")),
    ("7.1", "reg left out", (_BY_HAND, "[0.1, -1.4, 1.8, -0.3]")),
    (
        "7.2",
        "the penalty counted once a row",
        ("e**2 + reg * size", "e**2"),
        ("total / 2", "(total + reg * sum((x**2).sum() for x in (b_u, b_i, P, Q))) / 2"),
    ),
    ("7.2", "mean for sum", ("total / 2", "total / 2 / len(ratings)")),
    ("7.2", "the ½ left out", ("total / 2", "total")),
    ("7.2", "biases not penalised", ("b_u[u] ** 2 + b_i[i] ** 2 + ", "")),
    ("7.3", "the error recomputed mid-step", _RECOMPUTED),
    ("7.3", "the penalty outside lr", _OUTSIDE),
    ("7.3", "both bugs left in", _RECOMPUTED, _OUTSIDE),
    (
        "7.4",
        "the bias carried over",
        ("            b = 0.0\n", ""),
        ("rows = []", "rows, b = [], 0.0"),
    ),
    ("7.4", "the two orders swapped", ("row.append(b)", "row.insert(0, b)")),
    ("7.6", "the chain rule left out", ("-e * 4 * s * (1 - s)", "-e")),
    ("7.6", "the factor 4 left out", ("-e * 4 * s", "-e * s")),
    ("7.6", "the error's minus sign lost", ("g = -e", "g = e")),
    (
        "7.6",
        "a flipped sign",
        ("g = -e", "g = e"),
        ("g + reg", "g - reg"),
        ("q + reg", "q - reg"),
        ("p + reg", "p - reg"),
    ),
]

OTHER_RIGHT_ANSWERS = [
    (
        "7.2",
        """
def sgd_objective(ratings, mu, b_u, b_i, P, Q, reg):
    table = np.array(ratings)
    u, i = table[:, :2].astype(int).T
    e = table[:, 2] - (mu + b_u[:, None] + b_i + P @ Q.T)[u, i]
    users = np.bincount(u, minlength=len(P)) @ (b_u**2 + (P**2).sum(1))
    items = np.bincount(i, minlength=len(Q)) @ (b_i**2 + (Q**2).sum(1))
    return 0.5 * (e @ e + reg * (users + items))
""",
    ),
    (
        "7.3",
        """
def newcomer_by_sgd(rated, mu, b_i, Q, lr, reg, epochs):
    x = np.zeros(1 + Q.shape[1])
    for i, r in rated * epochs:
        y = np.append(1, Q[i])
        x = (1 - lr * reg) * x + lr * (r - mu - b_i[i] - x @ y) * y
    return [x[0], x[1:]]
""",
    ),
    (
        "7.4",
        """
def bias_by_order(stars, mu, rates, epochs):
    up, lr = np.sort(stars), np.array(rates)[:, None]
    b = np.zeros((len(rates), 2))
    for r in np.tile(np.column_stack([up, up[::-1]]), (epochs, 1)):
        b = (1 - lr) * b + lr * (r - mu)
    return b
""",
    ),
    (
        "7.6",
        """
def squashed_gradient(r, b_u, b_i, p, q, reg):
    t = np.tanh((b_u + b_i + np.dot(p, q)) / 2)
    g = (3 + 2 * t - r) * (1 - t**2)
    return [g + reg * b_u, g + reg * b_i, list(g * q + reg * p), list(g * p + reg * q)]
""",
    ),
]
