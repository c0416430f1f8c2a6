"""Answers to problem set 11, as students write them."""

START = "max(0, t + 1 - window)"
OTHERS = "if not rated[i] and i not in kept"
SPAWN = "streams = np.random.default_rng(seed).spawn(n_runs)"

WRONG_ANSWERS = [
    ("11.1", "best slots given away", ("4.4 + 4.2 + 4.0 + 2 * 3.0", "2 * 3.0 + 4.0 + 3.8 + 3.6")),
    ("11.1", "gain measured from the exploring list", ("4.35 - greedy", "4.35 - exploring")),
    ("11.1", "rounds counted from the start", ("[exploring, 10 *", "[exploring, 10 + 10 *")),
    ("11.2", "repeats counted", ("len(np.unique(recent))", "recent.size")),
    ("11.2", "window ignored", (START, "0")),
    ("11.2", "window one round too long", (START, "max(0, t - window)")),
    ("11.2", "slice starts below zero", (START, "t + 1 - window")),
    (
        "11.3",
        "empty list with no random slot",
        ("ranked[: top_n - random_slots]", "ranked[:top_n][:-random_slots]"),
    ),
    ("11.3", "an item listed twice", (OTHERS, "if not rated[i]")),
    ("11.3", "rated items recommended", (OTHERS, "if i not in kept")),
    ("11.3", "dropped items barred", ("i not in kept", "i not in ranked[:top_n]")),
    (
        "11.4",
        "runs in different worlds",
        (
            f"for slots in (0, 1):\n        {SPAWN}",
            f"{SPAWN}\n    for slots in (0, 1):",
        ),
    ),
    ("11.4", "cost of exploring left out", ("loop.shown.mean()", "loop.learned.mean()")),
    ("11.4", "only the last round counted", ("loop.shown.mean()", "loop.shown[-1]")),
    ("11.4", "gain reversed", ("quality[1] - quality[0]", "quality[0] - quality[1]")),
    (
        "11.6",
        "learning from unplayed songs",
        ("total[i] += row[i]", "total += row"),
        ("n[i] += 1", "n += 1"),
    ),
    ("11.6", "earlier ratings forgotten", ("total[i] += row[i]", "total[i] = row[i]")),
    ("11.6", "sums kept as integers", ("(2, ratings.shape[1])", "(2, ratings.shape[1]), int")),
    ("11.6", "square root left out", ("np.sqrt(n + 1)", "(n + 1)")),
    (
        "11.6",
        "ties in the wrong order",
        ("int(scores.argmax())", "max(zip(scores, range(len(scores))))[1]"),
    ),
]

OTHER_RIGHT_ANSWERS = [
    (
        "11.2",
        """
def recent_coverage(lists, n_items, window):
    last_played, shares = np.full(n_items, -np.inf), []
    for t, shown in enumerate(lists):
        last_played[shown.ravel()] = t
        shares.append(np.mean(t - last_played < window))
    return shares
""",
    ),
    (
        "11.3",
        """
def list_with_random_slots(scores, rated, shuffled, top_n, random_slots):
    kept = np.argsort(np.where(rated, np.inf, -scores))[: top_n - random_slots]
    free = ~rated
    free[kept] = False
    return np.concatenate([kept, shuffled[free[shuffled]][:random_slots]])
""",
    ),
    (
        "11.4",
        """
def gains_after_opening(n_opening, rounds, n_runs, seed):
    from copy import deepcopy
    gains = []
    for rng in np.random.default_rng(seed).spawn(n_runs):
        world = draw_service(rng, n_users=10, n_items=300, n_opening=n_opening)
        model = BaselineRecommender()
        one = feedback_loop(model, *world, deepcopy(rng), rounds=rounds, random_slots=1)
        none = feedback_loop(model, *world, rng, rounds=rounds)
        gains.append(sum(one.shown - none.shown) / rounds)
    return gains
""",
    ),
    (
        "11.6",
        """
def optimistic_plays(ratings, bonus):
    heard, played = [[3.0] for _ in ratings[0]], []
    for t in range(len(ratings)):
        scores = [sum(h) / len(h) + bonus * len(h) ** -0.5 for h in heard]
        played.append(scores.index(max(scores)))
        heard[played[-1]].append(ratings[t, played[-1]])
    return np.array(played)
""",
    ),
]
