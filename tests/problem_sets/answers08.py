"""Answers to problem set 8, as students write them."""

_DRAW_P = "self.P = rng.normal(0, 0.1, (n_users, self.n_factors))"
_DRAW_Q = "self.Q = rng.normal(0, 0.1, (n_items, self.n_factors))"
_RAW_ERROR = "r - (self.mu + b_u[u] + b_i[i] + P[u] @ Q[i])"
_SORT = "key=lambda pair: (-pair[1], pair[0])"
_RAW_SCORES = "(self.b_i + self.Q @ self.P[user_id])"

WRONG_ANSWERS = [
    ("8.1", "Q drawn before P", (_DRAW_Q, ""), (_DRAW_P, f"{_DRAW_Q}; {_DRAW_P}")),
    ("8.1", "the wrong generator", ("RandomState", "default_rng")),
    ("8.1", "a start ten times too large", ("rng.normal(0, 0.1, ", "rng.normal(size=")),
    (
        "8.1",
        "seeded in __init__",
        ("np.random.RandomState(self.random_state)", "self.rng"),
        ("self.random_state = random_state", "self.rng = np.random.RandomState(random_state)"),
    ),
    (
        "8.1",
        "seeded in __init__",
        ("np.random.RandomState(self.random_state)", "np.random"),
        ("self.random_state = random_state", "np.random.seed(random_state)"),
    ),
    ("8.1", "fit does not return self", ("        return self\n", "")),
    ("8.2", "Q updated from the new P", ("P[u].copy()", "P[u]")),
    ("8.2", "Q updated from the new P", ("e * p_old", "e * P[u]")),
    ("8.2", "a flipped sign", (_RAW_ERROR, "self.mu + b_u[u] + b_i[i] + P[u] @ Q[i] - r")),
    ("8.2", "a clipped training error", (_RAW_ERROR, "r - self.predict(u, i)")),
    ("8.2", "biases not penalised", ("(e - reg * b_u[u])", "e"), ("(e - reg * b_i[i])", "e")),
    ("8.3", "no clipping", ("np.clip(score, 1, 5)", "score")),
    ("8.3", "clipped at the top only", ("np.clip(score, 1, 5)", "min(score, 5)")),
    ("8.3", "the prediction rounded", ("np.clip(score, 1, 5)", "round(np.clip(score, 1, 5), 4)")),
    ("8.4", "rated items recommended", (" - self.rated[user_id]", "")),
    ("8.4", "an empty list taken for None", ("candidate_items is None", "not candidate_items")),
    (
        "8.4",
        "given candidates filtered",
        ("set(candidate_items)", "set(candidate_items) - self.rated[user_id]"),
    ),
    ("8.4", "a candidate listed twice", ("set(candidate_items)", "candidate_items")),
    (
        "8.4",
        "a user with no ratings",
        ("[set() for _ in range(n_users)]", "{u: set() for u, _, _ in ratings}"),
    ),
    ("8.5", "ties in the wrong order", (_SORT, "key=lambda pair: pair[::-1], reverse=True")),
    (
        "8.5",
        "ties in the wrong order",
        ("set(candidate_items)", "dict.fromkeys(candidate_items)"),
        (_SORT, "key=lambda pair: -pair[1]"),
    ),
    ("8.5", "ties left to a set", (_SORT, "key=lambda pair: -pair[1]")),
    (
        "8.5",
        "raw scores in the list",
        ("self.predict(user_id, i)", f"self.mu + self.b_u[user_id] + {_RAW_SCORES}[i]"),
    ),
    ("8.5", "ranked before clipping", ("-pair[1]", f"-{_RAW_SCORES}[pair[0]]")),
    ("8.5", "worst first", ("-pair[1]", "pair[1]")),
    (
        "8.5",
        "scores not rounded",
        ("round(self.predict(user_id, i), 4)", "self.predict(user_id, i)"),
    ),
    ("8.6", "the group's sum put first", ("-lowest[i]", "0")),
    ("8.6", "the sum left out of a tie", ("-summed[i]", "0")),
    ("8.6", "earlier nights forgotten", ("        totals = after[:, film]\n", "")),
    ("8.6", "a film that one member has seen", ("seen.any", "seen.all")),
    ("8.6", "no clipping", ("stars = scores.clip(1, 5)", "stars = scores")),
]

# The global seed, its own private names, a vectorised list, and sorting before rounding.
_ANOTHER_CLASS = """
class MatrixFactorizationRecommender:
    def __init__(self, n_factors=4, lr=0.05, reg=0.02, epochs=50, random_state=42):
        self.k, self.a, self.lam, self.n, self.seed = n_factors, lr, reg, epochs, random_state

    def fit(self, ratings, n_users, n_items):
        np.random.seed(self.seed)
        P, Q = 0.1 * np.random.randn(n_users, self.k), 0.1 * np.random.randn(n_items, self.k)
        b, c = np.zeros(n_users), np.zeros(n_items)
        mu, keep = sum(t[2] for t in ratings) / len(ratings), 1 - self.a * self.lam
        for u, i, r in ratings * self.n:
            step = self.a * (r - mu - b[u] - c[i] - np.dot(P[u], Q[i]))
            b[u], c[i] = keep * b[u] + step, keep * c[i] + step
            P[u], Q[i] = keep * P[u] + step * Q[i], keep * Q[i] + step * P[u]
        self.mu, self.b_u, self.b_i, self.P, self.Q = mu, b, c, P, Q
        self._new = np.ones((n_users, n_items), dtype=bool)
        for u, i, _ in ratings:
            self._new[u, i] = False
        return self

    def _row(self, u):
        return np.clip(self.mu + self.b_u[u] + self.b_i + self.Q @ self.P[u], 1, 5)

    def predict(self, user_id, item_id):
        return self._row(user_id)[item_id]

    def recommend(self, user_id, top_n=3, candidate_items=None):
        items = np.flatnonzero(self._new[user_id])
        if candidate_items is not None:
            items = np.unique(np.array(candidate_items, dtype=int))
        scores = self._row(user_id)[items]
        best = np.argsort(-scores, kind="stable")[:top_n]
        return list(zip(items[best], scores[best].round(4)))
"""

OTHER_RIGHT_ANSWERS = [
    *((f"8.{n}", _ANOTHER_CLASS) for n in range(1, 6)),
    (
        "8.6",
        """
def film_nights(scores, seen, n_nights):
    stars, plan = np.minimum(5, np.maximum(1, scores)), []

    def merit(i):
        totals = [sum(row[j] for j in plan + [i]) for row in stars]
        return min(totals), sum(totals)

    for _ in range(n_nights):
        films = [i for i in range(stars.shape[1]) if i not in plan and not any(seen[:, i])]
        if films:
            plan.append(max(films, key=merit))
    return plan
""",
    ),
]
