"""Answers to problem set 9, as students write them."""

BY_HAND = "by_hand_9_1 = [2 / 3, 2 / 4]"
DESCENDING = "np.sort(counts)[::-1]"
ONE_LENGTH = ("Q[candidates], axis=1", "Q[candidates]")
PLACES = ("candidates[best]", "best")

WRONG_ANSWERS = [
    ("9.1", "popularity left out", (BY_HAND, "by_hand_9_1 = [0.33, 0.25]")),
    ("9.1", "precision and recall swapped", (BY_HAND, "by_hand_9_1 = [0.5, 0.67]")),
    ("9.2", "films not sorted", (DESCENDING, "counts")),
    ("9.2", "least rated first", (DESCENDING, "np.sort(counts)")),
    ("9.2", "a position for a count", ("int(np.argmax(enough)) + 1", "np.argmax(enough)")),
    ("9.3", "one length for all films", ONE_LENGTH),
    ("9.3", "places among the candidates", PLACES),
    ("9.3", "neither bug repaired", ONE_LENGTH, PLACES),
    (
        "9.4",
        "popularity counted on held-out ratings",
        ("seen = counts[items]", "seen = np.bincount(items)[items]"),
    ),
    (
        "9.4",
        "an edge in the wrong band",
        ("(low <= seen) & (seen < high)", "(low < seen) & (seen <= high)"),
    ),
    ("9.4", "square root left out", ("np.sqrt(np.mean(inside**2))", "np.mean(inside**2)")),
    ("9.6", "rated items recommended", ("order[~rated[u, order]][:top_n]", "order[:top_n]")),
    (
        "9.6",
        "ties in the wrong order",
        ('np.argsort(-scores[u], kind="stable")', 'np.argsort(scores[u], kind="stable")[::-1]'),
    ),
    (
        "9.6",
        "an ideal list longer than N",
        ("gains[: liked[u].sum()].sum()", "sum(1 / np.log2(2 + j) for j in range(liked[u].sum()))"),
    ),
    (
        "9.6",
        "an ideal list with more hits than liked films",
        ("gains[: liked[u].sum()].sum()", "gains.sum()"),
    ),
    (
        "9.6",
        "users who liked nothing counted as 0",
        ("float(np.mean(values))", "sum(values) / len(scores)"),
    ),
]

OTHER_RIGHT_ANSWERS = [
    (
        "9.2",
        """
def head_size(counts, share):
    total = 0
    for taken, count in enumerate(sorted(counts, reverse=True), 1):
        total += count
        if total / sum(counts) >= share:
            return taken
""",
    ),
    (
        "9.3",
        """
def films_like(Q, counts, film, top_n, min_ratings):
    unit = Q / np.sqrt((Q**2).sum(axis=1, keepdims=True))
    order = np.argsort(((unit - unit[film]) ** 2).sum(axis=1))
    return order[(order != film) & (counts[order] >= min_ratings)][:top_n]
""",
    ),
    (
        "9.4",
        """
def rmse_by_popularity(counts, items, errors, edges):
    result = []
    for j in range(len(edges) - 1):
        squares = [e * e for i, e in zip(items, errors) if edges[j] <= counts[i] < edges[j + 1]]
        result.append((sum(squares) / len(squares)) ** 0.5 if squares else float("nan"))
    return result
""",
    ),
    (
        "9.6",
        """
def mean_ndcg(scores, rated, liked, top_n):
    order = np.argsort(np.where(rated, np.inf, -scores), axis=1, kind="stable")[:, :top_n]
    gains = 1 / np.log2(np.arange(order.shape[1]) + 2)
    dcg = np.take_along_axis(liked, order, axis=1) @ gains
    n_liked = liked.sum(axis=1)
    ideal = np.cumsum(gains)[np.minimum(n_liked, top_n) - 1]
    return (dcg / ideal)[n_liked > 0].mean()
""",
    ),
]
